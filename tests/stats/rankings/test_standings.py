"""Standings kept step by step equal a rebuild, and every board equals a plain sort of them."""

from collections import defaultdict
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from stats.actions import moderation, strikes
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest import outcomes, sources
from stats.ingest.projector import drain
from stats.ingest.recording import record_carried
from stats.models import Bucket, RankedPeriod, RankKey, Run, Standing
from stats.rankings import period_rankings
from stats.rankings.definitions import FASTEST, MOST_SOLVES, Scope
from stats.rankings.reading import ScopedRanking
from stats.rankings.results import PuzzleResult
from stats.totals.histories import Total
from tests.stats.plays import STAFF, chained, on, read, report

PLAYERS = st.sampled_from([UUID(int=number << 120) for number in range(1, 6)])
ENTRIES = st.sampled_from(["vault", "vault", "maze"])
SERVERS = st.sampled_from(["survival", "lobby"])
SMALL = st.integers(0, 3)
ENDINGS = st.sampled_from(["open", "solved", "solved", "abandoned", "carried"])
MOVE = st.tuples(PLAYERS, ENTRIES, SERVERS, SMALL, SMALL, ENDINGS)
BATCH = st.tuples(st.just("play"), st.lists(MOVE, min_size=1, max_size=6))
PERIODS = ["2025-12", "2026-W01", "2025-12-31"]
STEP = st.one_of(
    BATCH,
    BATCH.map(tuple),
    st.tuples(
        st.just("read"), SERVERS, st.booleans(), st.lists(st.tuples(PLAYERS, SMALL, SMALL, SMALL))
    ),
    st.tuples(st.sampled_from(["void_run", "restore_run"]), st.integers(0, 20)),
    st.tuples(st.just("merge_players"), PLAYERS, PLAYERS),
    st.tuples(st.just("ask"), st.sampled_from(PERIODS)),
    st.tuples(
        st.sampled_from(["hide_player", "unhide_player", "unmerge_players", "erase_player"]),
        PLAYERS,
    ),
)
SOURCES = st.sampled_from(["survival", "lobby", "file"])
BOARDS = st.sampled_from(["vault", "maze", "temple"])
ROWS = st.lists(st.tuples(PLAYERS, SMALL, SMALL, SMALL), min_size=2, max_size=6)
READING = st.tuples(st.just("read"), SOURCES, ENTRIES, st.booleans(), ROWS)
ON_SOURCES = st.sampled_from(["remove", "restore", "separate", "rejoin"]).map("{}_source".format)
STEP_ON_TOTALS = st.one_of(
    READING,
    READING.map(tuple),
    st.tuples(st.just("import"), SOURCES, ENTRIES, st.booleans(), ROWS),
    st.tuples(st.just("carry"), SERVERS, ENTRIES, ROWS),
    BATCH,
    st.tuples(ON_SOURCES, SOURCES),
    st.one_of(
        st.tuples(st.just("strike_score"), PLAYERS, BOARDS),
        st.tuples(st.just("clear_board"), BOARDS),
        st.tuples(st.just("undo_strike"), SMALL),
        st.tuples(st.just("chain"), st.lists(ENTRIES, max_size=2)),
        st.tuples(st.just("merge_players"), PLAYERS, PLAYERS),
    ).map(tuple),
)
#: Days on both sides of a week's, a month's and a year's end.
DAYS = st.sampled_from([(2025, 12, 28), (2025, 12, 29), (2025, 12, 31), (2026, 1, 1)])
PLAIN_ORDER = {
    MOST_SOLVES: lambda s: (
        -s.solves, s.best_time_ms or 10**9, s.attempts, s.reached_date, s.player_id,
    ),
    FASTEST: lambda s: (s.best_time_ms, s.best_date, s.player_id),
}  # fmt: skip


def pages_of(period, *, stored):
    if stored:
        for entry in ("vault", "temple"):
            period_rankings.ask(entry, period)
        period_rankings.rank_asked()
    read = ScopedRanking if stored else ScopedRanking.of
    return [
        read(board, Scope(entry, period, server)).after(b"", 10)
        for board, entry, server in [
            (MOST_SOLVES, "vault", ""), (FASTEST, "vault", "lobby"), (FASTEST, "temple", ""),
        ]
    ]  # fmt: skip


