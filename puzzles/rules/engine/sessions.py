"""A session from its start to its end: inputs, mistakes, timers and the solve."""

from collections.abc import Iterable
from math import ceil
from typing import Any

from puzzles.rules.areas import player_data
from puzzles.rules.boards.board import Reaction, Verdict
from puzzles.rules.engine import chains, facts, sharing
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.events import Click, Input, Place, Taken
from puzzles.rules.notices import GroupSolved, PlayerChanged
from puzzles.rules.origin import Origin
from puzzles.rules.space import STEPS, Block
from puzzles.rules.state import Ending, Player, Run, Session

_WRONG = Verdict.SLIP, Verdict.MISTAKE
_HINTED = Verdict.STEP, Verdict.MISTAKE
#: How long into a session the chunks around its board may still be reported.
_LOADING_MS = 2000


def start(server_state: ServerState, player: Player, key: str) -> None:
    session = Session(
        Run(server_state.new_id(), key, player.uuid, server_state.date), None, server_state.now
    )
    player.sessions[key] = session
    player.visited.add(key)
    play = Play(server_state, player, session)
    session.state = play.board.start(play)
    session.group = sharing.group_of(server_state, player, play.puzzle)
    takes_station = play.stand_on(play.board.station(player.position.block))
    if play.puzzle.lifespan > 0:
        session.lifespan_at = server_state.now + play.puzzle.lifespan * 1000
    _start_try(play)
    sharing.arrive(play)
    play.draw()
    _record(play)
    facts.status_changed(server_state, player, key)
    server_state.fire(player, play.puzzle.on_start)
    if takes_station:
        _stations_changed(server_state, key)
    else:
        look_around(play)


def end(play: Play, ending: Ending = "abandoned", attempts: int = 0) -> None:
    server_state, key = play.server_state, play.puzzle.id
    run = play.session.run
    run.ending, run.time_ms = ending, max(0, server_state.now - play.session.started_at)
    if ending == "solved":
        run.time_ms += play.session.head_start
    del play.player.sessions[key]
    play.erase()
    if not (play.session.dormant and ending == "abandoned"):
        _record(play, attempts)
    facts.status_changed(server_state, play.player, key)
    if play.stand_on(None):
        _stations_changed(server_state, key)


def end_all(server_state: ServerState, player: Player) -> None:
    for play in Play.of_player(server_state, player):
        end(play)


def end_lapsed(server_state: ServerState, player: Player) -> None:
    """End the sessions that no saved batch has gone on with since their server lapsed."""
    for play in Play.of_player(server_state, player):
        if play.session.dormant and not expire_if_due(play):
            end(play)


def call_off(plays: Iterable[Play]) -> None:
    """End several sessions at once, so that nobody's hold breaks because another's has ended."""
    ending = list(plays)
    for play in ending:
        play.stand_on(None)
    for play in ending:
        end(play)


def on_input(server_state: ServerState, player: Player, event: Input) -> None:
    all_erased: list[Block] = []
    plays = []
    for play in Play.of_player(server_state, player):
        if expire_if_due(play):
            continue
        plays.append(play)
        sharing.pull(play)
        board, state = play.board, play.session.state
        erased = _erased_by(play, event)
        if board.wants(state, event) and _may_act(play, quietly=not erased):
            play.session.dormant = False
            server_state.touch(player)
            if play.session.timeout_at is None:
                _start_try(play)
            _conclude(play, board.on_input(state, event, play))
        all_erased += erased
    for play in plays if all_erased else ():
        if play.puzzle.id in player.sessions:
            play.draw_again(all_erased)


def on_taken(server_state: ServerState, player: Player, event: Taken) -> None:
    """Give the step for an item that the server has taken, or else the item back."""
    run, _, token = event.ticket.partition("/")
    for play in Play.of_player(server_state, player):
        is_theirs = run in (play.session.run.id, play.session.lapsed_run)
        if not is_theirs or not token.isdecimal() or expire_if_due(play):
            continue
        sharing.pull(play)
        if _may_act(play, quietly=True):
            reaction = play.board.on_taken(play.session.state, int(token), event.item, play)
            if reaction:
                _conclude(play, reaction)
                return
    if not event.free:
        PlayerMessenger(server_state, player).emit(
            {"type": "give_item", "player": player.uuid, "item": event.item}
        )


