"""The ways into the rules: an event, the passing of time, a notice or a new rulebook.

Each changes a realm, leaves effects in it, and returns only when all that it set off is done.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop
from typing import TypeVar

from puzzles.rules import events, notices
from puzzles.rules.areas import visits
from puzzles.rules.effects import Effect
from puzzles.rules.engine import (
    audience,
    chains,
    commands,
    facts,
    messenger,
    presence,
    resets,
    sessions,
    sharing,
    triggers,
)
from puzzles.rules.engine.cascade import Cascade
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import Realm, Timer
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.state import Delay, Player
from puzzles.rules.words import play as words
from puzzles.rules.words.events import WordEvent

N = TypeVar("N", bound=notices.Addressed)

#: After a long gap, timers run at their own times for this many steps, and then at its end.
MOST_STEPS_IN_ORDER = 10_000
#: Past this many chunks, a server may report only those that are watched.
MOST_CHUNKS = 10_000


def apply(realm: Realm, event: events.PlayerEvent | events.Survey | WordEvent) -> None:
    """Raises ``BadEventError``, having changed nothing, if the event cannot apply."""
    if isinstance(event, events.Move):
        move(realm, event)
    elif isinstance(event, events.Survey):
        _survey(realm, event)
    elif isinstance(event, events.Join):
        presence.join(realm, event)
    elif isinstance(event, WordEvent):
        words.apply(realm, event)
    elif player := realm.players.get(event.player):
        _apply_for(realm, player, event)
    elif isinstance(event, events.Taken):
        if not event.free:
            messenger.hold(realm, {"type": "give_item", "player": event.player, "item": event.item})
    elif not isinstance(event, events.Quit):
        raise events.BadEventError(f"Player {event.player} has not joined.")
    _settle(realm)


def move(realm: Realm, event: events.Move) -> None:
    """``apply``, for the event that most are."""
    if (player := realm.players.get(event.player)) is None:
        raise events.BadEventError(f"Player {event.player} has not joined.")
    if presence.move(realm, player, event.position):
        _settle(realm)


def advance(realm: Realm, now: int) -> None:
    """Move the clock to ``now``, running each timer on the way at its own time."""
    steps = 0
    while realm.timers and realm.timers[0].due_at <= now:
        timer = heappop(realm.timers)
        steps += 1
        if timer.due_at > realm.now:
            steps += realm.cascade.steps_in_all
            _settle(realm)
            realm.now = timer.due_at if steps <= MOST_STEPS_IN_ORDER else now
        if timer.kind == "delay":
            if delay := realm.delays.get(timer.key):
                triggers.end_delay(realm, delay)
        elif timer.kind == "area":
            visits.wake(realm, timer.key)
        elif player := realm.players.get(timer.key):
            sessions.on_timers(realm, player)
            if player.recheck_at is not None and player.recheck_at <= realm.now:
                realm.reconsider(player)
        _work(realm)
    realm.now = now
    _settle(realm)
    # Ended sessions leave their timers behind.
    if len(realm.timers) > 1000 + 10 * (len(realm.players) + len(realm.delays)):
        _rebuild_timers(realm)


def concerning(realm: Realm, heard: Sequence[N]) -> list[N]:
    """Those of a network's many notices that ``hear`` could act on."""
    addresses = {notice.address for notice in heard}
    here = {None, *(realm.players.keys() & addresses)}
    for kind in realm.rulebook.group_kinds:
        here |= facts.roster(realm, kind).groups & addresses
    return [notice for notice in heard if notice.address in here]


def hear(realm: Realm, notice: notices.Notice) -> None:
    if isinstance(notice, notices.FactChanged | notices.GroupTriggered):
        realm.cascade.hops = notice.hops
    realm.inbox.append(notice)
    _settle(realm)


def return_undelivered(realm: Realm, effect: Effect, *, rejoined: bool) -> None:
    """Hold a reward. Only a player who has just joined again is offered it here at once."""
    messenger.hold(realm, effect)
    if not rejoined:
        # If their quit was lost, as in a restore, it would go back and forth for ever.
        realm.inbox.clear()
    _settle(realm)


def switch(realm: Realm, rulebook: Rulebook) -> None:
    """Play by another rulebook. Sessions on puzzles that it did not change carry on."""
    old = realm.rulebook
    sessions.call_off(
        play
        for play in Play.in_realm(realm)
        if old.fingerprint(play.puzzle.id) != rulebook.fingerprint(play.puzzle.id)
    )
    visits.close_changed(realm, rulebook)
    realm.rulebook, realm.rosters = rulebook, {}
    _send_watch(realm)
    words.set_up(realm, before=old)
    for player in realm.players.values():
        realm.set_own_boards(player, audience.own_boards(realm, player))
        audience.locate(realm, player)
        visits.follow(realm, player, midway=True)
    for player in realm.players.values():
        presence.regroup(realm, player)
        _settle(realm)


def restore(realm: Realm, players: Iterable[Player], delays: Iterable[Delay]) -> None:
    """Take up stored state, under the rulebook that it was stored with, and draw it again."""
    _send_watch(realm)
    words.set_up(realm)
    realm.delays = {delay.id: delay for delay in delays}
    realm.delays_of = Counter(delay.player.uuid for delay in realm.delays.values())
    for player in players:
        realm.players[player.uuid] = player
        realm.set_own_boards(player, audience.own_boards(realm, player))
        nearby = frozenset(key for key in player.nearby if key in realm.rulebook.boards)
        audience.set_nearby(realm, player, nearby)
        _read_sessions(realm, player)
        for play in Play.of_player(realm, player):
            play.draw()
    visits.restore(realm)
    realm.changed_players.clear()
    _rebuild_timers(realm)


