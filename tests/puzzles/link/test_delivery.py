import pytest

from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Page, Snippet
from puzzles.link.differences import write_release
from puzzles.link.reloads import ask_reload, choose_reloads, confirm_reload
from tests.support import draft, entries
from tests.support.linking import drafted, edit_draft, publish

pytestmark = pytest.mark.once


def changed(before, after):
    return {path for path in before | after if before.get(path) != after.get(path)}


def test_a_publish_writes_only_what_it_changes_and_backs_that_up(server):
    server.save("pages/notes.txt", "mine")
    before = server.files()
    edit_draft("DoorLevers", amount=4)
    server.sync()
    assert server.files() == before
    publish()
    server.sync()
    backup, page = sorted(changed(before, server.files()))
    assert page == "pages/DoorPuzzles.json"
    assert backup.startswith("backup/")
    assert server.files()[backup][0] == before[page][0]
    assert server.entry("DoorLevers")["amount"] == 4
    assert server.link.server.stream.release == 2
    assert drafted("DoorLevers").version == 2


def test_a_public_description_is_one_more_key_of_its_entry_and_outlasts_the_servers_edits(server):
    before = server.entry("DoorLevers")
    edit_draft("DoorLevers", publicDescription="Three levers.")
    publish()
    server.sync()
    assert server.entry("DoorLevers") == before | {"publicDescription": "Three levers."}
    server.edit("DoorLevers", amount=4)
    server.sync()
    assert drafted("DoorLevers").data["publicDescription"] == "Three levers."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_other_extensions_snippets_and_comments_stay_to_the_letter(server, line_end):
    file = server.path / "snippets.yml"
    folded = 'chat:\n  format: "one \\\n    two"\n  list:\n      - a\n'
    before = (folded + file.read_text()).replace("\n", line_end)
    file.write_bytes(before.encode())
    Snippet.objects.filter(key="greeter.pause").update(value=1)
    Snippet.objects.filter(key__startswith="content.").update(value="<red>Wait")
    publish()
    server.sync()
    expected = before.replace("<red>The levers are stuck for {seconds}s", "<red>Wait")
    assert file.read_bytes() == expected.encode()


def test_what_only_the_hub_plays_is_left_out_and_survives_the_servers_edits(server):
    draft.draft(entries.entry("words", "word_game"), servers=["survival"])
    edit_draft("DoorReward", triggers=["words", "DoorOpen"])
    edit_draft("DoorFact", group="words")
    publish()
    server.sync()
    assert not server.entry("words")
    assert server.entry("DoorReward")["triggers"] == ["DoorOpen"]
    assert server.entry("DoorFact")["group"] is None
    server.edit("DoorReward", triggers=["DoorRattle"])
    server.edit("DoorFact", comment="Edited")
    server.sync()
    assert drafted("words")
    assert drafted("DoorReward").data["triggers"] == ["DoorRattle", "words"]
    assert drafted("DoorFact").data.items() >= {"group": "words", "comment": "Edited"}.items()


def test_a_switched_off_entry_leaves_the_server_and_stays_in_the_draft(server):
    edit_draft("DoorRattle", enabled=False)
    publish()
    server.sync()
    assert not server.entry("DoorRattle")
    assert drafted("DoorRattle")


def test_orders_that_the_server_has_overtaken_are_dropped(server):
    edit_draft("DoorRattle", message="Hub")
    publish()
    orders = server.survey()
    server.edit("DoorOpen", material="GLASS")
    pages = server.pages()
    assert not server.write(orders.writes)
    assert server.pages() == pages
    assert not list(server.path.rglob("*.partial"))


def test_a_release_that_was_not_made_from_the_draft_undoes_no_edit_of_the_servers(server, folder):
    newcomer = folder("newcomer", None)
    newcomer.add("Own", entries.say("own"))
    newcomer.connect().sync()
    server.edit("DoorOpen", material="GLASS")
    server.sync()
    edit_draft("DoorLevers", amount=4)
    publish_draft(actor="test", trial_server=folder("lobby").connect().server_name)
    for each in (server, newcomer):
        each.sync()
        each.reload()
        each.sync()
        assert "not published yet" in each.status.text
    assert server.entry("DoorOpen")["material"] == "GLASS"
    assert newcomer.entry("own")


