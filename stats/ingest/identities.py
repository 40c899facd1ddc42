"""Whom play under a UUID counts for, once moderation has had its say."""

from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import NamedTuple
from uuid import UUID

from stats.core.sql import insert, look_up, uuid_hex
from stats.models import Erasure, Player


class Identities(NamedTuple):
    """All UUIDs are hex digits. An erased one is in none of these."""

    #: Whom each UUID counts for: itself, unless it has been merged.
    owners: dict[str, str]
    hidden: set[str]
    #: Not known before, so that nothing else is stored of them.
    new: set[str]


def erasure_digest(player: str) -> bytes:
    return blake2b(player.encode(), digest_size=16).digest()


def erased_among(players: Iterable[UUID | str]) -> set[str]:
    """Those of these UUIDs, each as 32 hex digits, of whom nothing may be stored."""
    by_digest = {erasure_digest(player): player for player in map(uuid_hex, players)}
    found = look_up(Erasure, ("digest",), [(digest,) for digest in by_digest])
    return {by_digest[digest] for (digest,) in found}


def identify(players: Collection[str], *, adding: bool = True) -> Identities:
    """Look players up. ``adding`` gives a row to those who are neither known nor erased."""
    owners, hidden = _known(players)
    if others := set(owners.values()) - owners.keys():
        hidden |= _known(others)[1]
    new = {player for player in players if player not in owners}
    new -= erased_among(new)
    if adding:
        insert(Player, ("uuid",), [(player,) for player in sorted(new)])
    return Identities(owners | {player: player for player in new}, hidden, new)


def _known(players: Collection[str]) -> tuple[dict[str, str], set[str]]:
    rows = look_up(Player, ("uuid",), [(each,) for each in players], ("merged_into", "hidden"))
    owners = {uuid_hex(player): uuid_hex(owner or player) for player, owner, _ in rows}
    return owners, {uuid_hex(player) for player, _, hidden in rows if hidden}
