"""The UUIDs that staff have merged into one player."""

from functools import cached_property
from uuid import UUID

from stats.core.sql import run

# Most commits of play ask this, so it must use the index: a bound in place of IS NOT NULL.
MERGED = """
    SELECT merged_into_id, uuid FROM stats_player
    WHERE merged_into_id >= '00000000000000000000000000000000'"""
_UUID_LENGTH = 36


class Families:
    """As they are at the first look, so one serves a single transaction."""

    def of(self, player: str) -> tuple[str, ...]:
        """All of a player's UUIDs, the one that the rest are merged into first.

        Any other text, such as a group's id, is a family of one.
        """
        return (len(player) == _UUID_LENGTH and self._all.get(player)) or (player,)

    @cached_property
    def _all(self) -> dict[str, tuple[str, ...]]:
        families: dict[str, list[str]] = {}
        for row in sorted(run(MERGED)):
            owner, alias = (str(UUID(str(each))) for each in row)
            families.setdefault(owner, [owner]).append(alias)
        return {member: tuple(family) for family in families.values() for member in family}
