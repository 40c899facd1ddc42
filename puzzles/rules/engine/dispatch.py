"""The ways into the rules: an event, the passing of time, a notice or a new rulebook.

Each changes a server state, leaves effects in it, and returns when all that it set off is done.
"""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from heapq import heapify, heappop
from math import inf
from typing import TypeVar

from puzzles.rules import events, notices
from puzzles.rules.areas import guards, visits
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
from puzzles.rules.engine.server_state import ServerState, Timer
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.state import Delay, Player
from puzzles.rules.words import play as words
from puzzles.rules.words.events import WordEvent

N = TypeVar("N", bound=notices.Addressed)

#: After a long gap, timers run at their own times for this many steps, and then at its end.
MOST_STEPS_IN_ORDER = 10_000
#: Past this many chunks, a server may report only those that are watched.
MOST_CHUNKS = 10_000
#: The work of an event that reads stored rows, such as a join.
_READING = 20


def apply(server_state: ServerState, event: events.PlayerEvent | events.Survey | WordEvent) -> None:
    """Raises ``BadEventError``, having changed nothing, if the event cannot apply."""
    if isinstance(event, events.Move):
        move(server_state, event)
    elif isinstance(event, events.Survey):
        _survey(server_state, event)
    elif isinstance(event, events.Join):
        presence.join(server_state, event)
        server_state.work += _READING
    elif isinstance(event, WordEvent):
        words.apply(server_state, event)
        server_state.work += _READING
    elif player := server_state.players.get(event.player):
        _apply_for(server_state, player, event)
    elif isinstance(event, events.Taken):
        if not event.free:
            messenger.hold(
                server_state, {"type": "give_item", "player": event.player, "item": event.item}
            )
    elif not isinstance(event, events.Quit):
        raise events.BadEventError(f"Player {event.player} has not joined.")
    settle(server_state)


def move(server_state: ServerState, event: events.Move) -> bool:
    """``apply``, for the event that most are. False if it changed nothing but a position."""
    if (player := server_state.players.get(event.player)) is None:
        raise events.BadEventError(f"Player {event.player} has not joined.")
    if not presence.move(server_state, player, event.position):
        return False
    settle(server_state)
    return True


def advance(
    server_state: ServerState,
    now: int,
    skipped: Container[Timer] = (),
    most_work: float = inf,
    jump_at: float = inf,
) -> bool:
    """Move the clock to ``now``, running each timer on the way at its own time.

    The time after ``jump_at`` was never played, so its timers run at its end, and a loop runs once.
    False if it stopped after the timer that reached ``most_work``. Another call goes on from there.
    """
    steps, server_state.steps_in_gap = server_state.steps_in_gap, 0
    while server_state.timers and server_state.timers[0].due_at <= now:
        timer = heappop(server_state.timers)
        if timer in skipped:
            continue
        steps += 1
        if timer.due_at > server_state.now:
            steps += server_state.cascade.steps_in_all
            settle(server_state)
            in_order = steps <= MOST_STEPS_IN_ORDER and timer.due_at <= jump_at
            server_state.now = timer.due_at if in_order else now
        server_state.last_timer = timer
        if timer.kind == "delay":
            if delay := server_state.delays.get(timer.key):
                triggers.end_delay(server_state, delay)
        elif timer.kind == "area":
            visits.wake(server_state, timer.key)
        elif player := server_state.players.get(timer.key):
            sessions.on_timers(server_state, player)
            if player.recheck_at is not None and player.recheck_at <= server_state.now:
                server_state.reconsider(player)
        _work(server_state)
        server_state.work += 1
        if server_state.work_done >= most_work:
            server_state.steps_in_gap = steps + server_state.cascade.steps_in_all
            settle(server_state)
            return False
    server_state.now = now
    settle(server_state)
    # Ended sessions leave their timers behind.
    if len(server_state.timers) > 1000 + 10 * (
        len(server_state.players) + len(server_state.delays)
    ):
        _rebuild_timers(server_state)
    return True


def concerning(server_state: ServerState, heard: Sequence[N]) -> list[N]:
    """Those of a network's many notices that ``hear`` could act on."""
    addresses = {notice.address for notice in heard}
    here = {None, *(server_state.players.keys() & addresses)}
    for kind in server_state.rulebook.group_kinds:
        here |= facts.roster(server_state, kind).groups & addresses
    return [notice for notice in heard if notice.address in here]


