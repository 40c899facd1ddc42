"""MiniMessage, rendered as Minecraft components, HTML or plain text. A broken tag stays text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import NamedTuple

from puzzles.rules.texts import colours
from puzzles.rules.texts.contents import Component, characters_of, content_of, extra_of
from puzzles.rules.texts.tags import TYPEWRITER_TAGS, Tag, replaced, scan, unescape

__all__ = ["Component", "to_components", "to_html", "to_plain"]

_DECORATIONS = {
    "bold": "bold", "b": "bold", "italic": "italic", "i": "italic", "em": "italic",
    "underlined": "underlined", "u": "underlined", "strikethrough": "strikethrough",
    "st": "strikethrough", "obfuscated": "obfuscated", "obf": "obfuscated",
}  # fmt: skip
_ELEMENTS = {"bold": "b", "italic": "i", "underlined": "u", "strikethrough": "s"}
#: A long hover that other tags cut into many pieces is repeated for each, up to this many times
#: the length of the whole text.
_MOST_REPEATS = 8
#: How deep an argument that is MiniMessage itself is read.
_DEEPEST = 2


@dataclass(slots=True)
class _Spread:
    """A blend, and how many characters lie under it."""

    blend: colours.Blend
    start: int
    end: int = 0


class _Style(NamedTuple):
    #: Colour and decorations.
    look: Component
    #: Click, hover, insertion and font, and the length of the tags that gave them.
    extras: Component
    weight: int = 0
    spread: _Spread | None = None


class _Run(NamedTuple):
    content: Component
    style: _Style
    start: int


_PLAIN = _Style({}, {})


def to_components(text: str) -> Component:
    """One component, whose ``extra`` holds the styled parts."""
    return _joined(list(_components(text, 0)))


def to_plain(text: str) -> str:
    return "".join(characters_of(run.content) for run in _Reader(text, 0).runs)


def to_html(text: str) -> str:
    """Escaped HTML with no style attribute, link or script. A hover becomes a ``title``."""
    return "".join(map(_html, _components(text, 0)))


class _Reader:
    """Reads a text into runs of one style each."""

    def __init__(self, text: str, depth: int) -> None:
        self.runs: list[_Run] = []
        self._depth = depth
        self._length = 0
        self._open: list[tuple[Tag, _Style]] = []
        self._closers: Counter[tuple[str, ...]] = Counter()
        for token in scan(replaced(text, TYPEWRITER_TAGS)):
            if isinstance(token, str):
                self._add({"text": token})
            elif not self._apply(token):
                self._add({"text": unescape(token.source)})
        self._close(None)

    @property
    def _style(self) -> _Style:
        return self._open[-1][1] if self._open else _PLAIN

    def _add(self, content: Component) -> None:
        self.runs.append(_Run(content, self._style, self._length))
        self._length += len(content.get("text", " "))

    def _apply(self, tag: Tag) -> bool:
        """False if the tag means nothing here."""
        if tag.closing:
            if is_open := self._closers[tag.name, *tag.arguments] > 0:
                self._close((tag.name, *tag.arguments))
            return is_open or tag.name == "reset"
        if tag.name == "reset" and not tag.arguments:
            self._close(None)
        elif tag.name in ("newline", "br"):
            self._add({"text": "\n"})
        elif content := content_of(tag.name, tag.arguments, self._nested):
            self._add(content)
            self._enter(tag, self._style)
        elif style := self._styled(tag):
            self._enter(tag, style)
        else:
            return False
        return True

    def _enter(self, tag: Tag, style: _Style) -> None:
        if not tag.empty:
            self._open.append((tag, style))
            self._closers.update(_closers_of(tag))

    def _close(self, closer: tuple[str, ...] | None) -> None:
        """Close the last tag that a closing tag fits and all opened since; with None, every tag."""
        while self._open:
            tag, style = self._open.pop()
            closers = _closers_of(tag)
            self._closers.subtract(closers)
            if style.spread:
                style.spread.end = self._length
            if closer in closers:
                return

    def _styled(self, tag: Tag) -> _Style | None:
        style, name, arguments = self._style, tag.name, tag.arguments
        if name in ("gradient", "rainbow"):
            blend = (colours.gradient if name == "gradient" else colours.rainbow)(arguments)
            return style._replace(spread=_Spread(blend, self._length)) if blend else None
        if colour := _colour_of(tag):
            return style._replace(look=style.look | {"color": colour}, spread=None)
        if name in _DECORATIONS:
            on = arguments[:1] not in (("false",), ("off",))
            return style._replace(look=style.look | {_DECORATIONS[name]: on})
        if name.startswith("!") and name[1:] in _DECORATIONS and not arguments:
            return style._replace(look=style.look | {_DECORATIONS[name[1:]]: False})
        if extra := extra_of(name, arguments, self._nested):
            weight = style.weight + len(tag.source)
            return style._replace(extras=style.extras | extra, weight=weight)
        return None

    def _nested(self, text: str) -> Component:
        if self._depth == _DEEPEST:
            return {"text": text}
        return _joined(list(_components(text, self._depth + 1)))


def _closers_of(tag: Tag) -> list[tuple[str, ...]]:
    """A closing tag repeats the very name, not an alias, and may repeat the first arguments."""
    return [(tag.name, *tag.arguments[:count]) for count in range(len(tag.arguments) + 1)]


def _colour_of(tag: Tag) -> str | None:
    match tag.name, tag.arguments:
        case "color" | "colour" | "c", (word, *_):
            return colours.colour(word)
        case "transition", arguments:
            return colours.transition(arguments)
    return colours.colour(tag.name)


def _components(text: str, depth: int) -> Iterator[Component]:
    allowance = _MOST_REPEATS * len(text)
    runs = _Reader(text, depth).runs
    for _, group in groupby(runs, key=lambda run: id(run.style.extras)):
        alike = list(group)
        parts = [part for run in alike for part in _coloured(run)]
        style = alike[0].style
        allowance -= style.weight
        if style.extras and allowance >= 0:
            yield _joined(parts) | style.extras
        else:
            yield from parts


def _coloured(run: _Run) -> Iterator[Component]:
    look, spread = run.style.look, run.style.spread
    if spread is None:
        yield run.content | look
        return
    pieces = [{"text": character} for character in run.content.get("text", "")] or [run.content]
    for index, piece in enumerate(pieces, run.start - spread.start):
        yield piece | look | {"color": spread.blend(index, spread.end - spread.start)}


def _joined(parts: list[Component]) -> Component:
    # Minecraft refuses an empty list of children.
    return {"text": "", "extra": parts} if parts else {"text": ""}


def _characters(part: Component) -> str:
    return characters_of(part) + "".join(map(_characters, part.get("extra", ())))


def _html(part: Component) -> str:
    if "extra" in part:
        html = "".join(map(_html, part["extra"]))
    else:
        html = escape(_characters(part)).replace("\n", "<br>")
    for decoration, element in _ELEMENTS.items():
        if part.get(decoration):
            html = f"<{element}>{html}</{element}>"
    if part.get("obfuscated"):
        html = f'<span class="obfuscated">{html}</span>'
    if "color" in part:
        # The one way to give any colour that a policy against inline styles allows.
        html = f'<font color="{colours.as_hex(part["color"])}">{html}</font>'
    if hover := part.get("hoverEvent"):
        shown = hover["contents"]
        title = _characters(shown.get("name", shown)) or shown.get("type") or shown.get("id", "")
        html = f'<span title="{escape(title)}">{html}</span>'
    return html
