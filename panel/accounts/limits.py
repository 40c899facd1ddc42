"""The part of the draft that an editor is held to. ``panel.api.limits`` enforces it."""

from dataclasses import dataclass

from django.utils.text import get_text_list


def parts_of(chapter: str) -> list[str]:
    """``castle.vault`` is the chapter ``vault`` inside the chapter ``castle``."""
    return [part.strip() for part in chapter.split(".") if part.strip()]


@dataclass(frozen=True)
class Limits:
    #: With none, every page, whether it is in a chapter or not.
    chapters: tuple[str, ...] = ()
    texts_only: bool = False

    def covers(self, chapter: str) -> bool:
        parts = parts_of(chapter)
        allowed = map(parts_of, self.chapters)
        return not self.chapters or any(parts[: len(each)] == each for each in allowed)

    def __str__(self) -> str:
        """What follows "may edit"."""
        noun = "chapter" if len(self.chapters) == 1 else "chapters"
        place = f"the {noun} {get_text_list(list(self.chapters), 'and')}"
        if not self.texts_only:
            return f"only {place}"
        return f"only the texts in {place}" if self.chapters else "only texts"

    def refusal(self, cause: str) -> str:
        return f"You may edit {self}. {cause}"