def on_moved(server_state: ServerState, player: Player) -> None:
    for key in sorted(server_state.rulebook.cooperative.intersection(player.sessions)):
        station = server_state.board(player, key).station(player.position.block)
        if (session := player.sessions.get(key)) and session.station != station:
            server_state.touch(player)
            session.dormant = False
            if Play(server_state, player, session).stand_on(station):
                _stations_changed(server_state, key)


def on_timers(server_state: ServerState, player: Player) -> None:
    for play in Play.of_player(server_state, player):
        session = play.session
        waking = session.wake_at is not None and session.wake_at <= server_state.now
        timed_out = session.timeout_at is not None and session.timeout_at <= server_state.now
        if not (waking or timed_out) or expire_if_due(play):
            continue
        sharing.pull(play)
        if timed_out:
            _time_out(play)
        else:
            play.wake_in(None)
            if not play.locked:
                _conclude(play, play.board.on_wake(session.state, play), personal=True)


def look_around(play: Play) -> None:
    play.server_state.work += 1
    if not play.locked:
        _conclude(play, play.board.on_surroundings(play.session.state, play), personal=True)


def expire_if_due(play: Play) -> bool:
    due_at = play.session.lifespan_at
    if due_at is None or due_at > play.server_state.now:
        return False
    if play.puzzle.id in play.player.nearby:
        play.player.spent.add(play.puzzle.id)
    end(play, "expired")
    play.server_state.fire(play.player, play.puzzle.on_lifespan_expire)
    chains.fail(play.server_state, play.player, play.puzzle.id)
    return True


def share_in_solve(server_state: ServerState, player: Player, puzzle: Puzzle, group: str) -> None:
    """Give a member their group's completion, unless they have had this puzzle's before."""
    if session := player.sessions.get(puzzle.id):
        end(Play(server_state, player, session), "carried")
    if not facts.is_solved(server_state, player, puzzle.id) and _complete(
        server_state, player, puzzle, group
    ):
        in_doubt = server_state.store.is_in_doubt(puzzle.id, group)
        with server_state.under(Origin(in_doubt=True) if in_doubt else None):
            _celebrate(server_state, player, puzzle)


def _may_act(play: Play, *, quietly: bool) -> bool:
    locked, cooldown = play.locked, play.cooldown_left
    if locked and not quietly:
        play.reply("play.max_attempts")
    elif cooldown and not quietly:
        wait = play.server_state.rulebook.snippets["play.cooldown_wait"]
        play.say(wait, seconds=ceil(cooldown / 1000))
    return not (locked or cooldown)


def _erased_by(play: Play, event: Input) -> tuple[Block, ...]:
    """The blocks that the server resends when it cancels an input, erasing what was drawn there."""
    state = play.session.state
    if isinstance(event, Click) and event.block in play.board.clickable(state):
        return (event.block, event.block.beside(event.face)) if event.face else (event.block,)
    if isinstance(event, Place) and event.block in play.board.placeable(state):
        return (event.block, *map(event.block.beside, STEPS))
    return ()


def _conclude(play: Play, reaction: Reaction[Any] | None, *, personal: bool = False) -> None:
    """Apply a board's answer. A ``personal`` one, such as a playback, is not the group's move."""
    if reaction is None:
        return
    session, verdict, puzzle = play.session, reaction.verdict, play.puzzle
    steps_done, steps = play.board.progress(session.state), play.board.progress(reaction.state)
    session.state = reaction.state
    session.run.progress = max(session.run.progress, steps)
    if verdict is Verdict.SOLVED:
        if personal and not (session.moved or play.board.cooperative):
            _solve_unplayed(play, reaction.attempts)
        else:
            _solve(play, reaction.attempts)
        return
    wrong = verdict in _WRONG
    if wrong:
        session.mistakes += 1
        session.run.mistakes += 1
        session.run.failed_steps[steps_done] = session.run.failed_steps.get(steps_done, 0) + 1
    play.draw()
    if verdict is not Verdict.NONE:
        _record(play, reaction.attempts)
    play.server_state.touch(play.player)
    if wrong and play.locked:
        play.reply("play.max_attempts")
    elif puzzle.show_hints:
        total = puzzle.reward
        if verdict in _HINTED or min(steps, total) > steps_done:
            play.tell(puzzle.hint_message, progress=min(steps, total), total=total)
    if verdict is Verdict.MISTAKE or (wrong and play.locked):
        _fail(play, play.puzzle.on_fail)
    if not personal:
        session.moved = True
        sharing.push(play, mistakes=int(wrong))


