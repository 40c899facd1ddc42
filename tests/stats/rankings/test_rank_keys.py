from bisect import bisect_left
from random import Random

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from stats.core.sql import pipelined
from stats.models import Bucket
from stats.rankings import rank_keys
from stats.rankings.definitions import BOARDS, MOST_SOLVES, Scope, Scores

NUMBERS = st.integers(0, 3) | st.sampled_from([255, 256, 2**63 - 1]) | st.integers(0, 2**63 - 1)
FIGURES = st.builds(Scores, NUMBERS, NUMBERS, st.none() | NUMBERS, NUMBERS, NUMBERS)


@given(st.lists(st.tuples(FIGURES, st.uuids()), max_size=8), st.sampled_from(BOARDS))
def test_keys_sort_as_their_figures_do_and_give_them_back(players, board):
    def plainly(player):
        values = [(name[0], getattr(player[0], name.lstrip("-"))) for name in board.order]
        signed = [(v is None, -v if sign == "-" else v or 0) for sign, v in values]
        return signed, player[1]

    def key(player):
        return board.key(Scope("vault"), player[1].hex, player[0])

    ranked = list(filter(key, players))
    assert list(map(plainly, sorted(ranked, key=key))) == sorted(map(plainly, ranked))
    for player in ranked:
        assert player[0]._replace(**board.figures_in(key(player))) == player[0]


@pytest.mark.parametrize("seed", range(3))
def test_positions_equal_a_plain_sort_as_buckets_split_and_join(db, small_buckets, seed):
    random, held, most_buckets = Random(seed), set(), 0
    prefixes = [MOST_SOLVES.prefix(Scope(entry)) for entry in ("vault", "maze")]

    def any_key():
        return random.choice(prefixes) + bytes([random.randrange(3)]) + random.randbytes(4)

    for step in range(40):
        many, few = random.choice([1, 5, 70]), random.randrange(4)
        going, coming = (few, many) if step < 20 else (many, few)
        removed = set(random.sample(sorted(held), min(going, len(held))))
        added = {any_key() for _ in range(coming)}
        with pipelined():
            rank_keys.move(removed | {any_key()}, added)
        held = held - removed | added
        for prefix in prefixes:
            plain = sorted(key for key in held if key.startswith(prefix))
            probes = [*plain, prefix + random.randbytes(2), rank_keys.end_of(prefix)]
            assert rank_keys.count_before(probes) == {k: bisect_left(plain, k) for k in probes}
            offset = random.randrange(len(plain) + 2)
            assert rank_keys.at_offset(prefix, offset, 20) == plain[offset : offset + 20]
        assert not Bucket.objects.filter(size__gt=rank_keys.BUCKET_SIZE).exists()
        most_buckets = max(most_buckets, Bucket.objects.count())
    rank_keys.move(held, ())
    assert most_buckets > 20
    assert not Bucket.objects.exists()


@pytest.mark.once
def test_sqlite_keeps_places_and_standings_in_their_keys(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%WITHOUT ROWID'")
        assert {("stats_place",), ("stats_standing",)} <= set(cursor.fetchall())
