from puzzles.content.queries.snapshot import Snapshot
from puzzles.servers.actions import register_server
from tests.support.draft import draft
from tests.support.entries import say


def test_a_page_is_made_renamed_moved_and_given_servers(api):
    register_server("lobby", actor="test")
    page = api.post("pages", {"name": "vault", "type": "manifest"}, 201)
    assert page["servers"] is None
    changes = {"name": "crypt", "chapter": "castle.cellar", "servers": ["lobby"]}
    api.patch(f"pages/{page['id']}", changes | {"version": 1})
    assert api.get("draft")["pages"] == [page | changes | {"version": 2}]


def test_a_stale_or_bad_edit_changes_nothing(api):
    page = api.post("pages", {"name": "vault", "type": "static"}, 201)
    path = f"pages/{page['id']}"
    api.patch(path, {"version": 0, "name": "old tab"}, 409)
    refusal = api.patch(path, {"version": 1, "name": "new", "servers": ["nowhere"]}, 400)
    assert refusal["detail"] == "There is no game server named nowhere."
    assert "name" in api.patch(path, {"version": 1, "name": " "}, 400)
    assert api.get("draft")["pages"] == [page]


def test_a_deleted_page_comes_back_with_its_entries(api):
    [row] = draft(say("one"))
    before = Snapshot.of_draft()
    api.patch(f"pages/{row.page_id}", {"version": 1, "deleted": True})
    assert Snapshot.of_draft().pages == []
    api.patch(f"pages/{row.page_id}", {"version": 2, "deleted": False})
    assert Snapshot.of_draft() == before


def test_a_deletion_can_be_held_to_the_entries_that_were_seen(api):
    one, two = draft(say("one"), say("two"))
    path, deletion = f"pages/{one.page_id}", {"version": 1, "deleted": True}
    assert "put an entry" in api.patch(path, deletion | {"holding": [one.pk]}, 409)["detail"]
    assert api.patch(path, deletion | {"holding": [one.pk, two.pk]})["deleted"]
