"""The ways into the rules: an event, the passing of time, a notice or a new rulebook.

Each changes a realm, leaves effects in it, and returns only when all that it set off is done.
"""

from collections import Counter
from collections.abc import Iterable
from heapq import heapify, heappop

from puzzles.rules import events, notices
from puzzles.rules.effects import Effect
from puzzles.rules.lifecycle import (
    audience,
    chains,
    commands,
    facts,
    presence,
    sessions,
    sharing,
    triggers,
    voice,
)
from puzzles.rules.lifecycle.play import Play
from puzzles.rules.realm import Realm, Timer
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.state import Delay, Player

#: After a long gap, this many timers run at their own times; the rest run at the gap's end.
MOST_TIMERS_IN_ORDER = 10_000


def apply(realm: Realm, event: events.PlayerEvent | events.Survey) -> None:
    """Raises ``BadEventError``, having changed nothing, if the event cannot apply."""
    if isinstance(event, events.Survey):
        _survey(realm, event)
    elif isinstance(event, events.Join):
        presence.join(realm, event)
    elif player := realm.players.get(event.player):
        _apply_for(realm, player, event)
    elif isinstance(event, events.Taken):
        if not event.free:
            voice.hold(realm, {"type": "give_item", "player": event.player, "item": event.item})
    elif not isinstance(event, events.Quit):
        raise events.BadEventError(f"Player {event.player} has not joined.")
    _settle(realm)


def advance(realm: Realm, now: int) -> None:
    """Move the clock to ``now``, running each timer on the way at its own time."""
    ran = 0
    while realm.timers and realm.timers[0].due_at <= now:
        timer = heappop(realm.timers)
        ran += 1
        realm.now = timer.due_at if ran <= MOST_TIMERS_IN_ORDER else now
        if timer.kind == "delay":
            if delay := realm.delays.get(timer.key):
                triggers.end_delay(realm, delay)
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


def hear(realm: Realm, notice: notices.Notice) -> None:
    realm.inbox.append(notice)
    _settle(realm)


def return_undelivered(realm: Realm, effect: Effect) -> None:
    voice.hold(realm, effect)
    _settle(realm)


def switch(realm: Realm, rulebook: Rulebook) -> None:
    """Play by another rulebook. Sessions on puzzles that it did not change carry on."""
    old = realm.rulebook
    for player in realm.players.values():
        for play in Play.of_player(realm, player):
            if old.fingerprint(play.puzzle.id) != rulebook.fingerprint(play.puzzle.id):
                sessions.end(play)
    realm.rulebook = rulebook
    _send_watch(realm)
    for player in realm.players.values():
        realm.set_own_boards(player, audience.own_boards(realm, player))
        audience.locate(realm, player)
    for player in realm.players.values():
        presence.regroup(realm, player)
        _settle(realm)


def restore(realm: Realm, players: Iterable[Player], delays: Iterable[Delay]) -> None:
    """Take up stored state, under the rulebook that it was stored with, and draw it again."""
    _send_watch(realm)
    realm.delays = {delay.id: delay for delay in delays}
    realm.delays_of = Counter(delay.player.uuid for delay in realm.delays.values())
    for player in players:
        realm.players[player.uuid] = player
        realm.set_own_boards(player, audience.own_boards(realm, player))
        audience.set_nearby(realm, player, player.nearby)
        for play in Play.of_player(realm, player):
            play.session.state = sharing.codec(play.board.state_type).validate_python(
                play.session.state
            )
            play.draw()
    realm.changed_players.clear()
    _rebuild_timers(realm)


def suspend(realm: Realm) -> None:
    """End every session, with no trigger. Players keep their solves, should the server return."""
    for player in realm.players.values():
        for session in player.sessions.values():
            session.station = None
    for player in realm.players.values():
        sessions.end_all(realm, player)
        audience.set_nearby(realm, player, frozenset())
    realm.agenda.clear()
    realm.inbox.clear()


def vacate(realm: Realm) -> None:
    """The server has restarted, so everyone has left it."""
    suspend(realm)
    for player in list(realm.players.values()):
        presence.leave(realm, player)
    _settle(realm)


def _apply_for(realm: Realm, player: Player, event: events.PlayerEvent) -> None:
    match event:
        case events.Move():
            presence.move(realm, player, event.position)
        case events.Click() | events.Place() | events.Drop() | events.Pickup():
            sessions.on_input(realm, player, event)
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
    box = realm.terrain.record(survey)
    for key in realm.rulebook.watchers.get(box.low.chunk, ()):
        for play in Play.at_puzzle(realm, key):
            sessions.look_around(play)


def _on_notice(realm: Realm, notice: notices.Notice) -> None:
    match notice:
        case notices.FactChanged():
            facts.on_changed(realm, notice)
        case notices.GroupMoved():
            sharing.on_moved(realm, notice)
        case notices.GroupSolved():
            presence.on_group_solved(realm, notice)
        case notices.GroupTriggered():
            triggers.on_group_triggered(realm, notice)
        case notices.Reset():
            presence.on_reset(realm, notice)
        case notices.PlayerChanged():
            if player := realm.players.get(notice.player):
                presence.catch_up(realm, player)
        case notices.LifespansDue():
            for player in filter(None, map(realm.players.get, notice.players)):
                for play in Play.of_player(realm, player):
                    sessions.expire_if_due(play)


def _work(realm: Realm) -> None:
    while realm.inbox or realm.agenda:
        if realm.inbox:
            _on_notice(realm, realm.inbox.popleft())
            continue
        player, entry = realm.agenda.popleft()
        if entry is not None:
            triggers.run(realm, player, entry)
        elif realm.is_here(player):
            audience.reconsider(realm, player)


def _settle(realm: Realm) -> None:
    if realm.steps_in_all or realm.inbox:
        _work(realm)
        realm.steps.clear()
        realm.passed_on.clear()
        realm.steps_in_all = realm.hops = 0


def _send_watch(realm: Realm) -> None:
    if not realm.features.isdisjoint(("world", "values")):
        realm.effects.append(realm.rulebook.watch)


def _rebuild_timers(realm: Realm) -> None:
    realm.timers = [Timer(delay.due_at, "delay", delay.id) for delay in realm.delays.values()]
    for player in realm.players.values():
        realm.timers += (Timer(due_at, "player", player.uuid) for due_at in player.timers)
    heapify(realm.timers)
