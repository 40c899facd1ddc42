import random
import shutil

import pytest

from puzzles.content.actions.drafts import StaleError
from puzzles.content.models import Page, Snippet
from puzzles.link.differences import settle_conflicts, settle_fields, write_release
from tests.support import entries
from tests.support.linking import drafted, edit_draft, publish

pytestmark = pytest.mark.once


def message(server):
    """As the draft has it, and as the server does."""
    row, theirs = drafted("DoorRattle"), server.entry("DoorRattle")
    return row and row.data["message"], theirs and theirs["message"]


def timing(entry):
    return entry.get("timeLimit"), entry["cooldownOnFail"]


def test_the_servers_edits_come_into_the_draft_and_are_not_undone(server):
    edit_draft("DoorReward", name="unpublished")
    server.edit("DoorRattle", message="Theirs")
    server.delete("DoorOpen")
    server.add("DoorActions", entries.say("added"))
    server.add("Fresh", entries.say("fresh"))
    server.save("pages/DoorData.json", server.pages()["DoorData"] | {"priority": 7})
    before = server.files()
    server.sync()
    assert server.files() == before
    assert message(server) == ("Theirs", "Theirs")
    assert drafted("DoorRattle").revisions.last().author == "server survival"
    assert not drafted("DoorOpen")
    assert drafted("added").page.key == "DoorActions"
    assert drafted("fresh", "survival").page.key == "Fresh"
    assert Page.objects.get(key="DoorData").priority == 7
    assert drafted("DoorReward").data["name"] == "unpublished"
    publish()
    server.sync()
    assert server.entry("DoorReward")["name"] == "unpublished"
    assert (message(server), server.entry("DoorOpen")) == (("Theirs", "Theirs"), None)


def test_an_entry_moved_on_the_server_keeps_its_history(server):
    row, entry = drafted("DoorRattle"), server.entry("DoorRattle")
    server.delete("DoorRattle")
    server.add("Other", entry)
    server.sync()
    assert (drafted("DoorRattle").pk, drafted("DoorRattle").page.key) == (row.pk, "Other")


@pytest.mark.parametrize("for_hub", [True, False])
@pytest.mark.parametrize("published", [True, False])
@pytest.mark.parametrize(("hubs", "theirs"), [("Hub", "Theirs"), (None, "Theirs"), ("Hub", None)])
def test_an_entry_changed_on_both_sides_waits_for_staff(server, hubs, theirs, published, for_hub):
    edit_draft("DoorLevers", onFail=None)
    edit_draft("DoorRattle", deleted=hubs is None, message=hubs)
    server.edit("DoorRattle", message=theirs) if theirs else server.delete("DoorRattle")
    if published:
        edit_draft("DoorOpen", material="GLASS")
        publish()
    server.sync()
    assert list(server.conflicts()) == ["DoorRattle"]
    assert message(server) == (hubs, theirs)
    assert server.entry("DoorOpen")["material"] == ("GLASS" if published else "AIR")
    server.settle(for_hub=for_hub)
    server.sync()
    kept = hubs if for_hub else theirs
    assert message(server) == (kept, kept if published else theirs)
    publish()
    server.sync()
    assert (message(server), server.conflicts()) == ((kept, kept), {})


def test_a_conflict_ends_when_a_side_gives_way(server):
    original = server.entry("DoorRattle")["message"]
    edit_draft("DoorRattle", message="Hub")
    for theirs, conflicts in (("Theirs", 1), (original, 0), ("Again", 1), ("Hub", 0)):
        server.edit("DoorRattle", message=theirs)
        server.sync()
        assert (message(server), server.link.conflicts.count()) == (("Hub", theirs), conflicts)


def test_a_choice_does_not_apply_to_an_edit_that_staff_have_not_seen(server):
    edit_draft("DoorRattle", message="Hub")
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    mark = server.conflicts()["DoorRattle"].mark
    server.edit("DoorRattle", message="Later")
    server.sync()
    with pytest.raises(StaleError):
        settle_conflicts(server.link, [mark], for_hub=True, actor="test")


def test_a_choice_holds_though_the_link_moves_on_meanwhile(server):
    edit_draft("DoorRattle", message="Hub")
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    as_read, mark = server.link, server.conflicts()["DoorRattle"].mark
    server.edit("DoorLevers", timeLimit=22)
    server.sync()
    assert server.link.version > as_read.version
    settle_conflicts(as_read, [mark], for_hub=True, actor="test")
    assert server.conflicts() == {}


@pytest.mark.parametrize("published", [True, False])
def test_edits_to_different_fields_of_one_entry_merge(server, published):
    edit_draft("DoorLevers", timeLimit=22)
    if published:
        publish()
    server.edit("DoorLevers", cooldownOnFail=9)
    server.sync()
    assert timing(drafted("DoorLevers").data) == (22, 9)
    assert timing(server.entry("DoorLevers")) == (22 if published else None, 9)
    assert not server.conflicts()


def test_only_the_same_field_asks_and_each_is_chosen_alone(server):
    edit_draft("DoorLevers", timeLimit=22, cooldownOnFail=2, name="renamed")
    publish()
    server.edit("DoorLevers", timeLimit=44, cooldownOnFail=4, activationRadius=5)
    server.sync()
    (conflict,) = server.conflicts().values()
    assert sorted(conflict.fields) == [".cooldownOnFail", ".timeLimit"]
    for entry in (drafted("DoorLevers").data, server.entry("DoorLevers")):
        assert (entry["name"], entry["activationRadius"]) == ("renamed", 5)
    assert timing(server.entry("DoorLevers")) == (44, 4)
    settle_fields(server.link, conflict.mark, [".cooldownOnFail"], actor="test")
    server.sync()
    assert timing(drafted("DoorLevers").data) == timing(server.entry("DoorLevers")) == (22, 4)
    assert not server.conflicts()