def _read_sessions(realm: Realm, player: Player) -> None:
    """Give each stored board its type. One that an upgrade has outdated starts afresh."""
    for key, session in list(player.sessions.items()):
        try:
            codec = sharing.codec(realm.board(player, key).state_type)
            session.state = codec.validate_python(session.state)
        except (KeyError, ValueError):
            del player.sessions[key]
            realm.warnings.add(f"A stored session of {key} could not be read, and starts afresh.")
            realm.reconsider(player)


def suspend(realm: Realm) -> None:
    """End every session, with no trigger. Players keep their solves, should the server return."""
    sessions.call_off(Play.in_realm(realm))
    visits.suspend(realm)
    for player in realm.players.values():
        audience.set_nearby(realm, player, frozenset())
    realm.cascade = Cascade()


def vacate(realm: Realm) -> None:
    """The server has restarted, so everyone has left it."""
    suspend(realm)
    visits.tidy(realm)
    for player in list(realm.players.values()):
        presence.leave(realm, player)
    _settle(realm)


def _apply_for(realm: Realm, player: Player, event: events.PlayerEvent) -> None:
    match event:
        case events.Click() | events.Place() | events.Drop() | events.Pickup():
            sessions.on_input(realm, player, event)
            if player.visits and isinstance(event, events.Click):
                visits.click(realm, player, event)
        case events.Mode():
            visits.set_mode(realm, player, event.mode)
        case events.Taken():
            sessions.on_taken(realm, player, event)
        case events.Command():
            commands.run(realm, player, event)
        case events.Death():
            presence.die(realm, player)
        case events.Respawn():
            presence.respawn(realm, player, event.position)
        case events.Quit():
            presence.leave(realm, player)
        case events.Values():
            presence.set_values(realm, player, event)
        case events.Admit():
            _admit(realm, player, event)
        case events.Trigger():
            if event.entry not in realm.rulebook.entries:
                raise events.BadEventError(f"No entry {event.entry} runs on this server.")
            realm.fire(player, event.entry)


def _admit(realm: Realm, player: Player, event: events.Admit) -> None:
    if event.puzzle not in realm.rulebook.boards:
        raise events.BadEventError(f"No puzzle {event.puzzle} runs on this server.")
    if event.admitted:
        chains.admit(realm, player, event.puzzle)
    else:
        player.admitted.discard(event.puzzle)
        presence.regroup(realm, player)


def _survey(realm: Realm, survey: events.Survey) -> None:
    chunk, known = survey.low.chunk, realm.terrain.columns
    if len(known) >= MOST_CHUNKS and chunk not in known and chunk not in realm.rulebook.chunks:
        raise events.BadEventError(f"This chunk is not watched, and {MOST_CHUNKS} are known.")
    box = realm.terrain.record(survey)
    for key in realm.rulebook.watchers.get(box.low.chunk, ()):
        for play in Play.at_puzzle(realm, key):
            sessions.look_around(play)
    visits.look_around(realm, box)


def _on_notice(realm: Realm, notice: notices.Notice) -> None:
    match notice:
        case notices.FactChanged():
            facts.on_changed(realm, notice.fact, notice.group)
        case notices.GroupMoved():
            sharing.on_moved(realm, notice)
        case notices.GroupSolved():
            presence.on_group_solved(realm, notice)
        case notices.GroupTriggered():
            triggers.run_for_group(realm, notice.entry, notice.group)
        case notices.Reset():
            resets.on_reset(realm, notice)
        case notices.PlayerChanged():
            if player := realm.players.get(notice.player):
                presence.catch_up(realm, player)
        case notices.LifespansDue():
            for player in filter(None, map(realm.players.get, notice.players)):
                for play in Play.of_player(realm, player):
                    sessions.expire_if_due(play)


def _work(realm: Realm) -> None:
    cascade = realm.cascade
    while realm.inbox or realm.agenda or cascade.stale_facts:
        if realm.inbox:
            _on_notice(realm, realm.inbox.popleft())
        elif realm.agenda:
            player, entry = realm.agenda.popleft()
            if entry is None:
                cascade.unchecked.discard(player.uuid)
                if realm.is_here(player):
                    audience.reconsider(realm, player)
            else:
                triggers.run(realm, player, entry)
        else:
            # Last, so that a fact written many times over is looked at once.
            stale, cascade.stale_facts = cascade.stale_facts, {}
            for fact, group in stale:
                facts.on_changed(realm, fact, group)


def _settle(realm: Realm) -> None:
    if not (realm.inbox or realm.agenda or realm.cascade.begun):
        return
    _work(realm)
    cascade = realm.cascade
    if not (cascade.begun or cascade.hops):
        return
    realm.cascade = Cascade()
    for notice in cascade.notices():
        realm.ledger.announce(notice)
    if cascade.looping:
        realm.warnings.add("A loop of triggers was cut short.")
        # Or the loop would begin again when they end, and spread again through a group.
        for delay in filter(None, map(realm.delays.get, cascade.delays)):
            if delay.player.uuid in cascade.looping or cascade.group_triggers:
                triggers.drop_delay(realm, delay)


def _send_watch(realm: Realm) -> None:
    if not realm.features.isdisjoint(("world", "values")):
        realm.effects.append(realm.rulebook.watch)


def _rebuild_timers(realm: Realm) -> None:
    realm.timers = [Timer(delay.due_at, "delay", delay.id) for delay in realm.delays.values()]
    for player in realm.players.values():
        realm.timers += (Timer(due_at, "player", player.uuid) for due_at in player.timers)
    realm.timers += visits.timers(realm)
    heapify(realm.timers)
