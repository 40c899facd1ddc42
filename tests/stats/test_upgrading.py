"""A database from when every source of totals counted in full."""

from datetime import UTC, datetime
from uuid import uuid4

from stats import tasks
from stats.models import Bucket, RankKey, Standing, TotalsSource
from stats.rankings import reading
from stats.rankings.definitions import MOST_SOLVES, Scope, Scores
from tests.stats.plays import ALEX, STEVE, board, read
from tests.support.upgrading import upgrade

ID = "5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913"


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


def fill(old):
    """A linked server and its clone, the first one's zip, and a server with figures of its own."""
    old("stats.Leaderboard").create(entry_id="vault", published=True)
    old("stats.Leaderboard").create(entry_id="temple", published=True, steps=["vault"])
    for uuid, name in ((STEVE, "Steve"), (ALEX, "Alex")):
        old("stats.Player").create(uuid=uuid, name=name)
    for number, name in enumerate(("survival", "clone", "lobby"), 1):
        server = old("play.GameServer").create(name=name, token_hash=name)
        old("play.Stream").create(server=server, features=["link"], seen_at=day(9))
        old("link.Link").create(server=server, artifacts=[ID], adopted_at=day(number))
    old("stats.AuditRecord").create(at=day(4), action="import_typewriter", after={"server": None})
    totals = [
        ("survival", STEVE, 5, 7932, 7932),
        ("clone", STEVE, 7, 7000, 7932),
        (ID, STEVE, 5, 7932, 7932),
        ("lobby", STEVE, 1, 9000, 9000),
        ("lobby", ALEX, 2, 9100, 9100),
    ]
    for source, player, solves, best, first in totals:
        old("stats.Source").get_or_create(leaderboard_id="vault", name=source, imported=True)
        old("stats.ImportedTotal").create(
            source=source, player_id=player, leaderboard_id="vault",
            solves=solves, attempts=3 * solves, best_time_ms=best, undated_time_ms=first,
        )  # fmt: skip
    old("stats.Growth").create(
        source="clone", player_id=STEVE, leaderboard_id="vault",
        solves=2, attempts=6, best_time_ms=7000, at=day(5),
    )  # fmt: skip


def test_every_total_is_kept_and_those_that_counted_twice_count_once(old):
    fill(old)
    upgrade()
    tasks.carry_on_recounts()

    assert board() == board("temple") == [("Steve", 8, 7000), ("Alex", 2, 9100)]
    assert [total[2:] for total in reading.totals("clone")] == [(21, 7, 7000)]
    sources = TotalsSource.objects.order_by("first_read_at")
    assert [(str(each), each.checked_at) for each in sources] == [
        *((name, day(9)) for name in ("survival", "clone", "lobby")),
        ("Imported file 5b1f0c1e", None),
    ]
    read("survival", (STEVE, 18, 6, 7932), artifact=ID, reread=True)
    assert board()[0] == ("Steve", 9, 7000)


def test_what_an_export_put_on_a_server_still_counts_once(old):
    fill(old)
    link = old("link.Link").get(server__name="lobby")
    old("link.CarriedTotal").create(
        link=link, player_id=STEVE, entry="vault", solves=7, attempts=21, best_time_ms=7000
    )
    upgrade()
    tasks.carry_on_recounts()

    read("lobby", (STEVE, 27, 9, 7000), artifact=ID, reread=True)
    assert board()[0] == ("Steve", 9, 7000)
    assert next(reading.totals("lobby"))[2:] == (6, 2, 9000)


def test_runs_learn_their_game_and_periods_are_read_from_them(old):
    old("stats.Leaderboard").create(entry_id="vault", published=True)
    old("stats.Player").create(uuid=STEVE, name="Steve")
    run = {"leaderboard_id": "vault", "player_id": STEVE, "release": 1, "ending": "solved"}
    run |= {"started_at": day(9), "ended_at": day(9), "failed_steps": {}, "time_ms": 5000}
    run |= dict.fromkeys(("attempts", "mistakes", "timeouts", "progress"), 1)
    for own in ({}, {"steps": 7, "actions": 0, "bonuses": 0}, {"word": "CAT", "hundredths": 9}):
        old("stats.Run").create(id=uuid4(), server="survival", **run | own)
    for period in ("", "2026-03", "2026-W11", "2026-03-09"):
        scope = Scope("vault", period)
        old("stats.Standing", "in_every_scope").create(
            player_id=STEVE, leaderboard_id="vault", period=period
        )
        old("stats.Place").create(key=MOST_SOLVES.key(scope, STEVE.hex, Scores(3)))
        old("stats.Bucket").create(start=MOST_SOLVES.prefix(scope), size=1)
    upgrade()

    assert Standing.in_every_scope.count() == RankKey.objects.count() == Bucket.objects.count() == 1
    assert board() == [("Steve", 3, None)]
    figures = reading.ScopedRanking.of(MOST_SOLVES, scope).row_of(STEVE).figures
    assert (figures.solves, figures.steps, figures.best_word) == (3, 7, "CAT")
