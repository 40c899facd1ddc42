from uuid import UUID

import pytest

from puzzles.content.actions.publishing import publish_draft
from stats.competitions import fairness, servers
from stats.competitions.models import Competition, Prize
from stats.competitions.terms import TermsError
from stats.models import AuditRecord
from tests.puzzles.play.turns import Socket
from tests.stats.competitions.steps import DAY, END, HOUR, START, change, cup, hold
from tests.stats.plays import STAFF, STEVE, play, read
from tests.support import paper
from tests.support.areas import area
from tests.support.draft import draft, publish
from tests.support.entries import chain, give, levers, lock


@pytest.fixture
def linked(folder):
    """Steve and Alex have times on its door. Nobody has played the rest."""
    server = folder("paper")
    server.name(Steve=paper.STEVE, Alex=paper.ALEX)
    server.connect().sync()
    publish(lock("maze"), area(), chain("maze"))
    return server


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("slug", "The Cup", "small letters"),
        ("slug", "taken", "Another competition"),
        ("slug", "new", "uses the address"),
        ("title", " ", "one line"),
        ("title", "a\x00b", "one line"),
        ("description", "x" * 5001, "5000 characters"),
        ("entries", [], "from 1 to 100"),
        ("entries", ["vault", "vault"], "only once"),
        ("entries", ["attic"], "has the id 'attic'"),
        ("starts_at", START.replace(year=1), "Check the year"),
        ("ends_at", START, "after the start"),
        ("ranking", "luck", "one of most_puzzles"),
        ("prizes", [Prize(3, 1, "say hi")], "Prize 1: ranks"),
        ("prizes", [Prize(1, 1, "say hi"), Prize(2, 2, "say hi\nop me")], "Prize 2: its command"),
        ("prizes", [Prize(1, 1, "give %player% cake")], "does not fill in %player%"),
        ("prizes", [Prize(1, 1, "eco give {PLAYER} 5")], "Write %player_name%"),
        ("prizes", [Prize(1, 1, "give @p cake")], "does not fill in @p"),
        ("excluded_players", [UUID(int=7)], "No player has"),
        ("excluded_servers", ["moon"], "No game server"),
    ],
)
def test_bad_terms_are_refused_by_their_field(vault, field, value, cause):
    hold(slug="taken")
    for attempt in (hold, lambda **fields: hold(slug="first") and change("first", **fields)):
        with pytest.raises(TermsError, match=cause) as refusal:
            attempt(**{field: value})
        assert refusal.value.field == field
    assert Competition.objects.count() == 2


def test_dates_must_leave_time_to_play_and_room_for_the_next_round(vault):
    with pytest.raises(TermsError, match="has passed"):
        hold(starts_at=START - 9 * DAY, ends_at=START - 8 * DAY)
    with pytest.raises(TermsError, match="one week at most"):
        hold(ends_at=START + 8 * DAY, repeat="week")


def test_what_players_have_gone_by_cannot_change(vault, clock):
    hold(payment="confirmed")
    change(slug="cup", entries=["maze"], ranking="most_solves")
    clock.go(START)
    with pytest.raises(TermsError, match="has begun, so its entries cannot change"):
        change(entries=["vault"])
    change(ends_at=END + HOUR)
    clock.go(END + HOUR)
    with pytest.raises(TermsError, match="is over, so its end cannot change"):
        change(ends_at=END + DAY)
    change(payment="automatic")
    clock.go(END + HOUR)
    with pytest.raises(TermsError, match="its prizes cannot change"):
        change(prizes=[Prize(1, 1, "say hi")])
    assert (change(title="The Old Cup").title, cup().state) == ("The Old Cup", "final")


@pytest.mark.parametrize(
    "command",
    ["execute as %player_name% run give @s cake", "give @a[name=Steve] cake", "say 5% off"],
)
def test_a_prize_may_name_players_in_other_ways(vault, command):
    assert hold(prizes=[Prize(1, 1, command)]).prizes[0].command == command


def test_only_a_real_change_is_audited(vault):
    hold(prizes=[Prize(1, 3, "say hi")], excluded_players=[STEVE])
    change()
    change(title="The Vase")
    *_, last = records = AuditRecord.objects.order_by("pk")
    assert [each.action for each in records] == [
        "exclude player",
        "create competition",
        "change competition",
    ]
    assert (last.before["title"], last.after["prizes"][0]["command"]) == ("The Cup", "say hi")


def test_a_puzzle_that_is_only_drafted_can_be_chosen_with_a_note():
    Socket("build")
    publish(levers("vault"), give())
    draft(lock("maze", publicTitle="The Maze"))
    assert list(servers.choices()) == ["maze", "vault"]
    assert hold().entries[1].title == "The Maze"
    assert fairness.advise(["vault"], "fastest_total") == ([], [])
    assert "not published yet" in fairness.advise(["maze"], "most_puzzles").notes[0]
    publish_draft(actor=STAFF, trial_server="build")
    assert "on trial on build" in fairness.advise(["maze"], "most_puzzles").notes[0]


def test_staff_are_told_of_solves_that_last_for_good():
    publish(levers("vault", solveOnce=True), lock("maze"), chain("vault"))
    assert fairness.advise(["tour"], "most_puzzles").notes == []
    assert "only once" in fairness.advise(["vault"], "most_puzzles", repeat="week").notes[0]
    play(STEVE)
    assert "Vault can be solved only once" in fairness.advise(["tour"], "most_puzzles").notes[0]
    draft(lock("hall", isShared=True))
    assert "only the member who finishes" in fairness.advise(["hall"], "most_puzzles").notes[1]


def test_it_opens_with_its_puzzles_latest_titles(clock):
    publish(levers("vault"), lock("maze"))
    hold()
    publish(lock("maze", publicTitle="The Labyrinth"))
    clock.go(START)
    assert [entry.title for entry in cup().entries] == ["Vault", "The Labyrinth"]


def test_times_on_a_linked_server_are_refused_where_an_earlier_best_would_hide_them(linked):
    fastest = {"entries": ["DoorLevers"], "ranking": "fastest_total"}
    with pytest.raises(TermsError, match="Steve and Alex already have a time"):
        hold(**fastest)
    hold(**fastest, excluded_players=[UUID(paper.STEVE), UUID(paper.ALEX)])
    hold(**fastest, slug="elsewhere", excluded_servers=["paper"])
    assert "reads totals from paper" in fairness.advise(["DoorLevers"], "most_solves").notes[0]


def test_times_on_a_linked_server_are_refused_for_a_second_round(linked, clock):
    fastest = {"entries": ["maze"], "ranking": "fastest_total"}
    with pytest.raises(TermsError, match="later rounds"):
        hold(**fastest, repeat="week")
    hold(**fastest)
    clock.go(START)
    read("paper", (STEVE, 3, 1, 5000), entry="maze", reread=True)
    with pytest.raises(TermsError, match="later rounds"):
        change(repeat="week")
    assert change(ends_at=END + DAY).ends_at == END + DAY


def test_areas_need_a_hosted_server_and_a_chains_times_need_one_kind_of_server(linked):
    assert "keeps no figures for areas" in fairness.advise(["room"], "most_puzzles").refusals[0]
    assert fairness.advise(["tour"], "fastest_total").refusals == []
    Socket("hosted")
    advice = fairness.advise(["room"], "most_puzzles")
    assert (advice.refusals, "score it on paper" in advice.notes[0]) == ([], True)
    assert "instead of the chain" in fairness.advise(["tour"], "fastest_total").refusals[0]
