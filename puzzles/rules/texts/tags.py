"""MiniMessage's syntax: a text as runs of characters and tags, and back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Possessive and bounded, so that no text makes the search backtrack.
_ARGUMENT = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^:<>'"\\]*+"""
_TOKEN = re.compile(
    rf"\\([<\\])|<(/?)([!#]?[\w-]++)((?::(?>{_ARGUMENT})){{0,64}}+)(/?)>", re.DOTALL | re.ASCII
)
_ARGUMENTS = re.compile(rf":({_ARGUMENT})", re.DOTALL)
_ESCAPE_WITHIN = {quote: re.compile(rf"\\([\\{quote}])") for quote in "'\""}


class Tag(NamedTuple):
    """A well-formed tag, which may still mean nothing."""

    source: str
    name: str
    arguments: tuple[str, ...]
    closing: bool
    #: Written ``<name/>``, so that it closes itself.
    empty: bool


def scan(text: str) -> Iterator[str | Tag]:
    """The tags of a text, and between them its characters with their escapes undone."""
    position = 0
    characters: list[str] = []
    for token in _TOKEN.finditer(text):
        characters += text[position : token.start()], token[1] or ""
        position = token.end()
        if not token[1]:
            if run := "".join(characters):
                yield run
            characters = []
            yield _tag(token)
    if run := "".join(characters) + text[position:]:
        yield run


def escape(characters: str) -> str:
    return characters.replace("\\", "\\\\").replace("<", "\\<")


def quote(argument: str) -> str:
    return "'" + argument.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _tag(token: re.Match[str]) -> Tag:
    empty = token[0].endswith("/>")
    arguments = _ARGUMENTS.findall(token[4].removesuffix("/"))
    return Tag(token[0], token[3].lower(), tuple(map(_unquote, arguments)), bool(token[2]), empty)


def _unquote(argument: str) -> str:
    escapes = _ESCAPE_WITHIN.get(argument[:1])
    return escapes.sub(r"\1", argument[1:-1]) if escapes else argument
