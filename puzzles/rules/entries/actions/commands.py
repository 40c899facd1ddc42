"""Actions that run commands on the game server."""

from typing import Annotated

from puzzles.rules import effects
from puzzles.rules.entries.actions.action import Action, ActionContext
from puzzles.rules.entries.fields import (
    widget,
)

Commands = Annotated[str, widget("commands")]
_NAMES = "%player_name%", "%player_uuid%", "%player_displayname%", "%player_list_name%"


class ConsoleCommand(Action):
    """Runs commands as the server's console."""

    blueprint = "console_run_command"
    title = "Console Command"

    command: Commands = ""
    """One command a line. %player_name% is the player."""

    def perform(self, context: ActionContext) -> None:
        for template in self.command.splitlines():
            # One that names the player may well be their reward, so it waits if they have left.
            waits = any(name in template for name in _NAMES)
            for line in context.commands(template):
                command: effects.RunCommand = {"type": "command", "as": "console", "line": line}
                if waits:
                    command["player"] = context.uuid
                context.emit(command)


class PlayerCommand(Action):
    """Runs commands as the player."""

    blueprint = "player_run_command"
    title = "Player Command"

    command: Commands = ""
    """One command a line."""
    sudo: bool = False
    """Run them with an operator's permissions."""

    def perform(self, context: ActionContext) -> None:
        for line in context.commands(self.command):
            context.emit({
                "type": "command", "as": "player", "line": line,
                "player": context.uuid, "sudo": self.sudo,
            })  # fmt: skip
