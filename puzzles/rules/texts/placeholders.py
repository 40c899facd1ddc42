"""Filling ``{name}`` and ``%placeholder%`` with values that stay text."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import repeat

from puzzles.rules.texts.arguments import MARK, fill_arguments
from puzzles.rules.texts.tags import TYPEWRITER_TAGS, Tag, escape, quote, replaced, scan

PLACEHOLDER = re.compile(r'%([A-Za-z][A-Za-z0-9]{0,40}_[^%\s"]{1,150})%')
_SLOT = re.compile(rf"(\{{(\w+)\}}|{PLACEHOLDER.pattern})")
_LINE_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LEGACY_CODES = re.compile(r"§[0-9a-fk-orxA-FK-ORX]?")

Lookup = Callable[[str], str | None]


class Markup(str):
    """A value that is MiniMessage already, and keeps its tags when it fills a slot."""

    __slots__ = ()


def fill_message(template: str, values: Mapping[str, object], lookup: Lookup) -> str:
    """Fill a MiniMessage template. No value can add a tag or a placeholder to it."""
    marked, found = _mark(_standard(template), values, lookup)
    return _filled_message(marked, *found) if found else marked


def fill_commands(template: str, lookup: Lookup) -> list[str]:
    """Fill a template of one command a line. Each value stays one literal argument."""
    lines = (line.strip().removeprefix("/") for line in template.splitlines())
    commands = (_fill_command(*_mark(line, {}, lookup)) for line in lines)
    return [command for command in commands if command.strip()]


def fill_plain(template: str, lookup: Lookup) -> str:
    marked, found = _mark(template, {}, lookup)
    return _join(marked, iter(found), lambda value: _LINE_BREAKS.sub(" ", str(value)))


def clickable(message: str, command: str) -> Markup:
    """A filled message that runs a command when it is clicked."""
    # The reset, unlike a closing tag, is also right after a message that has its own.
    return Markup(f"<click:run_command:{quote(_as_text(command))}>{_sealed(message)}<reset>")


@lru_cache(maxsize=4096)
def _standard(template: str) -> str:
    """A game server's own parser does not know Typewriter's tags."""
    return replaced(template, TYPEWRITER_TAGS)


def _mark(template: str, values: Mapping[str, object], lookup: Lookup) -> tuple[str, list[object]]:
    """The template with a mark in each slot that has a value, and those values."""
    marked, slots = _slots(template)
    found = []
    for slot, name, placeholder, following in slots:
        value = values.get(name) if name else lookup(placeholder)
        if value is not None:
            found.append(value)
        marked += (slot if value is None else MARK) + following
    return marked, found


@lru_cache(maxsize=4096)
def _slots(template: str) -> tuple[str, list[tuple[str, ...]]]:
    """The text before the first slot; then each slot, its two names, and the text after it."""
    first, *rest = _SLOT.split(template.replace(MARK, ""))
    return first, [tuple(rest[start : start + 4]) for start in range(0, len(rest), 4)]


def _join(marked: str, values: Iterator[object], render: Callable[[object], str]) -> str:
    *before, last = marked.split(MARK)
    # A stray section sign would make a colour code of the value's first letter.
    return "".join([part.rstrip("§") + render(next(values)) for part in before]) + last


@lru_cache(maxsize=4096)
def _tokens(marked: str) -> tuple[str | Tag, ...]:
    return tuple(scan(marked))


@lru_cache(maxsize=4096, typed=True)
def _filled_message(marked: str, *values: object) -> str:
    return _fill_markup(marked, iter(values))


def _fill_markup(marked: str, values: Iterator[object]) -> str:
    return "".join([
        _join(escape(token), values, _as_markup) if isinstance(token, str)
        else _fill_tag(token, values)
        for token in _tokens(marked)
    ])  # fmt: skip


def _fill_tag(tag: Tag, values: Iterator[object]) -> str:
    if MARK not in tag.source:
        return tag.sealed
    match tag.name, tag.arguments:
        case _ if tag.closing or tag.empty:
            pass
        case "insert", arguments:
            filled = [_join(each, values, _as_text) for each in arguments]
            return tag._replace(arguments=tuple(filled)).with_quoted_arguments()
        case "click", (action, *rest) if action.replace("_", "").isalpha():
            is_command = action.lower().endswith("_command")
            filled = [
                _fill_clicked(each, values) if is_command else _join(each, values, _as_text)
                for each in rest
            ]
            return tag._replace(arguments=(action, *filled)).with_quoted_arguments(kept=1)
        case "hover", ("show_text", *rest):
            filled = [_fill_markup(each, values) for each in rest]
            return tag._replace(arguments=("show_text", *filled)).with_quoted_arguments(kept=1)
    # Anywhere else a value would choose what the tag does, so the tag stays text.
    return _join(escape(tag.source), values, _as_markup)


def _fill_clicked(marked: str, values: Iterator[object]) -> str:
    texts = [_as_text(next(values)) for _ in range(marked.count(MARK))]
    return fill_arguments(_join(marked, repeat(MARK), str), texts)


def _fill_command(marked: str, values: list[object]) -> str:
    texts = list(map(_as_text, values))
    # A line that is only a placeholder with no text is no command.
    return fill_arguments(marked, texts) if "".join([marked, *texts]).strip(f" {MARK}") else ""


def _as_text(value: object) -> str:
    return _LEGACY_CODES.sub("", _LINE_BREAKS.sub(" ", str(value)))


def _as_markup(value: object) -> str:
    return _sealed(value) if isinstance(value, Markup) else escape(_as_text(value))


def _sealed(message: str) -> str:
    """The same message, with no stray ``<`` or backslash that what follows it could complete."""
    return "".join(escape(t) if isinstance(t, str) else t.sealed for t in _tokens(message))
