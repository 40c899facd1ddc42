"""Reading and writing facts for a player."""

from base64 import urlsafe_b64encode
from collections.abc import Iterable
from hashlib import sha256

from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.roster import Roster
from puzzles.rules.engine.server_state import Realm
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


def group_id(realm: Realm, player: Player, group: str) -> str | None:
    """Which group of a kind the player is in, as facts.json names it. None if in none."""
    entry = realm.rulebook.entries.get(group)
    if entry is None or isinstance(entry, PlayerGroup):
        return player.uuid
    if isinstance(entry, GlobalGroup):
        return "global"
    if group in player.groups:
        return player.groups[group] or None
    if isinstance(entry, WorldGroup):
        return player.position.world
    if isinstance(entry, PlaceholderGroup):
        text = Voice(realm, player).plain(entry.placeholder)
        if text.strip() and text != entry.placeholder:
            name = urlsafe_b64encode(text.encode()).decode().rstrip("=")
            return name if len(name) <= _LONGEST_GROUP_ID else sha256(name.encode()).hexdigest()
    return None


def members(realm: Realm, group: str, wanted: str) -> list[Player]:
    """The members of one group who are on this server."""
    if group not in realm.rulebook.group_kinds:
        return [realm.players[wanted]] if wanted in realm.players else []
    return [realm.players[uuid] for uuid in roster(realm, group).members(wanted)]


def roster(realm: Realm, group: str) -> Roster:
    if group not in realm.rosters:
        realm.rosters[group] = Roster()
        for player in realm.players.values():
            realm.rosters[group].place(player.uuid, group_id(realm, player, group))
    return realm.rosters[group]


def is_solved(realm: Realm, player: Player, key: str) -> bool:
    if key in player.solved:
        return True
    if key not in player.completed or key not in realm.rulebook.boards:
        return False
    puzzle = realm.board(player, key).puzzle
    return bool(puzzle.solve_once or puzzle.shares_progress)


def read(realm: Realm, player: Player, key: str) -> int:
    fact = realm.rulebook.get(key, Fact)
    if fact is None:
        reported = player.variables.get(key)
        return reported if isinstance(reported, int) else 0
    group = group_id(realm, player, fact.group)
    if group is None:
        return 0
    if isinstance(fact, StatusFact):
        return sum(_status(realm, each, fact) for each in members(realm, fact.group, group))
    written = realm.ledger.fact(key, group)
    if written and isinstance(fact, StoredFact):
        return fact.reading(written, realm.date, realm.zone)
    return 0


def next_change(realm: Realm, player: Player, key: str) -> int | None:
    """The date at which a fact's reading will change with nobody writing it."""
    fact = realm.rulebook.get(key, StoredFact)
    group = fact and group_id(realm, player, fact.group)
    written = realm.ledger.fact(key, group) if group else None
    date = fact and written and fact.next_change(written, realm.date, realm.zone)
    return date if isinstance(date, int) and date > realm.date else None


def write(realm: Realm, player: Player, key: str, value: int) -> None:
    fact = realm.rulebook.get(key, StoredFact)
    if fact and (group := group_id(realm, player, fact.group)):
        realm.ledger.set_fact(key, group, Written(clamp(value), realm.date))
        realm.cascade.stale_facts[key, group] = realm.cascade.written_facts[key, group] = None


def hold_for(realm: Realm, player: Player, criteria: Iterable[Criterion]) -> bool:
    return all(criterion.holds(read(realm, player, criterion.fact)) for criterion in criteria)


def modify(realm: Realm, player: Player, modifiers: Iterable[Modifier]) -> None:
    # Of several modifiers on one fact, Typewriter applies only the last.
    for key, modifier in {modifier.fact: modifier for modifier in modifiers}.items():
        write(realm, player, key, modifier.applied_to(read(realm, player, key)))


def status_changed(realm: Realm, player: Player, puzzle: str) -> None:
    for fact in realm.rulebook.status_facts.get(puzzle, ()):
        if group := group_id(realm, player, fact.group):
            realm.cascade.stale_facts[fact.id, group] = None


def recount(realm: Realm, player: Player) -> None:
    """A player is entering or leaving groups, whose Solved and Active facts count them."""
    for kind, each in realm.rosters.items():
        each.place(player.uuid, group_id(realm, player, kind) if realm.is_here(player) else None)
    if realm.rulebook.status_facts:
        for key in sorted({*player.sessions, *player.solved, *player.completed}):
            status_changed(realm, player, key)


def on_changed(realm: Realm, key: str, group: str) -> None:
    fact = realm.rulebook.get(key, Fact)
    readers = realm.rulebook.readers.get(key)
    if fact and readers:
        for player in members(realm, fact.group, group):
            if not readers.isdisjoint(player.nearby):
                realm.reconsider(player)


def _status(realm: Realm, player: Player, fact: StatusFact) -> bool:
    if isinstance(fact, SolvedFact):
        return is_solved(realm, player, fact.puzzle_id)
    return fact.puzzle_id in player.sessions or fact.puzzle_id in player.visits
