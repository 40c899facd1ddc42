"""Rewards that the hub may have paid already, and staff's decisions on them."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from puzzles.play.models import GroupSolve, HeldReward, WithheldReward
from puzzles.rules.notices import PlayerChanged
from puzzles.servers import notice_batches
from puzzles.servers.models import Stream
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing

#: For this long after a restore, a member who returns may have had their group's reward already.
GROUP_DOUBT = timedelta(days=30)


def withhold_after_restore() -> int:
    """Withhold what was waiting at the backup, and return how many rewards that was.

    The rest is judged when its server is back; see ``puzzles.play.runtime.roll_call``.
    """
    with writing():
        withheld = WithheldReward.objects.bulk_create(
            WithheldReward(player=held.player, effect=held.effect)
            for held in HeldReward.objects.order_by("pk")
        )
        HeldReward.objects.all().delete()
        GroupSolve.objects.update(in_doubt_until=timezone.now() + GROUP_DOUBT)
        Stream.objects.update(connected=False, players=0, restored=True)
    return len(withheld)


def release_rewards(chosen: QuerySet[WithheldReward], *, actor: Actor) -> int:
    """Pay them now, or at their players' next joins. Returns how many."""
    with writing():
        rewards = _take(chosen, "release_rewards", actor)
        HeldReward.objects.bulk_create(
            HeldReward(player=each.player, effect=each.effect) for each in rewards
        )
        players = dict.fromkeys(str(each.player) for each in rewards)
        notice_batches.post([PlayerChanged(player) for player in players])
    return len(rewards)


def discard_rewards(chosen: QuerySet[WithheldReward], *, actor: Actor) -> int:
    with writing():
        return len(_take(chosen, "discard_rewards", actor))


def _take(chosen: QuerySet[WithheldReward], action: str, actor: Actor) -> list[WithheldReward]:
    rewards = list(chosen.order_by("pk"))
    if not rewards:
        raise RefusedError("Those rewards are no longer on hold: someone has dealt with them.")
    by_player: dict[str, list[WithheldReward]] = {}
    for reward in rewards:
        by_player.setdefault(str(reward.player), []).append(reward)
    # A record for each player, so that an erasure finds theirs.
    for player, theirs in by_player.items():
        audit(actor, action, player, before={"rewards": [each.summary for each in theirs]})
        chosen.filter(player=player, pk__lte=theirs[-1].pk).delete()
    return rewards