def hear(server_state: ServerState, notice: notices.Notice) -> None:
    if isinstance(notice, notices.FactChanged | notices.GroupTriggered):
        server_state.cascade.hops = notice.hops
    server_state.inbox.append(notice)
    settle(server_state)


def return_undelivered(server_state: ServerState, effect: Effect, *, rejoined: bool) -> None:
    """Hold a reward. Only a player who has just joined again is offered it here at once."""
    messenger.hold(server_state, effect)
    if not rejoined:
        # If their quit was lost, as in a restore, it would go back and forth for ever.
        server_state.inbox.clear()
    settle(server_state)


def switch(server_state: ServerState, rulebook: Rulebook, release: int | None = None) -> None:
    """Play by another rulebook. Sessions on puzzles that it did not change carry on."""
    old = server_state.rulebook
    triggers.keep_release(server_state)
    server_state.release = server_state.release + 1 if release is None else release
    sessions.call_off(
        play
        for play in Play.on_server(server_state)
        if old.fingerprint(play.puzzle.id) != rulebook.fingerprint(play.puzzle.id)
    )
    visits.close_changed(server_state, rulebook)
    server_state.rulebook, server_state.rosters = rulebook, {}
    _send_watch(server_state)
    words.set_up(server_state, before=old)
    for player in server_state.players.values():
        server_state.set_own_boards(player, audience.own_boards(server_state, player))
        audience.locate(server_state, player)
        guards.locate(server_state, player)
        visits.follow(server_state, player)
    for player in server_state.players.values():
        presence.regroup(server_state, player)
        settle(server_state)


def restore(server_state: ServerState, players: Iterable[Player], delays: Iterable[Delay]) -> None:
    """Take up stored state, under the rulebook that it was stored with, and draw it again."""
    _send_watch(server_state)
    words.set_up(server_state)
    server_state.delays = {delay.id: delay for delay in delays}
    server_state.delays_of = Counter(delay.player.uuid for delay in server_state.delays.values())
    for player in players:
        server_state.players[player.uuid] = player
        server_state.set_own_boards(player, audience.own_boards(server_state, player))
        nearby = frozenset(key for key in player.nearby if key in server_state.rulebook.boards)
        audience.set_nearby(server_state, player, nearby)
        _read_sessions(server_state, player)
        for play in Play.of_player(server_state, player):
            play.draw()
            if play.session.station is not None:
                server_state.stations[play.puzzle.id][play.session.station] += 1
    visits.restore(server_state)
    server_state.changed_players.clear()
    _rebuild_timers(server_state)


def _read_sessions(server_state: ServerState, player: Player) -> None:
    """Give each stored board its type. One that an upgrade has outdated starts afresh."""
    for key, session in list(player.sessions.items()):
        try:
            codec = sharing.codec(server_state.board(player, key).state_type)
            session.state = codec.validate_python(session.state)
        except (KeyError, ValueError):
            del player.sessions[key]
            server_state.warnings.add(
                f"A stored session of {key} could not be read, and starts afresh."
            )
            server_state.reconsider(player)


def vacate(server_state: ServerState) -> None:
    """The server has restarted or gone, so everyone has left it. No trigger comes of that."""
    sessions.call_off(Play.on_server(server_state))
    visits.suspend(server_state)
    for player in server_state.players.values():
        audience.set_nearby(server_state, player, frozenset())
    server_state.cascade = Cascade()
    visits.tidy(server_state)
    for player in list(server_state.players.values()):
        presence.leave(server_state, player)
    settle(server_state)


def _apply_for(server_state: ServerState, player: Player, event: events.PlayerEvent) -> None:
    match event:
        case events.Click() | events.Place() | events.Drop() | events.Pickup():
            sessions.on_input(server_state, player, event)
            if player.visits and isinstance(event, events.Click):
                visits.click(server_state, player, event)
        case events.Mode():
            visits.set_mode(server_state, player, event.mode)
        case events.Taken():
            sessions.on_taken(server_state, player, event)
        case events.Command():
            commands.run(server_state, player, event)
            server_state.work += _READING
        case events.Death():
            presence.die(server_state, player)
        case events.Respawn():
            presence.respawn(server_state, player, event.position)
        case events.Quit():
            presence.leave(server_state, player)
        case events.Values():
            presence.set_values(server_state, player, event)
        case events.Admit():
            _admit(server_state, player, event)
        case events.Trigger():
            if event.entry not in server_state.rulebook.entries:
                raise events.BadEventError(f"No entry {event.entry} runs on this server.")
            server_state.fire(player, event.entry)


