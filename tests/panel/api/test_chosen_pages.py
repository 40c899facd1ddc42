"""Publishing chosen pages, while the rest stays draft."""

import random

import pytest
from django.core.management import call_command

from puzzles.content.actions import plans
from puzzles.content.actions.drafts import StaleError
from puzzles.content.actions.edits import add_entries
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry, Page, Release
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.servers.actions import register_server, rename_server
from tests.support.entries import entry, fact, gate, levers, say, variable, when
from tests.support.pages import change, change_page, live, page, said

ACTOR = "test"
SNIPPET = "content.puzzle.command.list.none"
HALF_MADE = levers("xmas_door", blocks=[])


def publish(api, *pages, **more):
    """As the editor does it. Returns why each row came along that was not chosen."""
    choice = {"pages": pages} | more
    review = api.post("draft/review", choice)
    assert api.post("releases", choice | {"digest": review["digest"]})["is_new"]
    return {each["name"]: each["reason"] for each in review["differences"] if each["reason"]}


def test_a_half_made_event_does_not_block_a_hotfix(api):
    vault = page("vault", say("hello"))
    api.post("releases")
    event = page("xmas", HALF_MADE)
    change("hello", message="Mended")
    api.patch("snippets", {"key": SNIPPET, "was": "<red>No puzzles configured.", "value": "Ho"})
    api.post("releases", status=400)
    api.post("releases", {"pages": [event]}, 400)
    review = api.post("draft/review", {"pages": [vault]})
    assert ([each["name"] for each in review["differences"]], review["problems"]) == (["hello"], [])
    # Its builder goes on typing while the hotfix is read.
    change("xmas_door", timeLimit=5)
    before = Snapshot.of_draft()
    api.post("releases", {"pages": [vault], "digest": review["digest"]})
    assert (live(), said("hello")) == ({"vault": ["hello"]}, "Mended")
    assert (snapshot_of(live_release_id()).snippets, Snapshot.of_draft()) == ({}, before)
    assert api.get("releases")[0]["selection"] == {"pages": [vault], "snippets": []}
    publish(api, snippets=[SNIPPET])
    assert (snapshot_of(live_release_id()).snippets, live()) == (
        {SNIPPET: "Ho"},
        {"vault": ["hello"]},
    )


def test_only_a_change_to_what_is_published_makes_it_stale(api, monkeypatch):
    vault, _ = page("vault", say("hello")), page("xmas", say("ho"))
    digest = api.post("draft/review", {"pages": [vault]})["digest"]
    change("hello", message="Slipped in")
    api.post("releases", {"pages": [vault], "digest": digest}, 409)
    typed = iter(["hello", "ho"])
    monkeypatch.setattr(plans, "validate", lambda _: change(next(typed), message="Typed") or [])
    with pytest.raises(StaleError):
        publish_draft(actor=ACTOR, pages=[vault])
    assert publish_draft(actor=ACTOR, pages=[vault]).is_new


def test_a_page_takes_the_entries_that_it_needs_and_no_others(api):
    page("data", fact("old"))
    page("story", say("reward"), gate())
    api.post("releases")
    page("data", fact("opened"), fact("xmas"), entry("stats", "puzzle_artifact", artifactId="a"))
    page("story", say("bravo", triggers=["npc"]), HALF_MADE, entry("hint", "text_variable"))
    page("npcs", entry("npc", "spoken", speaker="guide", scene=""), entry("guide", "speaker"))
    film = page("film", entry("camera", "camera_cinematic"), type="cinematic")
    page("data", fact("score"))
    change("npc", scene=Page.objects.get(pk=film).key, text="You have %typewriter_score%.")
    change("reward", message="Unfinished")
    change("gate", children=["door"])
    links = {"onComplete": "bravo", "onFail": "reward", "hintMessage": variable("hint")}
    reasons = publish(api, page("doors", levers(fact="opened", **links)))
    assert live() == {
        "data": ["old", "opened", "stats", "score"], "story": ["reward", "gate", "bravo", "hint"],
        "npcs": ["npc", "guide"], "film": ["camera"], "doors": ["door"],
    }  # fmt: skip
    assert said("reward") == "reward"
    assert (reasons["npc"], reasons["camera"]) == ("bravo links to it.", "npc plays it.")
    assert reasons["npcs"] == "It holds only the entries that are listed here."
    assert reasons["gate"] == "It decides who gets door."


def test_a_link_that_already_leads_nowhere_does_not_launch_its_target(api):
    vault = page("vault", say("hello", triggers=["ho"]))
    page("xmas", say("ho"))
    change("ho", {"enabled": False})
    api.post("releases")
    change("ho", {"enabled": True})
    change("hello", message="Mended")
    publish(api, vault)
    assert live() == {"vault": ["hello"], "xmas": []}


def test_a_deletion_takes_the_entries_that_dropped_their_links_to_it(api):
    data = page("data", fact("old"), fact("kept"))
    page("story", say("hello", criteria=when("old")), say("other"))
    new_home = page("archive", say("unfinished"))
    publish(api, data, Page.objects.get(name="story").pk)
    change("hello", criteria=[])
    change("other", message="Unfinished")
    change("kept", {"page": new_home})
    change_page(data, deleted=True)
    assert publish(api, data)["hello"] == "It depended on old, which this publish changes."
    assert (live(), said("other")) == ({"story": ["hello", "other"], "archive": ["kept"]}, "other")


def test_a_move_is_published_with_the_page_that_the_entry_went_to(api):
    vault = page("vault", say("mover"), say("hello"))
    api.post("releases")
    event = page("xmas", say("ho"))
    change("mover", {"page": event})
    assert not api.post("releases", {"pages": [vault]})["is_new"]
    page("vault", say("new"))
    change_page(vault, name="cellar")
    publish(api, vault)
    assert live() == {"cellar": ["mover", "hello", "new"]}
    publish(api, event)
    assert api.get("draft/problems")["is_live"]


