from uuid import uuid4

import pytest

from stats.actions import moderation
from stats.core.transactions import writing
from stats.ingest.recording import Listing, publish_leaderboards
from stats.rankings.overview import Summary
from stats.web import directory
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, chained, play, read
from tests.support.staff import words

pytestmark = pytest.mark.usefixtures("vault")


def publish(*listings):
    with writing():
        publish_leaderboards(listings)


def room(title, chapter="", listed=True):
    return Listing(title, "Lights Out", title, listed, chapter=chapter)


def shown(response):
    return [
        (group.title, [str(each.leaderboard) for each in summaries])
        for group, _, summaries in response.context["groups"]
    ]


def test_puzzles_are_grouped_by_chain_and_else_by_chapter(client):
    publish(
        Listing("tour", "Puzzle Chain", "Tour", True, ["Z", "Hidden", "A", "Z"]),
        Listing("quiet", "Puzzle Chain", "Quiet", False, ["Room 10"]),
        *(room(title, "dungeons.ice_caves") for title in ("Room 10", "Room 2", "A")),
        *(room("Z"), room("Loose"), room("Hidden", "unannounced", listed=False)),
    )
    expected = [
        ("Tour", ["Z", "A"]),
        ("Dungeons › Ice caves", ["Room 2", "Room 10"]),
        ("More puzzles", ["Loose"]),
    ]
    assert shown(client.get("/")) == shown(client.get("/puzzles/")) == expected
    for group, one in zip(directory.groups(), expected, strict=True):
        assert shown(client.get(group.get_absolute_url())) == [one]
    assert shown(client.get("/puzzles/?q=ROOM 1")) == [("Dungeons › Ice caves", ["Room 10"])]
    assert "No puzzle found for “Hidden”" in words(client.get("/puzzles/?q=Hidden"))
    assert "No puzzle found at this address" in words(client.get("/puzzles/?chapter=unannounced"))


def test_a_large_site_shows_a_few_of_its_puzzles_and_links_to_every_group(client):
    publish(*(room(f"Room {number}", f"act {number % 15}") for number in range(300)))
    home = client.get("/")
    assert [len(titles) for _, titles in shown(home)] == [4] * 6
    assert all(group.get_absolute_url() in home.text for group in directory.groups())
    assert "See all 20 puzzles" in home.text
    assert sum(len(titles) for _, titles in shown(client.get("/puzzles/"))) == 300


def test_a_kind_with_no_drawing_is_marked_by_its_initials(client):
    publish(room("Lamps"))
    assert 'title="Lights Out">LO</span>' in client.get("/").text


def test_a_solve_rate_counts_shown_players_who_made_a_move_in_runs_or_totals(client):
    chained("vault", "maze")
    play(STEVE)
    play(ALEX, ending="abandoned")
    play(uuid4(), ending="abandoned", attempts=0)
    read("lobby", (DUCK, 3, 1, 900), (STEVE, 5, 0, 0), (uuid4(), 2, 0, 0), (uuid4(), 0, 0, 0))
    read("lobby", (DUCK, 3, 1, 900), entry="maze")

    def rates():
        ((_, chain, steps),) = client.get("/").context["groups"]
        return [(each.solved, each.tried) for each in (chain, *steps)]

    assert rates() == [(1, 4), (2, 4), (1, 1)]
    assert "Where a server keeps only totals" in words(client.get("/"))
    moderation.hide_player(ALEX, actor=STAFF)
    moderation.hide_player(DUCK, actor=STAFF)
    assert rates() == [(0, 2), (1, 2), (0, 0)]


@pytest.mark.parametrize(("solved", "percent"), [(0, 0), (1, 1), (500, 50), (999, 99), (1000, 100)])
def test_a_rate_is_rounded_to_none_or_all_only_if_it_is_that(solved, percent):
    assert Summary(room("Lamps"), 1000, solved, None, None).percent == percent
