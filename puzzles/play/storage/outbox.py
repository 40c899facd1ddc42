"""The effects that must reach a game server exactly once."""

from collections.abc import Iterable, Sequence
from typing import cast

from puzzles.play.models import PrizePayment, SentEffect, WithheldReward
from puzzles.play.storage import prizes
from puzzles.play.storage.erased_names import reward_to_store
from puzzles.rules.effects import DURABLE, Effect, is_reward
from puzzles.rules.named_commands import as_sent
from puzzles.servers.encoding import to_json
from puzzles.servers.models import Stream
from stats.core.sql import execute_over_rows, upsert

_FORGET = """
    DELETE FROM play_senteffect WHERE id IN (
        SELECT sent.id FROM {given} CROSS JOIN play_senteffect AS sent
        WHERE sent.server_id = given.server_id AND sent.number <= given.number
    )"""


class Outbox:
    """One transaction's additions and removals, for any number of servers."""

    def __init__(self) -> None:
        self._new: list[tuple[int, int, str]] = []
        self._applied: dict[int, int] = {}

    def number(self, stream: Stream, effects: Iterable[Effect]) -> list[Effect]:
        """Give each durable effect the stream's next id, and keep it."""
        numbered = list(effects)
        for index, effect in enumerate(numbered):
            if effect["type"] in DURABLE:
                stream.last_effect += 1
                kept = cast("Effect", {**effect, "id": stream.last_effect})
                self._new.append((stream.pk, stream.last_effect, to_json(kept)))
                numbered[index] = as_sent(kept)
                if "prize" in effect:
                    prizes.payment_of(effect).update(effect_number=stream.last_effect)
        return numbered

    def confirm(self, stream: Stream, applied: int) -> None:
        """Forget what a batch says is applied.

        A hello may not do this: a batch still to be resent may report one of those undelivered.
        """
        if applied > stream.applied:
            stream.applied = self._applied[stream.pk] = applied
            stream.last_effect = max(stream.last_effect, applied)

    def write(self) -> None:
        upsert(SentEffect, ("server", "number"), ("effect",), self._new)
        execute_over_rows(SentEffect, ("server", "number"), self._applied.items(), _FORGET)


def unapplied(stream: Stream, applied: int) -> list[Effect]:
    rows = SentEffect.objects.filter(server=stream.pk, number__gt=applied).order_by("number")
    return [as_sent(effect) for effect in rows.values_list("effect", flat=True)]


def withdraw(stream: Stream, number: int) -> Effect | None:
    """Take an effect back, so that a second report of it finds nothing."""
    row = SentEffect.objects.filter(server=stream.pk, number=number).first()
    if row is None:
        return None
    row.delete()
    return cast("Effect", row.effect)


def withhold(stream: Stream, cause: WithheldReward.Cause, *, up_to: int) -> None:
    """Leave to staff the rewards of which the server can no longer say whether it paid them."""
    rows = SentEffect.objects.filter(server=stream.pk, number__lte=up_to)
    effects = rows.order_by("number").values_list("effect", flat=True)
    withhold_rewards([(each["player"], each) for each in effects if is_reward(each)], cause)
    rows.delete()


def withhold_rewards(rewards: Sequence[tuple[str, Effect]], cause: WithheldReward.Cause) -> None:
    """Each comes with its player. Staff decide on a prize with its competition's others."""
    WithheldReward.objects.bulk_create(
        WithheldReward(player=player, effect=reward_to_store(effect, player), cause=cause)
        for player, effect in rewards
        if "prize" not in effect
    )
    for _, effect in rewards:
        if "prize" in effect:
            prizes.move(prizes.payment_of(effect), PrizePayment.State.UNSURE, doubt=cause)