def test_servers_get_what_their_pages_need_and_lose_nothing_to_a_split(api):
    lobby, _ = (register_server(name, actor=ACTOR) for name in ("lobby", "survival"))
    data, shared = page("data", fact(), servers=["lobby"]), page("shared", say("hello"))
    api.post("releases")
    rename_server(lobby, "hub", actor=ACTOR)
    change_page(data, servers=None)
    page("data", fact("unfinished"))
    publish(api, page("story", say("reader", criteria=when("opened")), servers=["survival"]))
    assert live("survival") == {"data": ["opened"], "shared": ["hello"], "story": ["reader"]}

    # As an import does, when one server's copy of a page differs.
    change_page(shared, servers=["hub"])
    copy = page("copy", say("hello", message="Its own"), servers=["survival"])
    for chosen in (shared, copy):
        publish(api, chosen)
        assert (said("hello", "hub"), said("hello", "survival")) == ("hello", "Its own")
        api.post("releases/2/restore")


def test_an_error_that_is_live_already_elsewhere_only_warns(api, monkeypatch):
    vault, event = page("vault", say("hello")), page("xmas", HALF_MADE)
    with monkeypatch.context() as an_older_version:
        an_older_version.setattr(plans, "validate", lambda _: [])
        api.post("releases")
    change("hello", message="Mended")
    change("xmas_door", timeLimit=5)
    api.post("releases", {"pages": [event]}, 400)
    publish(api, vault)


def test_a_hotfix_reaches_every_server_and_a_trial_carries_on(api):
    for name in ("lobby", "test"):
        register_server(name, actor=ACTOR)
    vault = page("vault", say("hello"))
    api.post("releases")
    event, _ = page("xmas", say("ho")), page("easter", HALF_MADE)
    publish(api, event, trial_server="test")
    change("ho", message="Untried")
    change("hello", message="Mended")
    assert api.post("draft/review", {"pages": [vault]})["trial_server"] == "test"
    publish(api, vault)
    assert (live("lobby"), said("hello", "lobby")) == ({"vault": ["hello"]}, "Mended")
    assert (said("ho", "test"), said("hello", "test")) == ("ho", "Mended")
    assert [each["name"] for each in api.get("releases/3/changes")["made"]] == ["hello"]
    assert "hello" not in [each["name"] for each in api.get("draft/review")["differences"]]
    publish(api, event)
    assert (said("ho", "lobby"), Release.objects.latest("number").trial_server) == ("Untried", "")


@pytest.mark.parametrize("restored", [1, 2])
def test_a_hotfix_does_not_bring_back_what_was_rolled_back(api, restored):
    for name in ("lobby", "test"):
        register_server(name, actor=ACTOR)
    vault, _ = page("vault", say("hello")), page("shop", say("price"))
    api.post("releases")
    change("price", message="Wrong")
    api.post("releases", {"trial_server": "test"})
    api.post("releases")
    api.post(f"releases/{restored}/restore")
    change("hello", message="Mended")
    publish(api, vault)
    assert (said("hello", "lobby"), said("price", "lobby")) == ("Mended", "price")


def test_a_choice_that_makes_no_sense_is_refused(api):
    register_server("test", actor=ACTOR)
    for choice, cause in (
        ({"pages": []}, "Choose a page"),
        ({"pages": [999]}, "no page number 999"),
        ({"snippets": ["x"]}, "no snippet x"),
        ({"snippets": [SNIPPET], "trial_server": "test"}, "a trial cannot hold"),
    ):
        for path in ("draft/review", "releases"):
            assert cause in api.post(path, choice, 400)["detail"]


def test_the_command_takes_pages_by_name(db, monkeypatch, capsys):
    monkeypatch.setattr("panel.management.hub_command.prepare", lambda: None)
    page("vault", say("hello"))
    page("xmas", HALF_MADE)
    call_command("publish", "--page", "vault")
    assert live() == {"vault": ["hello"]}
    with pytest.raises(SystemExit):
        call_command("publish", "--page", "easter")
    assert "no page called easter" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(6))
def test_pages_published_in_any_order_break_no_link_and_add_up_to_the_draft(db, seed):
    chance, names = random.Random(seed), (f"e{number}" for number in range(999))
    pages = [page(f"p{number}", say(next(names)), say(next(names))) for number in range(4)]
    publish_draft(actor=ACTOR)

    def edit():
        rows = list(Entry.objects.live())
        row, other = chance.sample(rows, 2)
        kind = chance.choice(["add", "add", "link", "move", "delete"])
        if kind == "add":
            add_entries(
                [{"page": chance.choice(pages), "data": say(new := next(names))}], actor=ACTOR
            )
            change(row.key, triggers=[new])
        elif kind == "link":
            change(row.key, triggers=[other.key])
        elif kind == "move":
            change(row.key, {"page": chance.choice(pages)})
        else:
            for user in (each for each in rows if row.key in each.data.get("triggers", ())):
                change(user.key, triggers=[])
            change(row.key, {"deleted": True})

    def faults_of_publishing(chosen):
        findings = publish_draft(actor=ACTOR, pages=[chosen]).findings
        # Links that are made at random may form a loop.
        return {each.problem.code for each in findings} - {"trigger_loop"}

    for _ in range(5):
        for _ in range(4):
            edit()
        assert not faults_of_publishing(chance.choice(pages))
    for chosen in chance.sample(pages, 4):
        assert not faults_of_publishing(chosen)
    assert live_release_id().digest == Snapshot.of_draft().digest
