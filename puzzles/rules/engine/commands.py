"""The ``/typewriter puzzle`` commands."""

from puzzles.rules.engine import chains, facts, presence, resets, sessions, sharing
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.engine.shared_store import Score
from puzzles.rules.entries.chains import Chain, Menu
from puzzles.rules.entries.entry import Ranked
from puzzles.rules.events import Command
from puzzles.rules.notices import Reset
from puzzles.rules.state import Player
from puzzles.rules.texts.arguments import split_arguments
from puzzles.rules.texts.placeholders import Markup
from puzzles.rules.words import commands as word_commands

ADMIN = "puzzle.admin"
#: What follows ``/typewriter``, and what it does.
USAGE = {
    "puzzle": "Opens the first Puzzle Menu.",
    "puzzle list": "Lists this server's puzzles and their types.",
    "puzzle start <id>": "Lets you past a puzzle's audience filters, unless you have solved it.",
    "puzzle join <id>": "The same, worded for a puzzle that others are playing.",
    "puzzle chain <id>": "Starts a chain, by its id or its name.",
    "puzzle status": "Shows each puzzle as active, completed, stopped or inactive for you.",
    "puzzle leaderboard <id>": "Shows your figures and the top ten of a puzzle, area or chain.",
    "puzzle stop [id]": "Ends one of your sessions or all of them, and drops your chains.",
    "puzzle close": "Closes your open inventory.",
    "puzzle admin reset <player> <id>": "Reopens a puzzle for a player, or for their whole group.",
    "puzzle admin reload": "Clears the sessions, solo solves and chains of this server's players.",
}


def run(server_state: ServerState, player: Player, command: Command) -> None:
    words = split_arguments(command.line.strip().removeprefix("/"))
    if words[:1] in (["typewriter"], ["tw"]):
        del words[0]
    messenger = PlayerMessenger(server_state, player)
    match words:
        case ["puzzle"]:
            _menu(messenger)
        case ["puzzle", "list"]:
            _list(messenger)
        case ["puzzle", "start" | "join" as verb, *key] if key:
            _enter(messenger, verb, " ".join(key))
        case ["puzzle", "chain", *name] if name:
            _chain(messenger, " ".join(name))
        case ["puzzle", "status"]:
            _status(messenger)
        case ["puzzle", "leaderboard", *key] if key:
            _leaderboard(messenger, " ".join(key))
        case ["puzzle", "stop", *key]:
            _stop(messenger, " ".join(key))
        case ["puzzle", "close"]:
            messenger.emit({"type": "close_inventory", "player": player.uuid})
        case ["puzzle", "admin", *rest]:
            _admin(messenger, rest, command)
        case [name, *_] if name in word_commands.PERMISSIONS:
            word_commands.run(messenger, words, command)
        case _:
            messenger.reply("command.unknown", command=command.line)


def _admin(messenger: PlayerMessenger, words: list[str], command: Command) -> None:
    match words:
        case _ if ADMIN not in command.permissions:
            messenger.reply("command.no_permission")
        # A Bedrock player's name may hold spaces.
        case ["reset", *name, key] if name:
            _reset(messenger, " ".join(name), key)
        case ["reload"]:
            _reload(messenger)
        case _:
            messenger.reply("command.unknown", command=command.line)


def _known(messenger: PlayerMessenger, key: str) -> bool:
    if key not in messenger.server_state.rulebook.boards:
        messenger.reply("command.puzzle_not_found", puzzle=key)
    return key in messenger.server_state.rulebook.boards


def _type_name(messenger: PlayerMessenger, key: str) -> Markup:
    return Markup(messenger.server_state.rulebook.entries[key].title)


def _menu(messenger: PlayerMessenger) -> None:
    if menu := next(messenger.server_state.rulebook.all(Menu), None):
        messenger.server_state.fire(messenger.player, menu.id)
    else:
        messenger.reply("command.no_menu")


def _list(messenger: PlayerMessenger) -> None:
    keys = sorted(messenger.server_state.rulebook.boards)
    messenger.reply("command.list.header" if keys else "command.list.none")
    for key in keys:
        messenger.reply("command.list.line", puzzle=key, type=_type_name(messenger, key))


def _enter(messenger: PlayerMessenger, verb: str, key: str) -> None:
    if not _known(messenger, key):
        return
    if facts.is_solved(messenger.server_state, messenger.player, key):
        messenger.reply(
            f"command.{verb}.already_completed", player=messenger.player.name, puzzle=key
        )
        return
    done = "command.start.started" if verb == "start" else "command.join.joined"
    messenger.reply(done, type=_type_name(messenger, key))
    chains.admit(messenger.server_state, messenger.player, key)


