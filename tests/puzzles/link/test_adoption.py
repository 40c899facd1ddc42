from puzzles.content.models import Page, Snippet
from puzzles.formats.importing import import_typewriter
from puzzles.link.differences import Comparison, write_release
from tests.support import draft, entries
from tests.support.linking import drafted, edit_draft, publish

COOLDOWN = "content.puzzle.play.cooldown_wait"


def servers_of(key):
    pages = Page.objects.live().filter(key=key).order_by("pk")
    return [sorted(server.name for server in page.servers.all()) for page in pages]


def test_adopting_and_publishing_leave_the_files_as_they_were(folder):
    server = folder("survival")
    server.edit("DoorLevers", amount="3", unknownKey={"kept": True})
    server.add("odd", {"id": "area", "name": "a", "type": "puzzle_area"}, "manifest")
    server.add("odd", {"id": "twice", "blueprintId": "other_extension", "triggers": ["area"]})
    server.add("odd", {"id": "twice", "type": "other_extension"})
    before = server.files()
    server.connect().sync()
    assert servers_of("DoorPuzzles") == [["survival"]]
    assert drafted("DoorLevers").data["unknownKey"] == {"kept": True}
    assert Snippet.objects.get(key="greeter.pause").value == 40
    publish()
    server.sync()
    assert server.files() == before
    assert not server.link.reload_due
    assert server.link.server.stream.release == 1


def test_clones_share_equal_pages_and_keep_differing_ones_apart(folder):
    one, other, bare = folder("one"), folder("other"), folder("bare")
    other.edit("DoorLevers", cooldownOnFail=9)
    other.save("snippets.yml", "content:\n  puzzle:\n    play:\n      cooldown_wait: Ours\n")
    (bare.path / "snippets.yml").unlink()
    before = [each.files() for each in (bare, one, other)]
    for each in (bare, one, other):
        each.connect().sync()
    publish()
    for each in (bare, one, other):
        each.sync()
    assert [each.files() for each in (bare, one, other)] == before
    assert servers_of("DoorActions") == [["bare", "one", "other"]]
    assert servers_of("DoorPuzzles") == [["bare", "one"], ["other"]]
    assert drafted("DoorLevers", "other").data["cooldownOnFail"] == 9

    Snippet.objects.filter(key=COOLDOWN).update(value="For all")
    publish()
    for each in (bare, one, other):
        each.sync()
        assert "For all" in (each.path / "snippets.yml").read_text()


def test_a_server_with_no_pages_gets_those_for_all_servers_at_once(folder):
    draft.publish(entries.levers())
    draft.publish(entries.lock(), servers=["elsewhere"])
    server = folder("new", None).connect()
    server.sync()
    assert server.entry("door")
    assert not server.entry("lock")
    assert server.link.reload_due


def test_a_server_with_pages_gets_them_only_with_a_publish_that_changes_something(folder):
    draft.publish(entries.say("everywhere"))
    server = folder("survival").connect()
    before = server.files()
    server.sync()
    publish()
    server.sync()
    assert server.files() == before
    assert {each.key for each in Comparison(server.link).unwritten} == {"sequence", "everywhere"}
    edit_draft("DoorRattle", message="New")
    publish()
    server.sync()
    assert server.entry("everywhere")


def test_staff_can_have_them_written_without_a_publish(folder):
    draft.publish(entries.say("everywhere"))
    server = folder("survival").connect()
    server.sync()
    edit_draft("DoorRattle", message="Not published")
    write_release(server.link, 1, actor="test")
    server.sync()
    assert server.entry("everywhere")
    assert "rattles" in server.entry("DoorRattle")["message"]


def test_an_entry_deleted_before_the_first_publish_goes_with_it(folder):
    server = folder("survival").connect()
    server.sync()
    edit_draft("DoorOpen", deleted=True)
    publish()
    server.sync()
    assert not server.entry("DoorOpen")


def test_a_page_for_all_servers_that_differs_is_not_forced_on_a_clone(folder):
    source, clone = folder("source"), folder("clone")
    import_typewriter(source.path, actor="test")
    publish()
    source.connect().sync()
    clone.delete("DoorOpen")
    before = clone.files()
    clone.connect().sync()
    clone.sync()
    publish()
    clone.sync()
    assert clone.files() == before
    assert servers_of("DoorActions") == [["source"], ["clone"]]


def test_edits_on_both_sides_since_an_import_are_all_kept(folder):
    server = folder("survival")
    import_typewriter(server.path, actor="test", server="survival")
    edit_draft("DoorRattle", message="Hub")
    edit_draft("DoorLevers", amount=4)
    Snippet.objects.filter(key=COOLDOWN).update(value="Hub's")
    server.edit("DoorOpen", material="GLASS")
    server.edit("DoorLevers", amount=5)
    before = server.files()
    server.connect().sync()
    assert server.files() == before
    assert drafted("DoorOpen").data["material"] == "GLASS"
    assert list(server.conflicts()) == ["DoorLevers"]
    publish()
    server.sync()
    assert server.entry("DoorRattle")["message"] == "Hub"
    assert "Hub's" in (server.path / "snippets.yml").read_text()
    assert (server.entry("DoorLevers")["amount"], drafted("DoorLevers").data["amount"]) == (5, 4)