def _admit(server_state: ServerState, player: Player, event: events.Admit) -> None:
    if event.puzzle not in server_state.rulebook.boards:
        raise events.BadEventError(f"No puzzle {event.puzzle} runs on this server.")
    if event.admitted:
        chains.admit(server_state, player, event.puzzle)
    else:
        player.admitted.discard(event.puzzle)
        presence.regroup(server_state, player)


def _survey(server_state: ServerState, survey: events.Survey) -> None:
    chunk, known = survey.low.chunk, server_state.terrain.columns
    if (
        len(known) >= MOST_CHUNKS
        and chunk not in known
        and chunk not in server_state.rulebook.chunks
    ):
        raise events.BadEventError(f"This chunk is not watched, and {MOST_CHUNKS} are known.")
    box = server_state.terrain.record(survey)
    server_state.work += len(survey.blocks)
    for key in server_state.rulebook.watchers.get(box.low.chunk, ()):
        for play in Play.at_puzzle(server_state, key):
            sessions.look_around(play)
    visits.look_around(server_state, box)


def _on_notice(server_state: ServerState, notice: notices.Notice) -> None:
    match notice:
        case notices.FactChanged():
            facts.on_changed(server_state, notice.fact, notice.group)
        case notices.GroupMoved():
            sharing.on_moved(server_state, notice)
        case notices.GroupSolved():
            presence.on_group_solved(server_state, notice)
        case notices.GroupTriggered():
            with server_state.under(notice.origin):
                triggers.run_for_group(server_state, notice.entry, notice.group)
        case notices.Reset():
            resets.on_reset(server_state, notice)
        case notices.PlayerChanged():
            if player := server_state.players.get(notice.player):
                presence.catch_up(server_state, player)
        case notices.LifespansDue():
            for player in filter(None, map(server_state.players.get, notice.players)):
                for play in Play.of_player(server_state, player):
                    sessions.expire_if_due(play)


def _work(server_state: ServerState) -> None:
    cascade = server_state.cascade
    while server_state.inbox or server_state.agenda or cascade.stale_facts:
        server_state.work += 1
        if server_state.inbox:
            _on_notice(server_state, server_state.inbox.popleft())
        elif server_state.agenda:
            player, entry, origin = server_state.agenda.popleft()
            if entry is None:
                cascade.unchecked.discard(player.uuid)
                if server_state.is_here(player):
                    audience.reconsider(server_state, player)
            elif origin:
                triggers.run_under(server_state, player, entry, origin)
            else:
                triggers.run(server_state, player, entry)
        else:
            # Last, so that a fact written many times over is looked at once.
            stale, cascade.stale_facts = cascade.stale_facts, {}
            for fact, group in stale:
                facts.on_changed(server_state, fact, group)


def settle(server_state: ServerState) -> None:
    """Do all that has been set off."""
    if not (server_state.inbox or server_state.agenda or server_state.cascade.begun):
        return
    _work(server_state)
    cascade = server_state.cascade
    if not (cascade.begun or cascade.hops):
        return
    server_state.cascade = Cascade()
    for notice in cascade.notices():
        server_state.store.announce(notice)
    if cascade.looping:
        server_state.warnings.add("A loop of triggers was cut short.")
        # Or the loop would begin again when they end, and spread again through a group.
        for delay in filter(None, map(server_state.delays.get, cascade.delays)):
            if delay.player.uuid in cascade.looping or cascade.group_triggers:
                triggers.drop_delay(server_state, delay)


def _send_watch(server_state: ServerState) -> None:
    if not server_state.features.isdisjoint(("world", "values")):
        server_state.effects.append(server_state.rulebook.watch)


def _rebuild_timers(server_state: ServerState) -> None:
    server_state.timers = [
        Timer(delay.due_at, "delay", delay.id) for delay in server_state.delays.values()
    ]
    for player in server_state.players.values():
        server_state.timers += (Timer(due_at, "player", player.uuid) for due_at in player.timers)
    server_state.timers += visits.timers(server_state)
    heapify(server_state.timers)
