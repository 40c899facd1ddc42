import pytest

from stats.models import AuditRecord
from tests.stats.plays import ALEX, DUCK, NAMES, STEVE, board, listed, name, play, read
from tests.support.staff import words


@pytest.fixture(autouse=True)
def _vault(db):
    listed("vault")
    name(NAMES)


def act(client, player, action, **fields):
    return words(client.post(f"/console/players/{player}/{action}/", fields, follow=True))


def test_a_flagged_run_waits_until_it_is_voided_or_found_fair(moderator):
    cheated, lucky = play(STEVE, 20), play(ALEX, 250)
    play(DUCK, 9000)
    assert {run.pk for run in moderator.get("/console/moderation/").context["runs"]} == {
        cheated,
        lucky,
    }

    moderator.post(f"/console/runs/{cheated}/void/", {"reason": "A macro"})
    assert AuditRecord.objects.get().after == {"reason": "A macro"}
    answer = moderator.post(f"/console/runs/{lucky}/fair/", follow=True)

    assert "Nothing is flagged" in words(answer)
    assert [row[0] for row in board()] == ["Alex", ".Rock_Duck_84"]


@pytest.mark.parametrize("elsewhere", ["https://example.org/", "//example.org", "logout", ""])
def test_a_step_leads_back_only_to_our_own_pages(moderator, elsewhere):
    answer = moderator.post(f"/console/players/{STEVE}/hide/", {"next": elsewhere})
    assert answer.url == "/console/moderation/"


def test_hiding_and_its_undo(moderator):
    play(STEVE, 4000)
    play(ALEX, 5000)
    assert "Steve is hidden" in act(moderator, STEVE, "hide")
    assert [row[0] for row in board()] == ["Alex"]
    assert "already hidden" in act(moderator, STEVE, "hide")
    act(moderator, STEVE, "unhide")
    assert [row[0] for row in board()] == ["Steve", "Alex"]


@pytest.mark.parametrize("into", ["steve", str(STEVE)])
def test_merging_and_its_undo(moderator, into):
    play(STEVE, 4000)
    play(DUCK, 3000)
    assert "counts for Steve" in act(moderator, DUCK, "merge", into=into)
    assert board() == [("Steve", 2, 3000)]
    assert "Vault as .Rock_Duck_84" in words(moderator.get(f"/console/players/{STEVE}/"))
    act(moderator, DUCK, "unmerge")
    assert len(board()) == 2


def test_a_merge_never_guesses_between_names(moderator):
    name({ALEX: "STEVE"})
    assert "Several players are called steve" in act(moderator, DUCK, "merge", into="steve")
    assert "No other player is called Alex" in act(moderator, DUCK, "merge", into="Alex")


def test_a_puzzles_page_sets_release_against_release(moderator):
    play(STEVE, 9000, mistakes=3, failed_steps={0: 1, 2: 2})
    play(ALEX, ending="abandoned", timeouts=2)
    play(ALEX, 4000, release=2)
    read("old-lobby", (DUCK, 3, 1, 7000))

    answer = moderator.get("/console/puzzles/vault/")
    page = words(answer)

    assert "Median time 2 1 1 1 (100%) 0 0 0 4.000 s 1 2 2 1 (50%) 1 2 0 9.000 s" in page
    assert "most fail at step 3" in page
    assert '<progress value="2" max="3">' in answer.text
    assert "old-lobby is not counted here" in page
    assert moderator.get("/console/puzzles/a%00b/").status_code == 404