def _chain(messenger: PlayerMessenger, name: str) -> None:
    rulebook = messenger.server_state.rulebook
    named = (each for each in rulebook.all(Chain) if each.name.casefold() == name.casefold())
    chain = rulebook.get(name, Chain) or next(named, None)
    if chain is None:
        messenger.reply("command.chain.not_found", chain=name)
    elif not any(map(rulebook.can_be_won, chain.puzzle_entry_ids)):
        messenger.reply("command.chain.empty")
    elif not chains.can_start(messenger.server_state, chain):
        messenger.reply("command.chain.invalid", chain=name)
    elif chains.start(messenger.server_state, messenger.player, chain):
        messenger.reply("command.chain.started", chain=chain.label)
    else:
        messenger.reply("command.chain.already_completed", chain=chain.label)


def _status(messenger: PlayerMessenger) -> None:
    server_state, player = messenger.server_state, messenger.player
    messenger.reply("command.status.header")
    for key in sorted(server_state.rulebook.boards):
        if session := player.sessions.get(key):
            status, progress = "active", Play(server_state, player, session).progress
        elif facts.is_solved(server_state, player, key):
            status, progress = "completed", server_state.board(player, key).puzzle.reward
        else:
            status, progress = "stopped" if key in player.visited else "inactive", 0
        label = Markup(messenger.text(server_state.rulebook.snippets[f"command.status.{status}"]))
        messenger.reply("command.status.line", puzzle=key, status=label, progress=progress)


def _leaderboard(messenger: PlayerMessenger, key: str) -> None:
    if not (messenger.server_state.rulebook.get(key, Ranked) or _known(messenger, key)):
        return
    own, top = messenger.server_state.store.scores(key, messenger.uuid)
    messenger.reply("command.leaderboard.header", puzzle=key)
    messenger.reply("command.leaderboard.attempts", attempts=own.attempts)
    messenger.reply("command.leaderboard.solves", solves=own.solves)
    if own.best_time_ms:
        messenger.reply("command.leaderboard.best_time", seconds=_seconds(own))
    if top:
        messenger.reply("command.leaderboard.rows_header")
    for row in top:
        snippet = "command.leaderboard.row_timed" if row.best_time_ms else "command.leaderboard.row"
        messenger.reply(
            snippet, rank=row.rank, player=row.name, solves=row.solves, seconds=_seconds(row)
        )


def _seconds(score: Score) -> float:
    return score.best_time_ms / 1000


def _stop(messenger: PlayerMessenger, key: str) -> None:
    server_state, player = messenger.server_state, messenger.player
    if key and not _known(messenger, key):
        return
    stopping = [
        play for play in Play.of_player(server_state, player) if key in ("", play.puzzle.id)
    ]
    for play in stopping:
        sessions.end(play)
        player.stopped.add(play.puzzle.id)
        player.admitted.discard(play.puzzle.id)
    if stopping or not key:
        chains.drop_all(server_state, player, quietly=True)
    if key:
        messenger.reply(
            "command.stop.stopped" if stopping else "command.stop.not_active", puzzle=key
        )
    else:
        done = "command.stop.all_stopped" if stopping else "command.stop.all_none"
        messenger.reply(done, count=len(stopping))


def _reset(messenger: PlayerMessenger, name: str, key: str) -> None:
    server_state = messenger.server_state
    alike = (
        each for each in server_state.players.values() if each.name.casefold() == name.casefold()
    )
    here = min(alike, key=lambda each: each.name != name, default=None)
    found = (here.uuid, here.name) if here else server_state.store.find_player(name)
    if found is None:
        messenger.reply("command.admin.reset.player_not_found", player=name)
        return
    if not _known(messenger, key):
        return
    uuid, name = found
    puzzle = server_state.rulebook.boards[key].puzzle
    # Of a player who is elsewhere, the hub knows only the group in which they completed it.
    group = (
        sharing.group_of(server_state, here, puzzle)
        if here
        else server_state.store.completions(uuid).get(key)
    )
    resets.reset(server_state, Reset(key, uuid, group))
    if group:
        count = len(sharing.members(server_state, puzzle, group))
        messenger.reply("command.admin.reset.done_group", puzzle=key, player=name, count=count)
    else:
        messenger.reply("command.admin.reset.done", puzzle=key, player=name)


def _reload(messenger: PlayerMessenger) -> None:
    sessions.call_off(Play.on_server(messenger.server_state))
    for player in messenger.server_state.players.values():
        presence.forget(messenger.server_state, player)
        messenger.server_state.reconsider(player)
    messenger.reply("command.admin.reload.done")
