"""The editable texts that belong to no single entry, with their defaults."""

import re

from puzzles.rules.areas import snippets as of_areas
from puzzles.rules.words.snippets import WORD_SNIPPETS

#: Where these keys live in Typewriter's snippets.yml.
PREFIX = "content.puzzle."

DEFAULTS: dict[str, str] = {
    "command.no_menu": "<red>No puzzle menu configured.",
    "command.list.none": "<red>No puzzles configured.",
    "command.list.header": "<gold>=== Available Puzzles ===",
    "command.list.line": "<green>{puzzle} <gray>- {type}",
    "command.puzzle_not_found": "<red>Puzzle not found: <white>{puzzle}",
    "command.start.already_completed": (
        "<yellow>Puzzle already completed. Use <white>/typewriter puzzle admin "
        "reset {player} {puzzle}<yellow> to replay it."
    ),
    "command.start.started": "<green>Starting puzzle: <white>{type}",
    "command.join.already_completed": "<yellow>Puzzle already completed for you: <white>{puzzle}",
    "command.join.joined": "<green>Joined puzzle: <white>{type}",
    "command.stop.not_active": "<gray>Puzzle is not active: <white>{puzzle}",
    "command.stop.stopped": "<yellow>Stopped puzzle: <white>{puzzle}",
    "command.stop.all_none": "<gray>No active puzzle.",
    "command.stop.all_stopped": "<yellow>Stopped <white>{count} <yellow>puzzle(s).",
    "command.status.header": "<gold>=== Puzzle Status ===",
    "command.status.line": "<gray>{puzzle}: {status} <dark_gray>progress={progress}",
    "command.status.active": "<green>ACTIVE",
    "command.status.completed": "<aqua>COMPLETED",
    "command.status.stopped": "<yellow>STOPPED",
    "command.status.inactive": "<gray>INACTIVE",
    "command.chain.not_found": "<red>Chain not found: <white>{chain}",
    "command.chain.invalid": "<red>Chain is invalid or contains unresolved puzzles: <white>{chain}",
    "command.chain.empty": "<red>Chain has no resolvable puzzle entries.",
    "command.chain.started": "<green>Starting puzzle chain: <white>{chain}",
    "command.leaderboard.header": "<gold>=== Puzzle Stats: <white>{puzzle} <gold>===",
    "command.leaderboard.attempts": "<gray>Attempts: <white>{attempts}",
    "command.leaderboard.solves": "<gray>Solves: <white>{solves}",
    "command.leaderboard.best_time": "<gray>Best time: <white>{seconds}s",
    "command.leaderboard.rows_header": "<gold>--- Leaderboard ---",
    "command.leaderboard.row": "<gray>#{rank} <white>{player} <gray>- <white>{solves} solves",
    "command.leaderboard.row_timed": (
        "<gray>#{rank} <white>{player} <gray>- <white>{solves} solves <gray>{seconds}s"
    ),
    "command.admin.reset.player_not_found": "<red>Player not found: <white>{player}",
    "command.admin.reset.done": "<green>Reset puzzle <white>{puzzle} <green>for <white>{player}",
    "command.admin.reset.done_group": (
        "<green>Reset puzzle <white>{puzzle} <green>for <white>{player} "
        "<green>and its group (<white>{count}<green> online)"
    ),
    "command.admin.reload.done": "<green>Puzzle runtime states cleared.",
    "play.cooldown_wait": "<red>Puzzle on cooldown — <white>{seconds}s",
    "play.max_attempts": "<red>Too many mistakes — restart the puzzle to try again.",
}
#: Those that the Puzzle extension has, and so a linked server.
OF_THE_EXTENSION = frozenset(DEFAULTS)
DEFAULTS |= {
    "play.speaker_message": "<gray>[<reset>{speaker}<reset><gray>] <white>{message}",
    "play.capture_prompt": "<yellow>Click a block to send its position to the editor.",
    "play.hub_away": "<red>Puzzles are paused. Your progress and items are safe.",
    "play.chain_ended": "<red>The chain <white>{chain}<red> has ended. Start it again to go on.",
    "play.chain_failed": (
        "<red>That try at the chain <white>{chain}<red> failed. You keep your place in it."
    ),
    "command.chain.already_completed": "<yellow>Every puzzle is already solved: <white>{chain}",
    "command.no_permission": "<red>You do not have permission to do that.",
    "command.unknown": "<red>Unknown puzzle command: <white>{command}",
    **of_areas.DEFAULTS,
    **WORD_SNIPPETS,
}


def default_of(key: str) -> str | None:
    """By its whole key in snippets.yml. None for another extension's snippet."""
    return DEFAULTS.get(key.removeprefix(PREFIX)) if key.startswith(PREFIX) else None


def placeholders_of(key: str) -> list[str]:
    """The names that a snippet can use: those that its default does."""
    return list(dict.fromkeys(re.findall(r"\{(\w+)\}", DEFAULTS[key])))
