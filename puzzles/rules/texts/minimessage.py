"""MiniMessage, rendered as Minecraft components, HTML or plain text. A broken tag stays text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from puzzles.rules.texts import colours
from puzzles.rules.texts.tags import Tag, scan

#: Minecraft's JSON text, in the form that Adventure's serializer reads on every version.
Component = dict[str, Any]

_DECORATIONS = {
    "bold": "bold", "b": "bold", "italic": "italic", "i": "italic", "em": "italic",
    "underlined": "underlined", "u": "underlined", "strikethrough": "strikethrough",
    "st": "strikethrough", "obfuscated": "obfuscated", "obf": "obfuscated",
}  # fmt: skip
_ALIASES = _DECORATIONS | {
    "c": "color", "colour": "color", "br": "newline", "tr": "lang", "translate": "lang",
}  # fmt: skip
_CLICKS = {"run_command", "suggest_command", "open_url", "copy_to_clipboard", "change_page"}
_ELEMENTS = {"bold": "b", "italic": "i", "underlined": "u", "strikethrough": "s"}
#: A long hover that other tags cut into many pieces is repeated for each, up to this many times
#: the length of the whole text.
_MOST_REPEATS = 8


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
    return _joined(list(_components(text, in_hover=False)))


def to_plain(text: str) -> str:
    return "".join(_characters(run.content) for run in _Reader(text, in_hover=False).runs)


def to_html(text: str) -> str:
    """Escaped HTML with no style attribute, link or script. A hover becomes a ``title``."""
    return "".join(map(_html, _components(text, in_hover=False)))


class _Reader:
    """Reads a text into runs of one style each."""

    def __init__(self, text: str, *, in_hover: bool) -> None:
        self.runs: list[_Run] = []
        self._in_hover = in_hover
        self._length = 0
        self._open: list[tuple[str, _Style]] = []
        self._open_names: Counter[str] = Counter()
        for token in scan(text):
            if isinstance(token, str):
                self._add({"text": token})
            elif not self._apply(token):
                self._add({"text": token.source})
        self._close(None)

    @property
    def _style(self) -> _Style:
        return self._open[-1][1] if self._open else _PLAIN

    def _add(self, content: Component) -> None:
        self.runs.append(_Run(content, self._style, self._length))
        self._length += len(content.get("text", " "))

    def _apply(self, tag: Tag) -> bool:
        name = colours.colour(tag.name) or _ALIASES.get(tag.name, tag.name)
        if name.startswith("!") and name[1:] in _DECORATIONS:
            name = f"!{_DECORATIONS[name[1:]]}"
        if tag.closing:
            if was_open := self._open_names[name] > 0:
                self._close(name)
            return was_open
        match name, tag.arguments:
            case "reset", ():
                self._close(None)
            case "newline", ():
                self._add({"text": "\n"})
            case "key", (key,):
                self._add({"keybind": key})
            case "lang", (key, *values):
                filling = {"with": [self._nested(value) for value in values]} if values else {}
                self._add({"translate": key} | filling)
            case _:
                style = self._styled(name, tag)
                if style and not tag.empty:
                    self._open.append((name, style))
                    self._open_names[name] += 1
                return style is not None
        return True

    def _close(self, wanted: str | None) -> None:
        """Close the last tag of a name and all opened since; with no name, every tag."""
        while self._open:
            name, style = self._open.pop()
            self._open_names[name] -= 1
            if style.spread:
                style.spread.end = self._length
            if name == wanted:
                return

    def _styled(self, name: str, tag: Tag) -> _Style | None:
        style, arguments = self._style, tag.arguments
        if name in ("gradient", "rainbow"):
            blend = (colours.gradient if name == "gradient" else colours.rainbow)(arguments)
            return style._replace(spread=_Spread(blend, self._length)) if blend else None
        if colour := colours.colour(":".join(arguments) if name == "color" else name):
            return style._replace(look=style.look | {"color": colour}, spread=None)
        if (decoration := name.removeprefix("!")) in _DECORATIONS:
            on = decoration == name and arguments != ("false",)
            return style._replace(look=style.look | {decoration: on})
        if extra := self._extra(name, arguments):
            weight = style.weight + len(tag.source)
            return style._replace(extras=style.extras | extra, weight=weight)
        return None

    def _extra(self, name: str, arguments: tuple[str, ...]) -> Component | None:
        match name, arguments:
            case "click", (action, *value) if value and action.lower() in _CLICKS:
                return {"clickEvent": {"action": action.lower(), "value": ":".join(value)}}
            case "hover", (action, *value) if value and action.lower() == "show_text":
                contents = self._nested(":".join(value))
                return {"hoverEvent": {"action": "show_text", "contents": contents}}
            case "insert" | "font", (_, *_):
                return {"insertion" if name == "insert" else name: ":".join(arguments)}
        return None

    def _nested(self, text: str) -> Component:
        # Minecraft shows no hover within a hover, so one level is all that is read.
        return {"text": text} if self._in_hover else _joined(list(_components(text, in_hover=True)))


def _components(text: str, *, in_hover: bool) -> Iterator[Component]:
    allowance = _MOST_REPEATS * len(text)
    runs = _Reader(text, in_hover=in_hover).runs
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
    own = part.get("text") or part.get("keybind") or part.get("translate") or ""
    return own + "".join(map(_characters, part.get("extra", ())))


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
    if "hoverEvent" in part:
        html = f'<span title="{escape(_characters(part["hoverEvent"]["contents"]))}">{html}</span>'
    return html
