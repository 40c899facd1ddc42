from puzzles.content.actions.publishing import publish_pages
from puzzles.content.models import Entry, Page, Release
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.servers.actions import register_server
from stats.models import Leaderboard
from tests.support.draft import draft, publish
from tests.support.entries import entry, fact, give, levers, say

SNIPPET = "content.puzzle.play.max_attempts"


def played_on(server):
    pages = snapshot_of(live_release_id()).pages_on(server)
    return {entry.key: entry.data.get("message") for page in pages for entry in page.enabled}


def reword(api, value):
    [snippet] = [each for each in api.get("snippets") if each["key"] == SNIPPET]
    api.patch("snippets", {"key": SNIPPET, "was": snippet["value"], "value": value})


def test_problems_name_their_field_and_carry_their_fixes(api):
    door, _ = draft(levers(amount=1, onComplete="reward"), give())
    problems = {each["code"]: each for each in api.get("draft/problems")["problems"]}
    assert (problems["amount"]["entry"], problems["amount"]["path"]) == (door.pk, ["amount"])
    assert problems["no_artifact"]["fix"]["add"] == "puzzle_artifact"
    fixed = door.data | problems["amount"]["fix"]["values"] | problems["farmable"]["fix"]["values"]
    api.edit(door, data=fixed)
    assert not {"amount", "farmable"} & {p["code"] for p in api.get("draft/problems")["problems"]}


def test_a_review_lists_removals_first_and_each_changed_field(api):
    publish(say("kept"), say("deleted"), say("off"))
    rows = {row.key: row for row in Entry.objects.all()}
    draft(say("new"), say("kept", message="hello"))
    api.edit(rows["deleted"], deleted=True)
    api.edit(rows["off"], enabled=False)
    review = api.get("draft/review")
    listed = [(each["kind"], each["name"]) for each in review["differences"]]
    assert listed == [
        ("removed", "deleted"), ("removed", "off"), ("changed", "kept"), ("added", "new"),
    ]  # fmt: skip
    change = {"path": ["message"], "before": "kept", "after": "hello", "authors": ["test"]}
    assert review["differences"][2]["changes"] == [change]
    assert not review["is_live"]


def test_only_the_draft_that_was_reviewed_is_published(api):
    draft(say("one"))
    digest = api.get("draft/review")["digest"]
    draft(say("slipped_in"))
    api.post("releases", {"digest": digest}, 409)
    body = {"digest": api.get("draft/review")["digest"], "note": "Both"}
    assert api.post("releases", body) == {"number": 1, "is_new": True}
    assert api.post("releases") == {"number": 1, "is_new": False}
    assert [(r["author"], r["note"]) for r in api.get("releases")] == [("owner", "Both")]


def test_an_error_blocks_a_publish_until_its_entry_is_switched_off(api):
    [door] = draft(levers(blocks=[]))
    assert "door (door), levers" in api.post("releases", status=400)["detail"]
    api.edit(door, enabled=False)
    assert api.post("releases")["is_new"]


def test_a_chains_leaderboard_lists_its_puzzles(db):
    publish(levers(), entry("tour", "puzzle_chain", puzzleEntryIds=["door"]))
    assert Leaderboard.objects.get(entry_id="tour").steps == ["door"]


def test_restoring_a_release_leaves_the_draft_alone(api):
    publish(say("one"))
    publish(say("one", message="worse"))
    draft(say("unpublished"))
    before = Snapshot.of_draft()
    [change] = api.get("releases/1/changes")["restoring"][0]["changes"]
    assert (change["before"], change["after"]) == ("worse", "one")
    assert api.post("releases/1/restore") == {"number": 3, "is_new": True}
    assert played_on(None) == {"one": "one"}
    assert Snapshot.of_draft() == before
    api.post("releases/9/restore", status=404)


def test_the_draft_can_be_put_back_exactly_and_nothing_is_lost(api):
    reword(api, "Locked")
    publish(say("one"), say("two"), levers())
    one, two, door = (Entry.objects.get(key=key) for key in ("one", "two", "door"))
    [stored] = draft(fact())
    api.edit(one, page=stored.page_id, data=say("one", message="typed"))
    api.edit(two, deleted=True)
    api.patch(f"pages/{door.page_id}", {"version": 1, "name": "gone", "deleted": True})
    draft(say("later"))
    reword(api, "Shut")
    api.post("releases/1/revert-draft", status=204)
    assert api.get("draft/problems")["is_live"]
    assert api.get(f"entries/{one.pk}/history")[1]["data"]["message"] == "typed"
    assert Entry.objects.get(key="later").deleted
    assert Page.objects.get(pk=stored.page_id).deleted