def assert_periods_read_the_same_from_memory(periods):
    stored = [pages_of(period, stored=True) for period in periods]
    assert_a_rebuild_changes_nothing()
    RankedPeriod.objects.all().delete()
    assert [pages_of(period, stored=False) for period in periods] == stored


def take(step, playing):
    match step:
        case "play", moves:
            for player, entry, server, attempts, time_ms, ending in moves:
                seat = player, entry, server
                was = playing.pop(seat, None) or report(player, 0, entry, server, attempts=0)
                result = PuzzleResult(ending, time_ms, was.result.attempts + attempts)
                outcomes.append([], [now := replace(was, result=result)])
                if ending == "open":
                    playing[seat] = now
            if len(moves) % 2:
                drain()
        case "read", source, reread, rows:
            read(source, *rows, reread=reread)
        case "ask", period:
            pages_of(period, stored=True)
        case "void_run" | "restore_run" as write, index:
            runs = Run.objects.order_by("started_at", "player", "leaderboard", "time_ms")
            if runs:
                getattr(moderation, write)(runs[index % len(runs)].pk, actor=STAFF)
        case write, *players:
            getattr(moderation, write)(*players, actor=STAFF)


def take_on_totals(step):
    match step:
        case "read", source, entry, reread, rows:
            read(source, *rows, entry=entry, artifact="file", reread=reread)
        case "import", source, entry, reread, rows:
            read(source, *rows, entry=entry, artifact="file", reread=reread, is_import=True)
        case "carry", source, entry, rows:
            with writing():
                record_carried(source, [Total(entry, *row) for row in rows], artifact="file")
        case "chain", steps:
            chained(*steps)
        case "strike_score" | "clear_board" as write, *arguments:
            getattr(strikes, write)(*arguments, actor=STAFF)
        case "undo_strike", index:
            if found := strikes.in_force():
                strikes.undo_strike(found[index % len(found)].pk, actor=STAFF)
        case write, str(source):
            getattr(sources, write)(source, actor=STAFF)
        case _:
            take(step, {})


def derived():
    return set(Standing.in_every_scope.values_list()), {bytes(p.key) for p in RankKey.objects.all()}


def assert_boards_are_plain_sorts():
    scopes = defaultdict(list)
    for each in Standing.in_every_scope.filter(solves__gt=0, player__hidden=False):
        scopes[Scope(each.leaderboard_id, each.period, each.server)].append(each)
    places = 0
    for scope, standings in scopes.items():
        for board, order in PLAIN_ORDER.items():
            ranked = [each for each in standings if board is MOST_SOLVES or each.best_time_ms]
            plain = [each.player_id for each in sorted(ranked, key=order)]
            page = ScopedRanking(board, scope).after(b"", 10)
            assert [(row.rank, row.uuid) for row in page.rows] == list(enumerate(plain, 1))
            places += page.size
    assert RankKey.objects.count() == places


def assert_a_rebuild_changes_nothing():
    kept = derived()
    assert_boards_are_plain_sorts()
    for rows in (Standing.in_every_scope, RankKey.objects, Bucket.objects):
        rows.all().delete()
    moderation.rebuild_standings(actor=STAFF)
    assert derived() == kept


@settings(max_examples=30)
@given(steps=st.lists(st.tuples(DAYS, STEP), min_size=8, max_size=20))
def test_a_rebuild_equals_what_was_kept_step_by_step(db, steps):
    with transaction.atomic():
        chained("vault", "maze")
        playing = {}
        for day, step in steps:
            with on(*day), suppress(RefusedError):
                take(step, playing)
        drain()
        assert_periods_read_the_same_from_memory(PERIODS)
        transaction.set_rollback(True)


@settings(max_examples=20)
@given(steps=st.lists(STEP_ON_TOTALS, min_size=8, max_size=20))
def test_a_rebuild_changes_nothing_after_copies_strikes_and_chains(db, steps):
    with transaction.atomic():
        chained("vault", "maze")
        for day, step in enumerate(steps, 1):
            with on(2026, 3, day), suppress(RefusedError):
                take_on_totals(step)
            if day == 4:
                pages_of("2026-03", stored=True)
        drain()
        assert_periods_read_the_same_from_memory(["2026-03", "2026-W11"])
        transaction.set_rollback(True)
