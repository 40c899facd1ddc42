"""MiniMessage's syntax, as Adventure reads it: a text as runs of characters and tags, and back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

#: The tags that Typewriter adds, in standard MiniMessage. A server may have set another key.
TYPEWRITER_TAGS = {
    "line": "<#ECFFF8><bold>│</bold></#ECFFF8><white>",
    "confirmation_key": "<key:key.jump>",
}

# Groups are atomic rather than possessive, which Python matches wrongly before 3.11.5.
_QUOTED = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
_LAST_QUOTE = r"""'(?![^']*+')|"(?![^"]*+")"""
# Atomic, so that no text makes the search backtrack.
_OPENING = re.compile(
    rf"""\\[<\\]|<((?>(?:[^<>'"\\]++|\\(?!<)|{_QUOTED}|{_LAST_QUOTE})*))(>?)""", re.DOTALL
)
_PART = re.compile(rf"""(?:^|:)((?>(?:[^:'"]++|:(?=//)|{_QUOTED}|['"].*)*))""", re.DOTALL)
_BALANCED = re.compile(rf"""(?>(?:[^'"]++|{_QUOTED})*)""", re.DOTALL)
_NAME = re.compile(r"[!?#]?[\w-]+", re.ASCII)
_ESCAPES = {mark: re.compile(rf"\\([\\{mark}])") for mark in "<'\""}
#: These bound the work on a text that is made to be slow.
_MOST_REREADS, _MOST_ARGUMENTS = 32, 64


class Tag(NamedTuple):
    """A well-formed tag, which may still mean nothing."""

    source: str
    name: str
    arguments: tuple[str, ...]
    closing: bool
    #: Written ``<name/>``, so that it closes itself.
    empty: bool

    @property
    def sealed(self) -> str:
        """The tag with no lone quote, which one in the text after it would pair with."""
        return self.source if _BALANCED.fullmatch(self.source) else self.with_quoted_arguments()

    def with_quoted_arguments(self, kept: int = 0) -> str:
        parts = self.name, *self.arguments[:kept], *map(quote, self.arguments[kept:])
        return f"<{'/' * self.closing}{':'.join(parts)}{'/' * self.empty}>"


def scan(text: str) -> Iterator[str | Tag]:
    """The tags of a text, and between them its characters with their escapes undone."""
    position = 0
    for start, tag in find(text):
        if start > position:
            yield unescape(text[position:start])
        yield tag
        position = start + len(tag.source)
    if position < len(text):
        yield unescape(text[position:])


def find(text: str) -> Iterator[tuple[int, Tag]]:
    """Each tag, with its index."""
    position = rereads = 0
    while found := _OPENING.search(text, position):
        position = found.end()
        if found[2]:
            if tag := _tag(found[0]):
                yield found.start(), tag
        elif text.startswith(("'", '"'), position) and found[1] is not None:
            # A quotation that never ends takes the rest.
            return
        elif found[1] and position == len(text) and rereads < _MOST_REREADS:
            # It was no tag, so what it had in quotes may hold some.
            position, rereads = found.start() + 1, rereads + 1


def replaced(text: str, replacements: dict[str, str]) -> str:
    """The text with other markup in place of the opening tags of some names."""
    parts: list[str] = []
    position = 0
    for start, tag in find(text):
        if tag.name in replacements and not tag.closing:
            parts += text[position:start], replacements[tag.name]
            position = start + len(tag.source)
    return "".join(parts) + text[position:]


def escape(characters: str) -> str:
    return characters.replace("\\", "\\\\").replace("<", "\\<")


def unescape(characters: str) -> str:
    return _ESCAPES["<"].sub(r"\1", characters)


def quote(argument: str) -> str:
    return "'" + argument.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _tag(source: str) -> Tag | None:
    closing = source.startswith("</")
    empty = not closing and source.endswith("/>")
    name, *arguments = _PART.findall(source[1 + closing : -1 - empty])
    if not _NAME.fullmatch(name) or len(arguments) > _MOST_ARGUMENTS:
        return None
    return Tag(source, name.lower(), tuple(map(_unquote, arguments)), closing, empty)


def _unquote(argument: str) -> str:
    if len(argument) < 2 or argument[0] not in "'\"":
        return argument
    inner = argument[1:-1] if argument[-1] in "'\"" else argument[1:]
    return _ESCAPES[argument[0]].sub(r"\1", inner)
