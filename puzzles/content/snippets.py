"""The draft's snippets: those that the hub sends, and those kept for other extensions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Max

from puzzles.content.actions.drafts import (
    StaleError,
    check_storable,
    delete_snippets,
    store_snippets,
)
from puzzles.content.models import Snippet, SnippetRevision
from puzzles.rules.problems import Problem
from puzzles.rules.texts.snippets import (
    DEFAULTS,
    OF_THE_EXTENSION,
    PREFIX,
    default_of,
    placeholders_of,
)
from puzzles.rules.typewriter.texts import break_problems, code_problems
from stats.core.audit import Actor, audit, continued_records
from stats.core.errors import RefusedError
from stats.core.transactions import writing


@dataclass(frozen=True)
class Wording:
    key: str
    value: Any
    #: None for another extension's snippet.
    default: str | None
    placeholders: list[str]

    @property
    def hub_only(self) -> bool:
        return self.default is not None and self.key.removeprefix(PREFIX) not in OF_THE_EXTENSION


def wordings() -> dict[str, Wording]:
    """Every snippet as it reads in the draft, the hub's own first."""
    stored = dict(Snippet.objects.order_by("pk").values_list("key", "value"))
    ours = [
        Wording(PREFIX + key, stored.pop(PREFIX + key, default), default, placeholders_of(key))
        for key, default in DEFAULTS.items()
    ]
    theirs = [Wording(key, value, None, []) for key, value in stored.items()]
    return {wording.key: wording for wording in ours + theirs}


def deleted_snippets() -> list[SnippetRevision]:
    """Other extensions' snippets that have left the draft, each as it last read."""
    gone = SnippetRevision.objects.exclude(key__in=Snippet.objects.values("key"))
    last = gone.exclude(value=None).values("key").annotate(last=Max("pk")).values("last")
    revisions = SnippetRevision.objects.filter(pk__in=last).order_by("key")
    return [revision for revision in revisions if default_of(revision.key) is None]


def snippet_problems(snippets: Mapping[str, Any]) -> Iterator[tuple[str, Problem]]:
    for key, text in snippets.items():
        if isinstance(text, str):
            name = key.removeprefix(PREFIX)
            is_ours = key.startswith(PREFIX) and name in DEFAULTS
            problems = list(code_problems(text, (), is_certain=is_ours))
            if not is_ours or name in OF_THE_EXTENSION:
                problems += break_problems(text, ())
            yield from ((key, problem) for problem in problems)


def edit_snippet(key: str, was: Any, value: Any, *, actor: Actor) -> Wording:
    """Reword a snippet, unless it no longer reads ``was``. A deleted one reads None."""
    check_storable(value)
    with writing():
        current = wordings().get(key)
        if current is None and SnippetRevision.objects.filter(key=key).exists():
            current = Wording(key, None, None, [])
        if current is None:
            raise RefusedError(f"There is no snippet {key}.")
        if current.default is not None and not isinstance(value, str):
            raise RefusedError(f"The snippet {key} must be text.")
        if value != current.value:
            if was != current.value:
                raise StaleError(f"Someone changed the snippet {key} first. Nothing was saved.")
            if value == current.default:
                delete_snippets([key], actor=actor)
            else:
                store_snippets({key: value}, actor=actor)
            before = current.value
            record = continued_records(actor, "edit_snippet", [key]).get(key)
            if record and record.after == before:
                before = record.before
                record.delete()
            audit(actor, "edit_snippet", key, before=before, after=value)
    return Wording(key, value, current.default, current.placeholders)
