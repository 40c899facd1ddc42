"""Filling ``{name}`` and ``%placeholder%`` with values that stay text."""

import re
from collections.abc import Callable, Mapping

PLACEHOLDER = re.compile(r'%([A-Za-z][A-Za-z0-9]{0,40}_[^%\s"]{1,150})%')
_SLOT = re.compile(r"\{(\w+)\}|" + PLACEHOLDER.pattern)
_LINE_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")

Lookup = Callable[[str], str | None]


class Markup(str):
    """A value that is MiniMessage already, and keeps its tags when it fills a slot."""

    __slots__ = ()


def fill_message(template: str, values: Mapping[str, object], lookup: Lookup) -> str:
    """Fill a MiniMessage template. No value can add a tag or a placeholder to it."""
    return _fill(template, values, lookup, _as_message_text)


def fill_commands(template: str, lookup: Lookup) -> list[str]:
    """Fill a template of one command a line. No value can add a command to it."""
    lines = (line.strip().removeprefix("/") for line in template.splitlines())
    return [fill_plain(line, lookup) for line in lines if line]


def fill_plain(template: str, lookup: Lookup) -> str:
    return _fill(template, {}, lookup, _on_one_line)


def clickable(message: str, command: str) -> Markup:
    """A filled message that runs a command when it is clicked."""
    argument = _on_one_line(command).replace("\\", "\\\\").replace("'", "\\'")
    return Markup(f"<click:run_command:'{argument}'>{message}</click>")


def _fill(
    template: str, values: Mapping[str, object], lookup: Lookup, quote: Callable[[object], str]
) -> str:
    # One pass, so that nothing in a value is read as a slot.
    def replace(slot: re.Match[str]) -> str:
        value = values.get(slot[1]) if slot[1] else lookup(slot[2])
        return slot[0] if value is None else quote(value)

    return _SLOT.sub(replace, template)


def _on_one_line(value: object) -> str:
    return _LINE_BREAKS.sub(" ", str(value))


def _as_message_text(value: object) -> str:
    if isinstance(value, Markup):
        return value
    return _on_one_line(value).replace("\\", "\\\\").replace("<", "\\<")
