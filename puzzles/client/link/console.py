"""The console commands that the agent sends, and what their answers mean.

The agent builds them itself. Only a prize comes from the hub, and it can be any command.
"""

import re
from typing import Protocol
from uuid import UUID

from puzzles.client.link.faults import OutageError

RELOAD, VERSION = "tw reload", "tw version"
#: Without "flush", Paper answers before the files are written.
SAVE = "save-all flush"
SAVED = re.compile(r"Saved the game")
#: Minecraft's answer while Typewriter is off or reloading, or lacks the Puzzle extension.
UNKNOWN = re.compile(r"Unknown (or incomplete )?command|Incorrect argument for command")
#: The player is not online.
ABSENT = re.compile(r"Player not found|No player was found")
DONE = re.compile(r"Reset puzzle |(Typewriter » )?Fact .{0,500} set to -?\d+ for ")
#: The server has not loaded such an entry.
NO_ENTRY = re.compile(r"Puzzle not found|Could not find entry")
RELOADING = re.compile(r"(Typewriter » )?Reloading configuration")
RUNNING = re.compile(r"(Typewriter » )?You are running typewriter version")
#: The player or the entry with which some of those answers end.
SUBJECT = re.compile(r"(?:not found:|find entry|(?:Reset puzzle| set to) \S+ for) (\S+?)\.?$")
#: Plugins such as EssentialsX replace the plain ``list`` with one that has no UUIDs.
LIST = "minecraft:list uuids"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_LISTED_PLAYER = re.compile(rf"[:,] ([^,()]{{1,64}}) \(({_UUID})\)")
LISTED = re.compile(rf"There are (0 of a max|\d+ of a max of \d+ players online: .* \({_UUID}\))")
#: Minecraft points at the place where it could not read a command, and then runs none of it.
NOT_UNDERSTOOD = re.compile(r"<--\[HERE\]|^Unknown command\. Type")
#: How Minecraft and EssentialsX begin to say that a player has been given something.
_GAVE = r"Gave |Giving |Applied effect |Granted |Added tag |\S?[\d.,]+\S? added to "
#: In characters. The list of a full server is long.
LONGEST_ANSWER = 200_000
#: Brigadier's word. No space, line break or selector gets by.
_WORD = re.compile(r"[A-Za-z0-9_.+-]{1,200}")


class NotSentError(OutageError):
    """The command did not reach the console. After any other fault, it may have run."""


class Console(Protocol):
    #: False if answers are picked out of a log, where one may be to someone else's command.
    has_own_answers: bool

    async def check(self) -> None:
        """Raise unless a command could be sent now. It sends none."""

    async def run(self, command: str, success: re.Pattern[str]) -> str:
        """The console's answer, or blank if none came. ``success`` tells it from other output."""


def reset_command(player: str, puzzle: str) -> str:
    return f"typewriter puzzle admin reset {_word(player)} {_word(puzzle)}"


def fact_command(player: str, fact: str, value: int) -> str:
    return f"tw facts set {_word(fact)} {value:d} {_word(player)}"


def players_in(listed: str) -> list[tuple[UUID, str]]:
    return [(UUID(uuid), name) for name, uuid in _LISTED_PLAYER.findall(listed)]


def paid_to(player: str) -> re.Pattern[str]:
    """A team may put a prefix before the name."""
    return re.compile(rf"(?:{_GAVE}).*(?<!\w){re.escape(player)}(?!\w)")


def _word(text: str) -> str:
    if not _WORD.fullmatch(text):
        raise ValueError(f"{text!r:.60} cannot be one word of a console command.")
    return text
