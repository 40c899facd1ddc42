"""The ``/typewriter puzzle`` commands."""

from puzzles.rules.engine import chains, facts, presence, resets, sessions, sharing
from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import Realm
from puzzles.rules.engine.shared_store import Score
from puzzles.rules.entries.chains import Chain, Menu
from puzzles.rules.entries.entry import Ranked
from puzzles.rules.events import Command
from puzzles.rules.notices import Reset
from puzzles.rules.state import Player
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


def run(realm: Realm, player: Player, command: Command) -> None:
    words = command.line.strip().removeprefix("/").split()
    if words[:1] in (["typewriter"], ["tw"]):
        del words[0]
    voice = Voice(realm, player)
    match words:
        case ["puzzle"]:
            _menu(voice)
        case ["puzzle", "list"]:
            _list(voice)
        case ["puzzle", "start" | "join" as verb, *key] if key:
            _enter(voice, verb, " ".join(key))
        case ["puzzle", "chain", *name] if name:
            _chain(voice, " ".join(name))
        case ["puzzle", "status"]:
            _status(voice)
        case ["puzzle", "leaderboard", *key] if key:
            _leaderboard(voice, " ".join(key))
        case ["puzzle", "stop", *key]:
            _stop(voice, " ".join(key))
        case ["puzzle", "close"]:
            voice.emit({"type": "close_inventory", "player": player.uuid})
        case ["puzzle", "admin", *rest]:
            _admin(voice, rest, command)
        case [name, *_] if name in word_commands.PERMISSIONS:
            word_commands.run(voice, words, command)
        case _:
            voice.reply("command.unknown", command=command.line)


def _admin(voice: Voice, words: list[str], command: Command) -> None:
    match words:
        case _ if ADMIN not in command.permissions:
            voice.reply("command.no_permission")
        # A Bedrock player's name may hold spaces.
        case ["reset", *name, key] if name:
            _reset(voice, " ".join(name), key)
        case ["reload"]:
            _reload(voice)
        case _:
            voice.reply("command.unknown", command=command.line)


def _known(voice: Voice, key: str) -> bool:
    if key not in voice.realm.rulebook.boards:
        voice.reply("command.puzzle_not_found", puzzle=key)
    return key in voice.realm.rulebook.boards


def _type_name(voice: Voice, key: str) -> Markup:
    return Markup(voice.realm.rulebook.entries[key].title)


def _menu(voice: Voice) -> None:
    if menu := next(voice.realm.rulebook.all(Menu), None):
        voice.realm.fire(voice.player, menu.id)
    else:
        voice.reply("command.no_menu")


def _list(voice: Voice) -> None:
    keys = sorted(voice.realm.rulebook.boards)
    voice.reply("command.list.header" if keys else "command.list.none")
    for key in keys:
        voice.reply("command.list.line", puzzle=key, type=_type_name(voice, key))


def _enter(voice: Voice, verb: str, key: str) -> None:
    if not _known(voice, key):
        return
    if facts.is_solved(voice.realm, voice.player, key):
        voice.reply(f"command.{verb}.already_completed", player=voice.player.name, puzzle=key)
        return
    done = "command.start.started" if verb == "start" else "command.join.joined"
    voice.reply(done, type=_type_name(voice, key))
    chains.admit(voice.realm, voice.player, key)


def _chain(voice: Voice, name: str) -> None:
    rulebook = voice.realm.rulebook
    named = (each for each in rulebook.all(Chain) if each.name.casefold() == name.casefold())
    chain = rulebook.get(name, Chain) or next(named, None)
    if chain is None:
        voice.reply("command.chain.not_found", chain=name)
    elif not any(map(rulebook.can_be_won, chain.puzzle_entry_ids)):
        voice.reply("command.chain.empty")
    elif not chains.can_start(voice.realm, chain):
        voice.reply("command.chain.invalid", chain=name)
    elif chains.start(voice.realm, voice.player, chain):
        voice.reply("command.chain.started", chain=chain.label)
    else:
        voice.reply("command.chain.already_completed", chain=chain.label)


def _status(voice: Voice) -> None:
    realm, player = voice.realm, voice.player
    voice.reply("command.status.header")
    for key in sorted(realm.rulebook.boards):
        if session := player.sessions.get(key):
            status, progress = "active", Play(realm, player, session).progress
        elif facts.is_solved(realm, player, key):
            status, progress = "completed", realm.board(player, key).puzzle.reward
        else:
            status, progress = "stopped" if key in player.visited else "inactive", 0
        label = Markup(voice.text(realm.rulebook.snippets[f"command.status.{status}"]))
        voice.reply("command.status.line", puzzle=key, status=label, progress=progress)


def _leaderboard(voice: Voice, key: str) -> None:
    if not (voice.realm.rulebook.get(key, Ranked) or _known(voice, key)):
        return
    own, top = voice.realm.ledger.scores(key, voice.uuid)
    voice.reply("command.leaderboard.header", puzzle=key)
    voice.reply("command.leaderboard.attempts", attempts=own.attempts)
    voice.reply("command.leaderboard.solves", solves=own.solves)
    if own.best_time_ms:
        voice.reply("command.leaderboard.best_time", seconds=_seconds(own))
    if top:
        voice.reply("command.leaderboard.rows_header")
    for row in top:
        snippet = "command.leaderboard.row_timed" if row.best_time_ms else "command.leaderboard.row"
        voice.reply(
            snippet, rank=row.rank, player=row.name, solves=row.solves, seconds=_seconds(row)
        )


def _seconds(score: Score) -> float:
    return score.best_time_ms / 1000


def _stop(voice: Voice, key: str) -> None:
    realm, player = voice.realm, voice.player
    if key and not _known(voice, key):
        return
    stopping = [play for play in Play.of_player(realm, player) if key in ("", play.puzzle.id)]
    for play in stopping:
        sessions.end(play)
        player.stopped.add(play.puzzle.id)
        player.admitted.discard(play.puzzle.id)
    if stopping or not key:
        chains.drop_all(realm, player)
    if key:
        voice.reply("command.stop.stopped" if stopping else "command.stop.not_active", puzzle=key)
    else:
        done = "command.stop.all_stopped" if stopping else "command.stop.all_none"
        voice.reply(done, count=len(stopping))


def _reset(voice: Voice, name: str, key: str) -> None:
    realm = voice.realm
    alike = (each for each in realm.players.values() if each.name.casefold() == name.casefold())
    here = min(alike, key=lambda each: each.name != name, default=None)
    found = (here.uuid, here.name) if here else realm.ledger.find_player(name)
    if found is None:
        voice.reply("command.admin.reset.player_not_found", player=name)
        return
    if not _known(voice, key):
        return
    uuid, name = found
    puzzle = realm.rulebook.boards[key].puzzle
    # Of a player who is elsewhere, the hub knows only the group in which they completed it.
    group = (
        sharing.group_of(realm, here, puzzle) if here else realm.ledger.completions(uuid).get(key)
    )
    resets.reset(realm, Reset(key, uuid, group))
    if group:
        count = len(sharing.members(realm, puzzle, group))
        voice.reply("command.admin.reset.done_group", puzzle=key, player=name, count=count)
    else:
        voice.reply("command.admin.reset.done", puzzle=key, player=name)


def _reload(voice: Voice) -> None:
    sessions.call_off(Play.in_realm(voice.realm))
    for player in voice.realm.players.values():
        presence.forget(voice.realm, player)
        voice.realm.reconsider(player)
    voice.reply("command.admin.reload.done")