def test_a_trial_reaches_one_server_and_a_publish_the_rest(api):
    for name in ("lobby", "test"):
        register_server(name, actor="test")
    publish(say("one"), levers())
    draft(say("one", message="new"), fact())
    api.post("releases", {"trial_server": "test"})
    draft(say("one", message="newer"))
    api.post("releases", {"trial_server": "test"})
    assert played_on("test") == {"one": "newer", "door": None, "opened": None}
    assert played_on("lobby") == {"one": "one", "door": None}
    review = api.get("draft/review")
    assert not review["is_live"]
    assert review["differences"][0]["changes"][0]["before"] == "one"
    api.post("releases")
    assert played_on("lobby") == played_on("test")

    api.post("releases/2/restore")
    assert (played_on("test")["one"], played_on("lobby")["one"]) == ("new", "one")
    api.post("releases/2/revert-draft", status=204)
    assert Entry.objects.get(key="one").data["message"] == "new"
    assert "no game server" in api.post("releases", {"trial_server": "x"}, 400)["detail"]


def test_publishing_some_pages_leaves_out_the_rest_and_keeps_a_trial(api):
    for name in ("lobby", "test"):
        register_server(name, actor="test")
    publish(say("one"))
    draft(say("one", message="tried"))
    api.post("releases", {"trial_server": "test"})
    draft(say("one", message="unfinished"), fact())
    publish_pages(Snapshot.of_draft().pages[-1:], actor="test")
    assert played_on("lobby") == {"one": "one", "opened": None}
    assert played_on("test") == {"one": "tried", "opened": None}
    assert Release.objects.latest("number").trial_server == "test"


def test_a_restore_that_was_read_before_a_colleagues_release_is_refused(api):
    publish(say("one"))
    publish(say("one", message="worse"))
    read = api.get("releases/1/changes")
    publish(say("colleagues"))
    refusal = api.post("releases/1/restore", {"live": read["live"]}, 409)["detail"]
    assert "test has published release 3" in refusal
    assert "colleagues" in played_on(None)
    read = api.get("releases/1/changes")
    assert "colleagues" in [each["name"] for each in read["restoring"]]
    assert api.post("releases/1/restore", {"live": read["live"]})["number"] == 4


def test_a_discard_names_whose_work_it_drops_and_drops_nothing_newer(api):
    publish(say("one"))
    publish(say("two"))
    draft(say("one", message="typed"))
    read = api.get("releases/2/revert-draft")
    assert [(each["name"], each["authors"]) for each in read["differences"]] == [("one", ["test"])]
    draft(say("newer"))
    for path in ("releases/2/revert-draft", "releases/1/restore"):
        api.post(path, {"digest": read["digest"]}, 409)
    assert (Entry.objects.live().count(), live_release_id().number) == (3, 2)
    api.post(
        "releases/2/revert-draft", {"digest": api.get("releases/2/revert-draft")["digest"]}, 204
    )
    assert api.get("draft/problems")["is_live"]


def test_a_trial_lists_only_what_it_holds(api):
    register_server("test", actor="test")
    draft(say("lobbys"), servers=["lobby"])
    publish(say("one"))
    draft(say("lobbys", message="new"), servers=["lobby"])
    draft(say("one", message="new"))
    reword(api, "Locked")
    review = api.post("draft/review", {"trial_server": "test"})
    api.post("releases", {"trial_server": "test", "digest": review["digest"]})
    for listed in (review["differences"], api.get("releases/2/changes")["made"]):
        assert [each["name"] for each in listed] == ["one"]
    [undone] = api.get("releases/1/changes")["restoring"]
    assert (undone["name"], undone["servers"]) == ("one", ["test"])

    api.post("releases")
    undone = {each["name"]: each["servers"] for each in api.get("releases/2/changes")["restoring"]}
    assert undone == {"one": ["lobby"], "lobbys": ["lobby"], SNIPPET: []}


def test_the_review_names_who_made_each_change(api, api_as):
    alex, steve = api_as("editor", "alex"), api_as("editor", "steve")
    door, gone, opened = draft(levers(), say("gone"), fact())
    api.edit(door, data=levers(timeLimit=9))
    api.post("releases")
    alex.edit(door, version=2, data=levers(timeLimit=30))
    steve.edit(door, version=3, data=levers(timeLimit=30, radius=4))
    alex.edit(gone, data=say("gone", message="edited first"))
    steve.edit(gone, version=2, deleted=True)
    alex.post("entries", [{"page": gone.page_id, "data": say("new")}], 201)
    steve.patch(f"pages/{door.page_id}", {"version": 1, "name": "doors"})
    steve.edit(opened, data=fact() | {"comment": "Edited before its page went"})
    alex.patch(f"pages/{opened.page_id}", {"version": 1, "deleted": True})
    reword(steve, "Locked")
    listed = {each["name"]: each for each in api.get("draft/review")["differences"]}
    assert {name: each["authors"] for name, each in listed.items()} == {
        "door": ["alex", "steve"], "gone": ["steve"], "new": ["alex"], "doors": ["steve"],
        "static": ["alex"], "opened": ["alex"], SNIPPET: ["steve"],
    }  # fmt: skip
    fields = {change["path"][0]: change["authors"] for change in listed["door"]["changes"]}
    assert fields == {"timeLimit": ["alex"], "radius": ["steve"]}
