"""Actions that run commands on the game server."""

from typing import Annotated

from puzzles.rules.effects import RunCommand
from puzzles.rules.entries.actions.action import Action, ActionContext
from puzzles.rules.entries.fields import (
    widget,
)
from puzzles.rules.named_commands import NamedCommand, Source, names_player
from puzzles.rules.texts.placeholders import fill_commands

Commands = Annotated[str, widget("commands")]


class ConsoleCommand(Action):
    """Runs commands as the server's console."""

    blueprint = "console_run_command"
    title = "Console Command"

    command: Commands = ""
    """One command a line. %player_name% is the player."""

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

    def perform(self, context: ActionContext) -> None:
        _run(context, self.command, {
            "type": "command", "as": "player", "line": "",
            "player": context.uuid, "sudo": self.sudo,
        })  # fmt: skip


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
