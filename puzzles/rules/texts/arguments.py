"""Putting a value into a command so that it is one literal argument, wherever it stands."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

#: Stands for a value while a template is read, so that no value can change how it reads.
MARK = "\x00"

# An apostrophe within a word, or one that is never closed, begins no string.
_STRING = re.compile(
    r""""((?>(?:[^"\\]|\\.?)*))"?|(?<![\w\0\\])'((?>(?:[^'\\]|\\.)*))'""", re.DOTALL
)
_WORD = re.compile(r"""(?>(?:[^\s\[\]{}"'\\]|(?<=[\w\0])')+)""")
#: Between the brackets of a selector, a block state, SNBT or JSON.
_INNER_WORD = re.compile(r"""[^\s\[\]{}"'\\,=:]++""")
_CHARACTER = re.compile(r"""\\[\\"']|.""", re.DOTALL)
_SPECIAL = re.compile(r"""[\s\[\]{}"'\\]|^@|^\*+$""")
_INNER_SPECIAL = re.compile(r"[^\w.+:/-]")
_SELECTOR = re.compile(r"@(?=[aenprs])")
_COMMAND_KEY = re.compile(r"""command["']? ?: ?$""", re.IGNORECASE)
_ARGUMENT = re.compile(r""""((?>(?:[^"\\]|\\.)*))"(?!\S)|(\S+)""")
_ESCAPE = re.compile(r"\\(.)")
#: The commands that end in free text, with the number of arguments before it.
_MESSAGES = {
    "say": 0, "me": 0, "teammsg": 0, "tm": 0, "broadcast": 0, "bc": 0,
    "msg": 1, "tell": 1, "w": 1, "kick": 1, "ban": 1,
}  # fmt: skip


class _String(NamedTuple):
    quote: str
    #: Whether the template has a backslash just before the value, which must not escape it.
    after_backslash: bool = False

    def escape(self, text: str) -> str:
        escaped = text.replace("\\", "\\\\").replace(self.quote, f"\\{self.quote}")
        return "\\" * self.after_backslash + escaped


class _Slot(NamedTuple):
    """A mark, or a whole word that has some."""

    start: int
    end: int
    kind: Literal["word", "inner word", "message", "string"]
    #: The strings that it is in, the innermost first.
    within: tuple[_String, ...] = ()


def fill_arguments(marked: str, values: Sequence[str]) -> str:
    parts: list[str] = []
    position, left = 0, iter(values)
    for slot in _slots_of(marked):
        first, *rest = marked[slot.start : slot.end].split(MARK)
        own = [next(left) for _ in rest]
        text = first + "".join(value + after for value, after in zip(own, rest, strict=True))
        if slot.kind == "message":
            # Minecraft looks for selectors even in a message, and has no escape for one.
            text = _SELECTOR.sub("\N{FULLWIDTH COMMERCIAL AT}", text)
        elif slot.kind != "string":
            special = _SPECIAL if slot.kind == "word" else _INNER_SPECIAL
            if not text or any(map(special.search, own)):
                text = '"' + _String('"').escape(text) + '"'
        for string in slot.within:
            text = string.escape(text)
        parts += marked[position : slot.start], text
        position = slot.end
    return "".join(parts) + marked[position:]


def split_arguments(line: str) -> list[str]:
    """A command's words. What ``fill_arguments`` has put in quotes is one word again."""
    return [plain or _ESCAPE.sub(r"\1", quoted) for quoted, plain in _ARGUMENT.findall(line)]


@lru_cache(maxsize=4096)
def _slots_of(marked: str) -> tuple[_Slot, ...]:
    return tuple(_in_command(marked))


def _in_command(text: str) -> Iterator[_Slot]:
    position = depth = start = 0
    words: list[str] = []
    while position < len(text):
        if string := _STRING.match(text, position):
            yield from _in_string(string)
            position = string.end()
        elif word := (_INNER_WORD if depth else _WORD).match(text, position):
            if MARK in word[0]:
                yield _Slot(*word.span(), "inner word" if depth else "word")
            position = word.end()
        else:
            character, position = text[position], position + 1
            depth = max(0, depth + (character in "[{") - (character in "]}"))
            if character == " " and not depth:
                words += filter(None, [text[start : position - 1].removeprefix("/")])
                start = position
                if words[:1] + words[-1:] == ["execute", "run"]:
                    words = []
                elif words and _MESSAGES.get(words[0].rpartition(":")[2].lower()) == len(words) - 1:
                    yield from (_Slot(at, at + 1, "message") for at in _marks(text, position))
                    return


def _in_string(string: re.Match[str]) -> Iterator[_Slot]:
    """It may hold JSON or a command, in which the value is escaped a second time."""
    source, first = string[1] or string[2] or "", string.start() + 1
    if MARK not in source:
        return
    characters = list(_CHARACTER.finditer(source))
    text = "".join(each[0][-1] for each in characters)
    starts = [*(first + each.start() for each in characters), first + len(source)]
    inner: dict[int, _Slot] = {}
    if text.startswith("/") or _COMMAND_KEY.search(string.string[max(0, first - 13) : first - 1]):
        inner = {slot.start: slot for slot in _in_command(text)}
    elif text[0] + text[-1] in ("{}", "[]", '""'):
        inner = {slot.start: slot for each in _STRING.finditer(text) for slot in _in_string(each)}
    end = 0
    for index, character in enumerate(text):
        if index >= end and (index in inner or character == MARK):
            slot = inner.get(index) or _Slot(index, index + 1, "string")
            own = _String(string[0][0], index > 0 and characters[index - 1][0] == "\\")
            yield _Slot(starts[index], starts[slot.end], slot.kind, (*slot.within, own))
            end = slot.end


def _marks(text: str, start: int) -> Iterator[int]:
    return (index for index in range(start, len(text)) if text[index] == MARK)
