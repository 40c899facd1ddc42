"""Running the entries that triggers name."""

from dataclasses import replace
from heapq import heappush

from puzzles.rules.boards.board import TICK
from puzzles.rules.engine import chains, facts
from puzzles.rules.engine.cascade import MOST_STEPS
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState, Timer
from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.actions.flow import (
    DelayedAction,
    GroupTrigger,
    RandomTrigger,
    ResetFacts,
)
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.origin import Origin
from puzzles.rules.state import Delay, Player

#: These bound a loop through a delay: how many wait for one player at once, and how many follow
#: one another once that player has left.
MOST_DELAYS_EACH = 100
MOST_DELAYS_AWAY = 100


def run(server_state: ServerState, player: Player, key: str) -> None:
    entry = server_state.entry(player, key)
    if isinstance(entry, Action) and not facts.hold_for(server_state, player, entry.criteria):
        return
    if entry and server_state.fired is not None:
        server_state.fired.append((player.uuid, key))
    match entry:
        case Foreign():
            PlayerMessenger(server_state, player).emit(
                {"type": "run_entry", "player": player.uuid, "entry": entry.data}
            )
        case Chain():
            chains.start(server_state, player, entry)
        case DelayedAction():
            _wait(server_state, player, entry)
        case Action():
            _finish(server_state, player, entry)


def run_under(server_state: ServerState, player: Player, key: str, origin: Origin) -> None:
    """``run``, for what a delay or another server has set off."""
    if key in origin.passed:
        # A loop must not outlive its release.
        run(server_state, player, key)
        return
    with server_state.under(origin):
        if not server_state.rulebook.get(key, Chain):
            run(server_state, player, key)
            return
    # A chain leads to the puzzles that are there now.
    with server_state.under(replace(origin, release=None)):
        run(server_state, player, key)


def keep_release(server_state: ServerState) -> None:
    """Have the delays that wait finish under the release which is about to be replaced."""
    server_state.other_rulebooks[server_state.release] = server_state.rulebook
    used = {server_state.release}
    for delay in server_state.delays.values():
        delay.origin = _with_release(server_state, delay.origin)
        server_state.changed_delays.add(delay.id)
        used.add(delay.origin.release or 0)
    for release in server_state.other_rulebooks.keys() - used:
        del server_state.other_rulebooks[release]


def drop_delay(server_state: ServerState, delay: Delay) -> None:
    del server_state.delays[delay.id]
    server_state.delays_of[delay.player.uuid] -= 1
    if not server_state.delays_of[delay.player.uuid]:
        del server_state.delays_of[delay.player.uuid]
    server_state.changed_delays.add(delay.id)


def end_delay(server_state: ServerState, delay: Delay) -> None:
    drop_delay(server_state, delay)
    player = server_state.players.get(delay.player.uuid, delay.player)
    origin = delay.origin and replace(delay.origin, passed=(*delay.origin.passed, delay.entry))
    with server_state.under(origin):
        if isinstance(action := server_state.entry(player, delay.entry), DelayedAction):
            _finish(server_state, player, action)


def run_for_group(server_state: ServerState, key: str, group: str) -> None:
    if action := server_state.rulebook.get(key, GroupTrigger):
        for member in facts.members(server_state, action.group, group):
            for trigger in action.triggers:
                server_state.fire(member, trigger)


def _finish(server_state: ServerState, player: Player, action: Action) -> None:
    action.perform(PlayerMessenger(server_state, player))
    if isinstance(action, ResetFacts):
        for fact in action.facts:
            facts.write(server_state, player, fact, 0)
    facts.modify(server_state, player, action.modifiers)
    following = [trigger for trigger in action.triggers if trigger]
    if isinstance(action, GroupTrigger):
        _trigger_group(server_state, player, action)
        return
    if isinstance(action, RandomTrigger):
        following = server_state.random.sample(
            following, max(0, min(action.amount, len(following)))
        )
    for trigger in following:
        server_state.fire(player, trigger)


def _wait(server_state: ServerState, player: Player, action: DelayedAction) -> None:
    away = 0 if server_state.is_here(player) else player.delays_away + 1
    if server_state.delays_of[player.uuid] >= MOST_DELAYS_EACH or away > MOST_DELAYS_AWAY:
        server_state.cascade.looping.add(player.uuid)
        return
    due_at = server_state.now + max(TICK, action.duration)
    absent = Player(
        player.uuid, player.name, player.position, dict(player.groups),
        completed=set(player.completed), placeholders=dict(player.placeholders),
        variables=dict(player.variables), delays_away=away,
    )  # fmt: skip
    delay = Delay(server_state.new_id(), action.id, due_at, absent, server_state.origin)
    server_state.cascade.delays.append(delay.id)
    server_state.delays[delay.id] = delay
    server_state.delays_of[player.uuid] += 1
    server_state.changed_delays.add(delay.id)
    heappush(server_state.timers, Timer(due_at, "delay", delay.id))


def _trigger_group(server_state: ServerState, player: Player, action: GroupTrigger) -> None:
    forced = action.force_group.get()
    group = PlayerMessenger(server_state, player).plain(forced) if forced else None
    group = group or facts.group_id(server_state, player, action.group)
    if group and server_state.cascade.steps_in_all <= MOST_STEPS:
        run_for_group(server_state, action.id, group)
        origin = _with_release(server_state, server_state.origin)
        server_state.cascade.group_triggers.append((action.id, group, origin))


def _with_release(server_state: ServerState, origin: Origin | None) -> Origin:
    if origin and origin.release is not None:
        return origin
    return replace(origin or Origin(), release=server_state.release)
