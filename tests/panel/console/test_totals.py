"""The console's pages about players' totals, and its steps on them."""

import pytest

from stats.models import AuditRecord, Strike, TotalsSource
from tests.stats.plays import ALEX, DUCK, NAMES, STEVE, board, chained, name, play, read
from tests.support.staff import audited, signed_in, words

ID = "5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913"
VAULT = (STEVE, 9, 3, 5000), (ALEX, 7, 1, 4000), (DUCK, 8, 0, 0)


@pytest.fixture(autouse=True)
def _two_rooms(db):
    chained("vault", "maze")
    name(NAMES)
    read("survival", *VAULT, artifact=ID)
    read("survival", (STEVE, 8, 2, 7000), (DUCK, 2, 1, 6000), entry="maze", artifact=ID)


def step(client, path, **fields):
    return words(client.post(f"/console/{path}/", fields, follow=True))


def test_the_list_has_who_tried_who_solved_and_the_attempts_per_solve(moderator):
    page = words(moderator.get("/console/puzzles/"))
    assert "Vault Lever Order 3 2 67% 6.0" in page
    assert "Maze Lever Order 2 2 100% 3.3" in page
    assert "Temple Chain 3 1 33% –" in page


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("-name", "Vault Temple Maze"),
        ("tried", "Maze Temple Vault"),
        ("solved", "Temple Maze Vault"),
        ("-solved_share", "Maze Vault Temple"),
        ("attempts_per_solve", "Maze Vault Temple"),
        ("-attempts_per_solve", "Vault Maze Temple"),
        ("leaderboard", "Maze Temple Vault"),
    ],
)
def test_the_list_sorts_by_each_column_with_blanks_last(moderator, sort, order):
    rows = moderator.get("/console/puzzles/", {"sort": sort}).context["rows"]
    assert [str(row.leaderboard) for row in rows] == order.split()


def test_a_puzzles_page_lists_its_players_and_those_who_are_stuck(moderator):
    play(ALEX, 3500, server="hosted")
    page = words(moderator.get("/console/puzzles/vault/"))
    assert "3 players tried it and 2 solved it, with 5.4 attempts per solve" in page
    assert "Alex 2 3.500 s 10" in page
    stuck = moderator.get("/console/puzzles/vault/?show=unsolved").context["scores"]
    assert [score.player_id for score in stuck] == [DUCK]


def test_a_chains_page_has_the_drop_off_room_by_room(moderator):
    page = words(moderator.get("/console/puzzles/temple/"))
    assert "1. Vault 3 3 2 1 (33%) 6.0 2. Maze 2 1 1 1 (50%) 3.3" in page
    assert "Steve 2 12.000 s" in page


def test_an_impossible_time_is_flagged_until_it_is_found_fair_or_struck(moderator):
    def flagged():
        suspects = moderator.get("/console/moderation/").context["suspects"]
        on_its_page = words(moderator.get("/console/puzzles/vault/")).count("Too fast")
        assert on_its_page == len(suspects)
        return [(each.player.pk, each.time_ms, list(map(str, each.sources))) for each in suspects]

    read("survival", (STEVE, 12, 4, 300), (ALEX, 8, 2, 250), artifact=ID, reread=True)
    assert flagged() == [(ALEX, 250, ["survival"])]
    score = {"player": ALEX, "entry": "vault"}
    assert "no longer" in step(moderator, "moderation/fair", **score, time_ms=251)
    step(moderator, "moderation/fair", **score, time_ms=250)
    assert flagged() == []

    read("survival", (ALEX, 11, 3, 20), artifact=ID, reread=True)
    assert flagged() == [(ALEX, 20, ["survival"])]
    step(moderator, "moderation/strike", **score)
    assert (flagged(), board()) == ([], [("Steve", 4, 300)])


def test_striking_and_clearing_are_listed_and_undone(moderator):
    before = board()
    page = step(moderator, "moderation/strike", player=STEVE, entry="vault", reason="A macro")
    assert "The score of Steve on Vault was struck out" in page
    assert AuditRecord.objects.get().after == {"reason": "A macro"}
    assert "was struck out" in words(moderator.get(f"/console/players/{STEVE}/"))
    step(moderator, "moderation/clear", entry="vault")
    assert "The board of Vault was cleared" in words(moderator.get("/console/puzzles/vault/"))
    assert board() == []

    for strike in Strike.objects.all():
        step(moderator, f"moderation/strikes/{strike.pk}/undo")
    assert board() == before


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("strike", {"player": "Steve", "entry": "vault"}, "valid UUID"),
        ("strike", {"player": STEVE, "entry": "a\0b"}, "Null characters"),
        ("clear", {"entry": "<b>attic"}, "no leaderboard for <b>attic"),
        ("fair", {"player": STEVE, "entry": "vault", "time_ms": 10**30}, "less than or equal"),
        (f"strikes/{10**30}/undo", {}, "undone already"),
    ],
)
def test_bad_input_is_refused_with_its_cause(moderator, path, fields, cause):
    assert cause in step(moderator, f"moderation/{path}", **fields)
    assert audited() == []


def test_a_source_is_counted_as_separate_removed_and_restored(moderator):
    read(ID, *VAULT, artifact=ID)
    file = f"sources/{TotalsSource.objects.get(source=ID).pk}"
    page = words(moderator.get("/console/sources/"))
    assert "3 7 In full" in page
    assert "3 4 Copy It looks like a copy of survival. 4 of its solves are counted already" in page

    solves = []
    for action in ("separate", "remove", "restore", "rejoin"):
        step(moderator, f"{file}/{action}")
        solves.append(board()[0][1])
    assert solves == [6, 3, 6, 3]
    assert "is not removed" in step(moderator, f"{file}/restore")
    assert len(audited()) == 4


def test_a_viewer_is_offered_none_of_the_steps(moderator):
    read("clone", *VAULT, (ALEX, 7, 1, 5), artifact=ID)
    step(moderator, "moderation/strike", player=STEVE, entry="vault")
    viewer = signed_in("viewer")
    for path in ("sources", "puzzles/vault", "moderation", f"players/{STEVE}"):
        assert 'action="/console/' in moderator.get(f"/console/{path}/").text
        assert 'action="/console/' not in viewer.get(f"/console/{path}/").text
