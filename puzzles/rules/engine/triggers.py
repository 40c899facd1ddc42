"""Running the entries that triggers name."""

from heapq import heappush

from puzzles.rules.boards.board import TICK
from puzzles.rules.engine import chains, facts
from puzzles.rules.engine.cascade import MOST_STEPS
from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.server_state import Realm, Timer
from puzzles.rules.entries.actions import (
    Action,
    DelayedAction,
    GroupTrigger,
    RandomTrigger,
    ResetFacts,
)
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.state import Delay, Player

#: These bound a loop through a delay: how many wait for one player at once, and how many follow
#: one another once that player has left.
MOST_DELAYS_EACH = 100
MOST_DELAYS_AWAY = 100


def run(realm: Realm, player: Player, key: str) -> None:
    entry = realm.entry(player, key)
    if isinstance(entry, Action) and not facts.hold_for(realm, player, entry.criteria):
        return
    if entry and realm.fired is not None:
        realm.fired.append((player.uuid, key))
    match entry:
        case Foreign():
            Voice(realm, player).emit(
                {"type": "run_entry", "player": player.uuid, "entry": entry.data}
            )
        case Chain():
            chains.start(realm, player, entry)
        case DelayedAction():
            _wait(realm, player, entry)
        case Action():
            _finish(realm, player, entry)


def drop_delay(realm: Realm, delay: Delay) -> None:
    del realm.delays[delay.id]
    realm.delays_of[delay.player.uuid] -= 1
    if not realm.delays_of[delay.player.uuid]:
        del realm.delays_of[delay.player.uuid]
    realm.changed_delays.add(delay.id)


def end_delay(realm: Realm, delay: Delay) -> None:
    drop_delay(realm, delay)
    player = realm.players.get(delay.player.uuid, delay.player)
    if isinstance(action := realm.entry(player, delay.entry), DelayedAction):
        _finish(realm, player, action)


def run_for_group(realm: Realm, key: str, group: str) -> None:
    if action := realm.rulebook.get(key, GroupTrigger):
        for member in facts.members(realm, action.group, group):
            for trigger in action.triggers:
                realm.fire(member, trigger)


def _finish(realm: Realm, player: Player, action: Action) -> None:
    action.perform(Voice(realm, player))
    if isinstance(action, ResetFacts):
        for fact in action.facts:
            facts.write(realm, player, fact, 0)
    facts.modify(realm, player, action.modifiers)
    following = [trigger for trigger in action.triggers if trigger]
    if isinstance(action, GroupTrigger):
        _trigger_group(realm, player, action)
        return
    if isinstance(action, RandomTrigger):
        following = realm.random.sample(following, max(0, min(action.amount, len(following))))
    for trigger in following:
        realm.fire(player, trigger)


def _wait(realm: Realm, player: Player, action: DelayedAction) -> None:
    away = 0 if realm.is_here(player) else player.delays_away + 1
    if realm.delays_of[player.uuid] >= MOST_DELAYS_EACH or away > MOST_DELAYS_AWAY:
        realm.cascade.looping.add(player.uuid)
        return
    due_at = realm.now + max(TICK, action.duration)
    absent = Player(
        player.uuid, player.name, player.position, dict(player.groups),
        completed=set(player.completed), placeholders=dict(player.placeholders),
        variables=dict(player.variables), delays_away=away,
    )  # fmt: skip
    delay = Delay(realm.new_id(), action.id, due_at, absent)
    realm.cascade.delays.append(delay.id)
    realm.delays[delay.id] = delay
    realm.delays_of[player.uuid] += 1
    realm.changed_delays.add(delay.id)
    heappush(realm.timers, Timer(due_at, "delay", delay.id))


def _trigger_group(realm: Realm, player: Player, action: GroupTrigger) -> None:
    forced = action.force_group.get()
    group = Voice(realm, player).plain(forced) if forced else None
    group = group or facts.group_id(realm, player, action.group)
    if group and realm.cascade.steps_in_all <= MOST_STEPS:
        run_for_group(realm, action.id, group)
        realm.cascade.group_triggers.append((action.id, group))