@pytest.mark.parametrize("written", [[], [0], [1], [0, 1]])
def test_a_crash_at_any_point_of_a_move_between_pages_is_finished_later(server, written):
    row = drafted("DoorRattle")
    row.page = Page.objects.get(key="DoorData")
    row.save()
    edit_draft("DoorRattle", message="Published")
    publish()
    writes = server.survey().writes
    server.write([writes[index] for index in written])
    edit_draft("DoorRattle", message="Only drafted")
    server.connect().sync()
    homes = [key for key, page in server.pages().items() if "DoorRattle" in str(page["entries"])]
    assert sorted(homes) == ["DoorData", "DoorPuzzles"]
    assert server.entry("DoorRattle")["message"] == "Published"
    assert drafted("DoorRattle").data["message"] == "Only drafted"
    assert not server.link.conflicts.exists()
    assert server.link.reload_due


def test_a_write_that_was_edited_before_it_was_read_back_is_no_conflict(server):
    edit_draft("DoorRattle", message="Published")
    publish()
    server.write(server.survey().writes)
    edit_draft("DoorRattle", message="Only drafted")
    server.edit("DoorOpen", material="GLASS")
    server.connect().sync()
    assert not server.conflicts()
    assert drafted("DoorOpen").data["material"] == "GLASS"
    assert server.link.reload_due


@pytest.mark.parametrize("key", ["../../escape", "..\\..\\escape", "C:\\x", "/x", "CON", "a."])
def test_a_pages_id_cannot_lead_out_of_the_folder(server, key):
    before = set(server.root.parent.rglob("*"))
    Page.objects.create(key=key, name="odd", type="static")
    publish()
    server.sync()
    new = sorted(set(server.root.parent.rglob("*")) - before)
    assert [file.parent for file in new] == [server.path / "pages", server.path / "staging"]
    assert Page.objects.live().count() == 4


def test_a_broken_page_holds_up_writes_and_reloads_and_deletes_nothing(server):
    good = (server.path / "pages/DoorActions.json").read_text()
    server.save("pages/DoorActions.json", good[:80])
    edit_draft("DoorLevers", amount=4)
    publish()
    orders = server.survey()
    assert (orders.writes, orders.reload) == ([], None)
    assert server.link.obstacles[0].startswith("pages/DoorActions.json, line ")
    assert drafted("DoorOpen")
    server.save("pages/DoorActions.json", good)
    server.sync()
    assert (server.entry("DoorLevers")["amount"], server.link.obstacles) == (4, [])


def test_a_broken_snippets_file_is_left_alone_and_holds_up_no_page(server):
    server.save("snippets.yml", "a: [")
    Snippet.objects.filter(key__startswith="content.").update(value="New")
    edit_draft("DoorLevers", amount=4)
    publish()
    server.sync()
    assert (server.path / "snippets.yml").read_text() == "a: ["
    assert server.entry("DoorLevers")["amount"] == 4


def test_a_release_that_would_remove_every_page_waits_for_staff(server):
    Page.objects.update(deleted=True)
    publish()
    server.sync()
    assert len(server.pages()) == 3
    assert "every page" in server.link.obstacles[0]
    write_release(server.link, 2, actor="test")
    server.sync()
    assert server.pages() == {}
    assert len(list(server.path.glob("backup/puzzlehub/pages/*/0001_*.json"))) == 3


def test_a_reload_can_wait_for_staff(server):
    server.connect("rcon").sync()
    choose_reloads(server.link, at_once=False, actor="test")
    edit_draft("DoorLevers", amount=4)
    publish()
    server.sync()
    assert (server.commands, server.status.state) == ([], "reload_due")
    ask_reload(server.link, actor="test")
    server.sync()
    assert (server.commands, server.plays("DoorLevers")["amount"]) == (["tw reload"], 4)


def test_a_confirmed_reload_covers_only_the_writes_before_it(server):
    for amount in (4, 5):
        edit_draft("DoorLevers", amount=amount)
        publish()
        server.sync()
    confirm_reload(server.link, 1, actor="test")
    assert server.status.state == "reload_due"