def _fail(play: Play, trigger: str) -> None:
    play.session.cooldown_until = (
        play.server_state.now + max(0, play.puzzle.cooldown_on_fail) * 1000
    )
    play.server_state.fire(play.player, trigger)
    chains.fail(play.server_state, play.player, play.puzzle.id)


def _start_try(play: Play) -> None:
    if play.puzzle.time_limit > 0:
        play.session.timeout_at = play.after(play.puzzle.time_limit * 1000)
        play.server_state.touch(play.player)


def _time_out(play: Play) -> None:
    session = play.session
    session.timeout_at = session.wake_at = None
    session.run.timeouts += 1
    _fail(play, play.puzzle.on_timeout)
    session.state = play.board.restart(session.state, play)
    play.draw()
    _record(play)
    sharing.push(play)
    look_around(play)


def _solve_unplayed(play: Play, attempts: int) -> None:
    """The world has solved the board. If it was so from the start, that is paid only once."""
    server_state, player, key = play.server_state, play.player, play.puzzle.id
    lasts = sharing.lasts(server_state, play.puzzle)
    first = lasts or player_data.earn(server_state, player.uuid, "unplayed", key)
    if server_state.now - play.session.started_at > _LOADING_MS:
        _solve(play, attempts)
    elif first:
        # A time of 0 is none.
        play.session.started_at = server_state.now
        _solve(play, attempts)
    else:
        player.solved.add(key)
        end(play)
        chains.pass_over(server_state, player, key)


def _solve(play: Play, attempts: int) -> None:
    server_state, puzzle = play.server_state, play.puzzle
    team = list(Play.at_puzzle(server_state, puzzle.id)) if play.board.cooperative else [play]
    for each in team:
        # Nobody's hold breaks because the others have finished.
        each.stand_on(None)
    for each in team:
        player, group = each.player, each.session.group
        if play.board.cooperative and (wake_at := each.session.wake_at):
            # They came after the hold began.
            each.session.head_start = max(0, wake_at - server_state.now)
        if group and not server_state.store.solve_for_group(puzzle.id, group):
            share_in_solve(server_state, player, puzzle, group)
            continue
        if group:
            server_state.announce(GroupSolved(puzzle.id, group))
        earned = _complete(server_state, player, puzzle, group)
        end(each, "solved" if earned or group else "abandoned", attempts)
        if earned or group:
            raised = facts.read(server_state, player, puzzle.fact) + puzzle.reward
            facts.write(server_state, player, puzzle.fact, raised)
        if earned:
            _celebrate(server_state, player, puzzle)


def _complete(server_state: ServerState, player: Player, puzzle: Puzzle, group: str | None) -> bool:
    """Mark a puzzle solved for a player. False if another server got there first."""
    server_state.touch(player)
    facts.status_changed(server_state, player, puzzle.id)
    if not sharing.lasts(server_state, puzzle):
        player.solved.add(puzzle.id)
        return True
    player.completed.add(puzzle.id)
    server_state.store.announce(PlayerChanged(player.uuid))
    return server_state.store.complete(player.uuid, puzzle.id, group)


def _celebrate(server_state: ServerState, player: Player, puzzle: Puzzle) -> None:
    messenger = PlayerMessenger(server_state, player)
    messenger.tell(puzzle.completion_message)
    messenger.play(puzzle.solve_sound)
    server_state.fire(player, puzzle.on_complete)
    chains.advance(server_state, player, puzzle.id)


def _record(play: Play, attempts: int = 0) -> None:
    play.session.run.attempts += attempts
    play.session.dormant = False
    play.server_state.store.record(play.session.run)
    play.server_state.touch(play.player)


def _stations_changed(server_state: ServerState, key: str) -> None:
    for play in Play.at_puzzle(server_state, key):
        look_around(play)
