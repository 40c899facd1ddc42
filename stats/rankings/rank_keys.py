"""Sorted sets of keys in which the position of any key is cheap to find.

A ranking is the places whose keys begin with one prefix. Buckets cut it into stretches and count
each, so a position is a sum over a few hundred buckets plus a count within one. Buckets are cut
at keys, not at figures, so a million players tied on one solve are no harder than any others.
"""

# ruff: noqa: S608 - the SQL is made of constants and column names, never of values
from bisect import bisect_left
from collections.abc import Collection
from itertools import pairwise

from stats.core.sql import execute_over_rows, insert
from stats.models import Bucket, RankKey

PREFIX_LENGTH = 8
#: A bucket is split above this size, and joins the one before it below an eighth of it.
BUCKET_SIZE = 2048

_PREFIX = f"substr(given.start, 1, {PREFIX_LENGTH})"
_ITS_BUCKET = f"""COALESCE((
    SELECT start FROM stats_bucket WHERE start BETWEEN {_PREFIX} AND given.start
    ORDER BY start DESC LIMIT 1
), {_PREFIX})"""
_RESIZE = f"""
    INSERT INTO stats_bucket (start, size)
    SELECT {_ITS_BUCKET}, SUM(given.size) FROM {{given}} GROUP BY 1 HAVING SUM(given.size) <> 0
    ON CONFLICT (start) DO UPDATE SET size = stats_bucket.size + excluded.size
    RETURNING start, size"""
# One statement, so that a commit cannot come between the sum and the count.
_COUNT_BEFORE = f"""
    SELECT wanted, (
        SELECT COALESCE(SUM(size), 0) FROM stats_bucket WHERE start >= prefix AND start < bucket
    ) + (
        SELECT COUNT(*) FROM (
            SELECT 1 FROM stats_place WHERE key >= bucket AND key < wanted
            ORDER BY key LIMIT {BUCKET_SIZE}
        ) AS within
    ) FROM (
        SELECT given.start AS wanted, {_PREFIX} AS prefix, {_ITS_BUCKET} AS bucket FROM {{given}}
    ) AS located"""
_FIRST = """
    SELECT given.key, (SELECT key FROM stats_place WHERE key > given.key ORDER BY key LIMIT 1)
    FROM {given}"""
_STARTS = f"""
    SELECT start FROM stats_bucket
    WHERE substr(start, 1, {PREFIX_LENGTH}) IN (SELECT given.start FROM {{given}})"""
_DELETE = "DELETE FROM stats_place WHERE key IN (SELECT key FROM {given}) RETURNING key"


def move(removed: Collection[bytes], added: Collection[bytes]) -> None:
    """Take keys out, if they are there, and then put new keys in."""
    gone = execute_over_rows(RankKey, ("key",), [(key,) for key in removed], _DELETE)
    new = sorted(added)
    insert(RankKey, ("key",), [(key,) for key in new])
    changes = _gathered([key for (key,) in gone], -1) + _gathered(new, 1)
    while changes:
        sizes = dict(execute_over_rows(Bucket, ("start", "size"), changes, _RESIZE))
        changes = []
        for start, size in sizes.items():
            if size > BUCKET_SIZE:
                _split(start, size)
            elif not size or (size < BUCKET_SIZE // 8 and len(start) > PREFIX_LENGTH):
                changes.append((start, size))
        if changes:
            Bucket.objects.filter(start__in=[start for start, _ in changes]).delete()


def end_of(prefix: bytes) -> bytes:
    """A key after all of a ranking's, so that the count before it is the ranking's size."""
    return prefix + b"\xff"


def count_before(keys: Collection[bytes]) -> dict[bytes, int]:
    """How many places of its ranking come before each key, which need not be a place itself."""
    return dict(execute_over_rows(Bucket, ("start",), [(key,) for key in keys], _COUNT_BEFORE))


def leaders(prefixes: Collection[bytes]) -> dict[bytes, bytes]:
    """The first key of each of these rankings that has one."""
    found = execute_over_rows(RankKey, ("key",), [(prefix,) for prefix in prefixes], _FIRST)
    return {prefix: key for prefix, key in found if key and key.startswith(prefix)}


def following(key: bytes, count: int) -> list[bytes]:
    places = RankKey.objects.filter(key__gt=key, key__lt=end_of(key[:PREFIX_LENGTH]))
    return [bytes(key) for key in places.order_by("key").values_list("key", flat=True)[:count]]


def preceding(key: bytes, count: int) -> list[bytes]:
    places = RankKey.objects.filter(key__gt=key[:PREFIX_LENGTH], key__lt=key)
    nearest = places.order_by("-key").values_list("key", flat=True)[:count]
    return sorted(bytes(key) for key in nearest)


def at_offset(prefix: bytes, offset: int, count: int) -> list[bytes]:
    start = prefix
    if offset:
        buckets = Bucket.objects.filter(start__gte=prefix, start__lt=end_of(prefix))
        for first, size in buckets.order_by("start").values_list("start", "size"):
            if offset < size:
                start = bytes(first)
                break
            offset -= size
        else:
            return []
    places = RankKey.objects.filter(key__gte=start, key__lt=end_of(prefix)).order_by("key")
    return [bytes(key) for key in places.values_list("key", flat=True)[offset : offset + count]]


def _gathered(keys: list[bytes], change: int) -> list[tuple[bytes, int]]:
    """A change of size for each key or, if they are many, for each bucket that holds some."""
    if len(keys) < BUCKET_SIZE // 2:
        return [(key, change) for key in keys]
    keys = sorted(keys)
    prefixes = {key[:PREFIX_LENGTH] for key in keys}
    found = execute_over_rows(Bucket, ("start",), [(prefix,) for prefix in prefixes], _STARTS)
    starts = prefixes | {start for (start,) in found}
    cuts = sorted({bisect_left(keys, start) for start in starts} | {len(keys)})
    return [(keys[first], change * (beyond - first)) for first, beyond in pairwise(cuts)]


def _split(start: bytes, size: int) -> None:
    step = BUCKET_SIZE // 2
    keys = RankKey.objects.order_by("key").values_list("key", flat=True)
    pieces = []
    while size > BUCKET_SIZE:
        pieces.append((start, step))
        start, size = bytes(keys.filter(key__gte=start)[step]), size - step
    insert(Bucket, ("start", "size"), [*pieces, (start, size)], key=("start",), changing=("size",))