def test_two_changes_to_one_position_are_a_conflict_and_never_a_mixture(server):
    def levers(*block):
        return [{"position": entries.at(*block), "orderIndex": 0}]

    edit_draft("DoorLevers", levers=levers(10, 63, -20))
    publish()
    server.sync()
    edit_draft("DoorLevers", levers=levers(11, 63, -20))
    server.edit("DoorLevers", levers=levers(10, 63, -7))
    server.sync()
    assert [conflict.fields for conflict in server.conflicts().values()] == [[".levers"]]
    assert drafted("DoorLevers").data["levers"] == levers(11, 63, -20)
    assert server.entry("DoorLevers")["levers"] == levers(10, 63, -7)


def test_a_move_on_one_side_and_an_edit_on_the_other_merge(server):
    edit_draft("DoorRattle", message="Hub")
    entry = server.entry("DoorRattle")
    server.delete("DoorRattle")
    server.add("Other", entry)
    server.sync()
    assert (drafted("DoorRattle").page.key, message(server)[0]) == ("Other", "Hub")


def test_an_entry_whose_type_was_changed_is_not_mixed_with_the_old_one(server):
    edit_draft("DoorRattle", message="Hub")
    server.edit("DoorRattle", type="simple_action")
    server.sync()
    assert drafted("DoorRattle").data["type"] != "simple_action"
    assert server.conflicts()["DoorRattle"].fields is None


def test_an_edit_that_the_draft_has_undone_can_be_undone_on_the_server(server):
    original = server.entry("DoorRattle")["message"]
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    edit_draft("DoorRattle", message=original)
    write_release(server.link, 1, actor="test")
    server.sync()
    assert message(server) == (original, original)


def test_a_page_deleted_on_one_server_stays_on_its_clone(server, folder):
    clone = folder("clone").connect()
    clone.sync()
    (server.path / "pages/DoorPuzzles.json").unlink()
    for _ in range(2):
        server.sync()
        clone.sync()
        assert (server.entry("DoorLevers"), bool(clone.entry("DoorLevers"))) == (None, True)
        publish()
    (clone.path / "pages/DoorPuzzles.json").unlink()
    clone.sync()
    assert not drafted("DoorLevers")


def test_a_deleted_page_that_the_hub_has_added_to_waits_for_staff(server):
    edit_draft("DoorLevers", amount=4)
    publish()
    (server.path / "pages/DoorPuzzles.json").unlink()
    server.sync()
    assert (list(server.conflicts()), server.entry("DoorLevers")) == (["DoorPuzzles"], None)
    server.settle(for_hub=True)
    server.sync()
    assert server.entry("DoorLevers")["amount"] == 4


def test_an_entry_added_to_a_page_that_the_hub_has_deleted_is_kept(server):
    Page.objects.filter(key="DoorPuzzles").update(deleted=True)
    publish()
    server.add("DoorPuzzles", entries.lock())
    server.sync()
    assert [entry["id"] for entry in server.pages()["DoorPuzzles"]["entries"]] == ["lock"]
    publish()
    server.sync()
    assert drafted("lock", "survival")
    assert server.entry("lock")


def test_a_wiped_folder_empties_nothing_and_can_be_filled_again(server):
    pages = server.pages()
    shutil.rmtree(server.path / "pages")
    (server.path / "snippets.yml").unlink()
    before = server.files()
    server.sync()
    assert server.files() == before
    assert (Page.objects.live().count(), Snippet.objects.count()) == (3, 3)
    server.settle(for_hub=True)
    server.sync()
    assert server.pages() == pages


def test_a_snippet_edited_on_one_server_comes_up_and_stays_its_own(server, folder):
    clone = folder("clone").connect()
    clone.sync()
    before = clone.files()
    text = (server.path / "snippets.yml").read_text()
    server.save("snippets.yml", text.replace("stuck", "jammed"))
    server.sync()
    assert "jammed" in Snippet.objects.get(key__startswith="content.").value
    publish()
    clone.sync()
    assert clone.files() == before


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.long
def test_no_edit_is_lost_in_any_order_of_edits_publishes_and_crashes(server, seed):
    dice, keys = random.Random(seed), ["DoorRattle", "DoorOpen", "DoorFact", "DoorLevers"]
    # Edits that nobody has yet replaced knowingly: by editing on top of them, or by choosing.
    owed = set()

    def names(key):
        return drafted(key).data["name"], server.entry(key)["name"]

    for turn in range(40):
        key, name = dice.choice(keys), f"edit {turn}"
        match dice.choice(["hub", "server", "publish", "sync", "sync", "crash", "race", "settle"]):
            case "hub":
                owed = owed - {names(key)[0]} | {name}
                edit_draft(key, name=name)
            case "server" | "race" as step:
                writes = server.survey().writes if step == "race" else []
                owed = owed - {names(key)[1]} | {name}
                server.edit(key, name=name)
                server.write(writes)
            case "publish":
                publish()
            case "sync":
                server.sync()
            case "crash":
                server.write(server.survey().writes[: dice.randrange(3)])
                server.connect()
            case "settle" if conflicts := server.conflicts():
                for_hub = dice.random() < 0.5
                lost = (each.server if for_hub else each.hub for each in conflicts.values())
                owed -= {each["data"]["name"] for each in lost}
                server.settle(for_hub=for_hub)
        assert owed <= {name for key in keys for name in names(key)}
