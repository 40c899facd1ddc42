"""Reading and writing facts for a player."""

from base64 import urlsafe_b64encode
from collections.abc import Iterable
from hashlib import sha256

from puzzles.rules.areas import player_data
from puzzles.rules.engine.cascade import Tally
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.roster import Roster
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.facts import (
    Criterion,
    Fact,
    GlobalGroup,
    Modifier,
    PlaceholderGroup,
    PlayerGroup,
    SolvedFact,
    StatusFact,
    StoredFact,
    WorldGroup,
    Written,
    clamp,
)
from puzzles.rules.state import Player

#: A placeholder's text may be longer than a database can index.
_LONGEST_GROUP_ID = 1000


def group_id(server_state: ServerState, player: Player, group: str) -> str | None:
    """Which group of a kind the player is in, as facts.json names it. None if in none."""
    entry = server_state.rulebook.entries.get(group)
    if entry is None or isinstance(entry, PlayerGroup):
        return player.uuid
    if isinstance(entry, GlobalGroup):
        return "global"
    if group in player.groups:
        return player.groups[group] or None
    if isinstance(entry, WorldGroup):
        return player.position.world
    if isinstance(entry, PlaceholderGroup):
        text = PlayerMessenger(server_state, player).plain(entry.placeholder)
        if text.strip() and text != entry.placeholder:
            name = urlsafe_b64encode(text.encode()).decode().rstrip("=")
            return name if len(name) <= _LONGEST_GROUP_ID else sha256(name.encode()).hexdigest()
    return None


def members(server_state: ServerState, group: str, wanted: str) -> list[Player]:
    """The members of one group who are on this server."""
    if group not in server_state.rulebook.group_kinds:
        return [server_state.players[wanted]] if wanted in server_state.players else []
    return [server_state.players[uuid] for uuid in roster(server_state, group).members(wanted)]


def roster(server_state: ServerState, group: str) -> Roster:
    if group not in server_state.rosters:
        server_state.rosters[group] = Roster()
        for player in server_state.players.values():
            server_state.rosters[group].place(player.uuid, group_id(server_state, player, group))
    return server_state.rosters[group]


def is_solved(server_state: ServerState, player: Player, key: str) -> bool:
    if key in player.solved:
        return True
    if layout := server_state.rulebook.areas.get(key):
        return layout.area.reward_once and player_data.has(server_state, player.uuid, "win", key)
    if key not in player.completed or key not in server_state.rulebook.boards:
        return False
    puzzle = server_state.board(player, key).puzzle
    return bool(puzzle.solve_once or puzzle.shares_progress)


def read(server_state: ServerState, player: Player, key: str) -> int:
    fact = server_state.rulebook.get(key, Fact)
    if fact is None:
        reported = player.variables.get(key)
        return reported if isinstance(reported, int) else 0
    group = group_id(server_state, player, fact.group)
    if group is None:
        return 0
    if isinstance(fact, StatusFact):
        return _count(server_state, fact, group)
    written = server_state.store.fact(key, group)
    if written and isinstance(fact, StoredFact):
        return fact.reading(written, server_state.date, server_state.zone)
    return 0


def next_change(server_state: ServerState, player: Player, key: str) -> int | None:
    """The date at which a fact's reading will change with nobody writing it."""
    fact = server_state.rulebook.get(key, StoredFact)
    group = fact and group_id(server_state, player, fact.group)
    written = server_state.store.fact(key, group) if group else None
    date = fact and written and fact.next_change(written, server_state.date, server_state.zone)
    return date if isinstance(date, int) and date > server_state.date else None


def write(server_state: ServerState, player: Player, key: str, value: int) -> None:
    fact = server_state.rulebook.get(key, StoredFact)
    if fact and (group := group_id(server_state, player, fact.group)):
        server_state.store.set_fact(key, group, Written(clamp(value), server_state.date))
        server_state.cascade.stale_facts[key, group] = server_state.cascade.written_facts[
            key, group
        ] = None


def hold_for(server_state: ServerState, player: Player, criteria: Iterable[Criterion]) -> bool:
    return all(
        criterion.holds(read(server_state, player, criterion.fact)) for criterion in criteria
    )


def modify(server_state: ServerState, player: Player, modifiers: Iterable[Modifier]) -> None:
    # Of several modifiers on one fact, Typewriter applies only the last.
    for key, modifier in {modifier.fact: modifier for modifier in modifiers}.items():
        write(server_state, player, key, modifier.applied_to(read(server_state, player, key)))


def status_changed(server_state: ServerState, player: Player, puzzle: str) -> None:
    for fact in server_state.rulebook.status_facts.get(puzzle, ()):
        if group := group_id(server_state, player, fact.group):
            server_state.cascade.stale_facts[fact.id, group] = None
            if tally := server_state.cascade.tallies.get((fact.id, group)):
                tally.unsure.add(player.uuid)


def recount(server_state: ServerState, player: Player) -> None:
    """A player is entering or leaving groups, whose Solved and Active facts count them."""
    for kind, each in server_state.rosters.items():
        each.place(
            player.uuid,
            group_id(server_state, player, kind) if server_state.is_here(player) else None,
        )
    if server_state.rulebook.status_facts:
        areas = server_state.rulebook.status_facts.keys() & server_state.rulebook.areas.keys()
        for key in sorted({*player.sessions, *player.solved, *player.completed, *areas}):
            status_changed(server_state, player, key)


def on_changed(server_state: ServerState, key: str, group: str) -> None:
    fact = server_state.rulebook.get(key, Fact)
    readers = server_state.rulebook.readers.get(key)
    if fact and readers:
        for player in members(server_state, fact.group, group):
            if not readers.isdisjoint(player.nearby):
                server_state.reconsider(player)


def _count(server_state: ServerState, fact: StatusFact, group: str) -> int:
    if (tally := server_state.cascade.tallies.get((fact.id, group))) is None:
        everyone = members(server_state, fact.group, group)
        tally = Tally({each.uuid for each in everyone if _status(server_state, each, fact)})
        if len(everyone) > 1:
            server_state.cascade.tallies[fact.id, group] = tally
    while tally.unsure:
        tally.counted.discard(uuid := tally.unsure.pop())
        player = server_state.players.get(uuid)
        is_member = player and group_id(server_state, player, fact.group) == group
        if player and is_member and _status(server_state, player, fact):
            tally.counted.add(uuid)
    return len(tally.counted)


def _status(server_state: ServerState, player: Player, fact: StatusFact) -> bool:
    if isinstance(fact, SolvedFact):
        return is_solved(server_state, player, fact.puzzle_id)
    return fact.puzzle_id in player.sessions or fact.puzzle_id in player.visits
