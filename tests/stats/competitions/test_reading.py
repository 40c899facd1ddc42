from uuid import UUID

import pytest

from stats.actions import moderation
from stats.competitions import reading
from stats.competitions.models import Prize
from tests.stats.competitions.steps import DAY, END, START, cup, hold
from tests.stats.plays import STAFF, play, record, report

PLAYERS = [UUID(int=number) for number in range(1, 51)]


@pytest.fixture(autouse=True)
def crowd(vault, small_buckets, clock):
    hold(prizes=[Prize(1, 5, "say hi")])
    clock.go(START)
    record(*map(report, PLAYERS))


@pytest.fixture(params=["live", "frozen"])
def either(request, crowd, clock):
    if request.param == "frozen":
        clock.go(END)
    return cup()


def ranks(page):
    return page.rows[0].rank, page.rows[-1].rank


def test_cursors_lead_both_ways(either):
    first = reading.page(either, count=20)
    second = reading.page(either, after=first.after, count=20)
    last = reading.page(either, after=second.after, count=20)
    assert [row.uuid for page in (first, second, last) for row in page.rows] == PLAYERS
    assert (first.before, last.after, last.size, ranks(last)) == ("", "", 50, (41, 50))
    assert reading.page(either, before=last.before, count=20) == second
    assert ranks(reading.page(either, before=second.before, count=30)) == (1, 30)


def test_a_player_is_found_with_their_neighbours(either):
    assert reading.row_of(either, PLAYERS[29]).rank == 30
    assert ranks(reading.page_around(either, PLAYERS[29], 5)) == (28, 32)
    assert ranks(reading.page_around(either, PLAYERS[0], 5)) == (1, 5)
    stranger = UUID(int=99)
    assert (reading.row_of(either, stranger), reading.page_around(either, stranger)) == (None, None)


def test_a_cursor_that_no_page_gave_is_refused_or_leads_to_no_rows(either):
    for cursor in ("xyz", "é", "00" * 500):
        with pytest.raises(ValueError, match="not a cursor"):
            reading.page(either, after=cursor)
    assert reading.page(either, after="ffffff").rows == []


def test_a_live_cursor_outlasts_the_freezing(clock):
    cursor = reading.page(cup(), count=20).after
    clock.go(END)
    assert ranks(reading.page(cup(), after=cursor, count=20)) == (21, 40)


def test_trophies_are_for_the_podium_and_for_prizes_and_follow_a_merge(clock):
    assert reading.trophies(PLAYERS[0]) == []
    hold(slug="later", starts_at=END, ends_at=END + DAY)
    clock.go(END)
    play(PLAYERS[4])
    clock.go(END + DAY)

    def won(player):
        return [(each.competition.slug, each.rank) for each in reading.trophies(player)]

    assert (won(PLAYERS[4]), won(PLAYERS[5])) == ([("later", 1), ("cup", 5)], [])
    moderation.merge_players(PLAYERS[1], PLAYERS[4], actor=STAFF)
    assert won(PLAYERS[4]) == won(PLAYERS[1]) == [("later", 1), ("cup", 2)]
    results = [(each.competition.slug, len(each.podium)) for each in reading.past_winners()]
    assert results == [("later", 1), ("cup", 3)]
