"""Actions that run commands on the game server."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from puzzles.rules.effects import RunCommand
from puzzles.rules.entries.actions.action import Action, ActionContext
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import widget
from puzzles.rules.named_commands import NamedCommand, Source, names_player
from puzzles.rules.problems import Correction, Problem, warning
from puzzles.rules.texts.placeholders import fill_commands

Commands = Annotated[str, widget("commands")]
#: How other plugins name the player.
_OTHER_NAMES = re.compile(r"%player(name)?%|\{player(_?name)?\}|<player>", re.IGNORECASE)


class ConsoleCommand(Action):
    """Runs commands as the server's console."""

    blueprint = "console_run_command"
    title = "Console Command"

    command: Commands = ""
    """One command a line. %player_name% is the player."""

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        yield from _misnamed(self.command)

    def perform(self, context: ActionContext) -> None:
        _run(context, self.command, {"type": "command", "as": "console", "line": ""})


class PlayerCommand(Action):
    """Runs commands as the player."""

    blueprint = "player_run_command"
    title = "Player Command"

    command: Commands = ""
    """One command a line."""
    sudo: bool = False
    """Run them with an operator's permissions."""

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        yield from _misnamed(self.command)

    def perform(self, context: ActionContext) -> None:
        _run(context, self.command, {
            "type": "command", "as": "player", "line": "",
            "player": context.uuid, "sudo": self.sudo,
        })  # fmt: skip


def _misnamed(commands: str) -> Iterator[Problem]:
    if found := _OTHER_NAMES.search(commands):
        message = f"{found[0]} is not filled in. The player's name is written %player_name%."
        mended = _OTHER_NAMES.sub("%player_name%", commands)
        fix = Correction("Write %player_name%", ("command",), mended)
        yield warning("unfilled_name", ("command",), message, fix)


def _run(context: ActionContext, templates: str, blank: RunCommand) -> None:
    for template in templates.splitlines():
        values = context.values_for(template)
        for line in fill_commands(template, values.get):
            command: RunCommand = {**blank, "line": line}
            if names_player(template):
                # It may well be their reward, so it waits if they have left.
                source = Source(template=template, values=values)
                named: NamedCommand = {**command, "player": context.uuid, "source": source}
                command = named
            context.emit(command)
