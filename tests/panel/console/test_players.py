import pytest
from django.utils import timezone

from puzzles.play.models import ChainProgress, Completion, Fact, GroupSolve
from stats.ingest import untried_runs
from stats.models import AuditRecord
from tests.stats.plays import ALEX, DUCK, NAMES, STEVE, name, play
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, entry, fact, levers
from tests.support.events import clicks, join, texts, uuid_of
from tests.support.hub import eventually
from tests.support.queries import counted_queries
from tests.support.staff import audited, words

PAGE = f"/console/players/{STEVE}/"
SHARED = (
    entry("team", "placeholder_group"),
    fact(group="team"),
    levers(fact="opened", isShared=True),
)


def found(client, query):
    return [str(each) for each in client.get("/console/players/", {"q": query}).context["players"]]


def test_search_takes_part_of_a_name_or_a_uuid(moderator):
    name(NAMES | {ALEX: "Big_Steve"})
    assert found(moderator, "steve") == ["Steve", "Big_Steve"]
    assert found(moderator, ".rock_") == [".Rock_Duck_84"]
    assert found(moderator, "%") == found(moderator, "\0") == []
    assert moderator.get("/console/players/", {"q": STEVE.hex}).url == PAGE


def test_the_page_shows_facts_states_chains_and_runs(moderator):
    timed = entry("warm", "timed_fact", duration=1)
    publish(levers(solveOnce=True), fact(), timed)
    name(NAMES)
    play(STEVE, 65_432, entry="door")
    Completion.objects.create(player=STEVE, puzzle="door")
    long_ago = timezone.now().replace(year=2024, day=1)
    ChainProgress.objects.create(player=STEVE, chain="trial", puzzle="door", started_at=long_ago)
    for key in ("opened", "warm", "imported"):
        Fact.objects.create(entry=key, group=str(STEVE), value=4, updated_at=long_ago)

    page = moderator.get(PAGE)

    values = {row.id: row.value for row in page.context["progress"].facts()}
    assert values == {"opened": 4, "warm": 0, "imported": 4}
    for expected in ("Door Solved 1:05.432", "Door Solved for good", "chain trial, at Door"):
        assert expected in words(page)


def test_entries_of_one_servers_pages_are_shown_too(moderator):
    publish(levers(), fact(), servers=["lobby"])
    progress = moderator.get(PAGE).context["progress"]
    assert [row.id for row in (*progress.puzzles(), *progress.facts())] == ["door", "opened"]


def test_the_pages_queries_do_not_grow_with_runs(moderator):
    publish(levers())

    def queries_after(runs):
        for _ in range(runs):
            play(STEVE, entry="door")
        moderator.get(PAGE)
        with counted_queries() as captured:
            moderator.get(PAGE)
        return len(captured)

    assert queries_after(1) == queries_after(10)


def test_a_fact_is_set_for_a_player_who_is_offline(moderator):
    publish(fact())
    for value in (3, -2):
        moderator.post(f"{PAGE}fact/", {"fact": "opened", "group": STEVE, "value": value})
    assert Fact.objects.get(entry="opened", group=str(STEVE)).value == -2
    record = AuditRecord.objects.latest("pk")
    assert (record.actor, record.before, record.after) == ("moderator", {"value": 3}, {"value": -2})


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"value": "many"}, "Value: Enter a whole number"),
        ({"value": 2**31}, "from -2147483648 to 2147483647"),
        ({"fact": "door"}, "No published fact"),
        ({"group": ""}, "Group: This field is required"),
    ],
)
def test_a_bad_fact_is_explained(moderator, fields, complaint):
    publish(levers(), fact())
    posted = {"fact": "opened", "group": STEVE, "value": 1} | fields
    assert complaint in words(moderator.post(f"{PAGE}fact/", posted, follow=True))
    assert not Fact.objects.exists()


def test_a_group_is_reset_while_offline_and_other_groups_are_not(moderator):
    publish(*SHARED)
    for player, group in ((STEVE, "red"), (ALEX, "red"), (DUCK, "blue")):
        Completion.objects.create(player=player, puzzle="door", group=group)
        GroupSolve.objects.get_or_create(puzzle="door", group=group)
    assert "shared with red" in words(moderator.get(PAGE))

    answer = moderator.post(f"{PAGE}reset/", {"puzzle": "door", "group": "red"}, follow=True)

    standing = Completion.objects.get(reopened=False)
    assert (standing.player, GroupSolve.objects.get().group) == (DUCK, "blue")
    assert audited()[-1] == ("moderator", "reset_puzzle", f"door for {STEVE}")
    assert "cannot tell which group they are in: Reset the player alone blue" in words(answer)


def test_an_unknown_puzzle_cannot_be_reset(moderator):
    answer = moderator.post(f"{PAGE}reset/", {"puzzle": "door"}, follow=True)
    assert "No published puzzle has the id door" in words(answer)


def test_a_fact_and_a_reset_reach_a_player_who_is_online(hub, token, moderator):
    gate = [{"fact": "key", "operator": "==", "value": 1}]
    publish(levers(criteria=gate), fact("key"))
    steve, wire = uuid_of("Steve"), hub.wire(token)
    page = f"/console/players/{steve}/"
    wire.send(join("Steve", NEAR_LEVERS))
    assert "Door Open" in words(moderator.get(page))
    assert "Online on survival" in words(moderator.get(page))

    moderator.post(f"{page}fact/", {"fact": "key", "group": steve, "value": 1})
    eventually(lambda: "Door Playing" in words(moderator.get(page)))
    solved = texts(wire.send(*clicks("Steve", LEVERS)))[-1]
    assert "Door Solved until they die or leave" in words(moderator.get(page))

    moderator.post(f"{page}reset/", {"puzzle": "door"})
    eventually(lambda: "Door Playing" in words(moderator.get(page)))
    assert solved in texts(wire.send(*clicks("Steve", LEVERS)))
    assert moderator.get(page).context["standings"].get().solves == 2


def test_untried_runs_that_are_only_counted_are_mentioned(moderator, monkeypatch):
    monkeypatch.setattr(untried_runs, "KEPT", 0)
    for _ in range(2):
        play(STEVE, ending="abandoned", attempts=0)
    untried_runs.count(60)
    page = words(moderator.get(PAGE))
    assert "2 times when they came near" in page
    assert "No runs yet" not in page
