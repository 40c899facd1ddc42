"""What becomes of a server's play when the server, or some of its batches, goes missing."""

from collections.abc import Container
from dataclasses import replace
from operator import attrgetter

from msgspec import structs

from puzzles.rules.areas import visits
from puzzles.rules.engine import audience, dispatch, presence, sessions, triggers
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.origin import Origin
from puzzles.rules.state import Run


def report_lapse(server_state: ServerState) -> None:
    """Count every run as abandoned. The play itself is kept, for batches that may yet come."""
    for player in server_state.players.values():
        for session in player.sessions.values():
            if not session.dormant:
                _report_abandoned(server_state, session.run, session.started_at)
                session.dormant = True
                server_state.touch(player)
        for visit in player.visits.values():
            if visit.run:
                _report_abandoned(server_state, visit.run, visit.started_at)


def _report_abandoned(server_state: ServerState, run: Run, started_at: int) -> None:
    time_ms = max(1, server_state.now - started_at)
    server_state.store.record(structs.replace(run, ending="abandoned", time_ms=time_ms))


def resume(server_state: ServerState) -> None:
    """Go on after a lapse. A run that has ended changes no more, so each gets a successor."""
    for player in server_state.players.values():
        for session in player.sessions.values():
            old, session.lapsed_run = session.run, session.run.id
            session.run = Run(server_state.new_id(), old.entry, old.player, old.start_date)
        for visit in player.visits.values():
            if visit.run:
                visit.run.id = server_state.new_id()
        server_state.touch(player)


def unseat(server_state: ServerState) -> None:
    """Nobody may be where the hub last saw them, so none holds an area or a plate any longer."""
    cooperative = server_state.rulebook.cooperative
    sessions.call_off(play for play in Play.on_server(server_state) if play.board.cooperative)
    for player in server_state.players.values():
        audience.set_nearby(server_state, player, player.nearby - cooperative)
    visits.suspend(server_state)
    visits.tidy(server_state)
    dispatch.settle(server_state)


def send_away(server_state: ServerState, *, but: Container[str]) -> None:
    for player in list(server_state.players.values()):
        if player.uuid not in but:
            presence.leave(server_state, player)
    dispatch.settle(server_state)


def doubt_delays(server_state: ServerState, *, but: Container[str] = ()) -> None:
    """They may have paid before a restore, so their rewards are to be withheld."""
    for delay in server_state.delays.values():
        if delay.player.uuid not in but:
            delay.origin = replace(delay.origin or Origin(), in_doubt=True)
            server_state.changed_delays.add(delay.id)


def finish_delays(server_state: ServerState) -> None:
    """End them now, since the server will not be back. A loop ends with its round."""
    triggers.keep_release(server_state)
    while server_state.delays:
        delay = min(server_state.delays.values(), key=attrgetter("due_at"))
        if delay.origin:
            server_state.now = max(server_state.now, delay.due_at)
            triggers.end_delay(server_state, delay)
            dispatch.settle(server_state)
        else:
            triggers.drop_delay(server_state, delay)
