"""Typewriter's own panel, whose copy of the pages falls behind whenever the hub writes."""

import shutil

import pytest

from puzzles.client.link.folder import aside
from puzzles.content.actions.drafts import StaleError
from puzzles.content.actions.publishing import restore_release
from puzzles.content.actions.reverting import revert_draft
from puzzles.content.models import Page, Release
from puzzles.formats.exporting import export_typewriter
from puzzles.formats.importing import import_typewriter
from puzzles.link.differences import Comparison, settle_conflicts
from puzzles.servers.actions import remove_server
from tests.support import draft, entries
from tests.support.linking import drafted, edit_draft, publish

pytestmark = pytest.mark.once


def deliver(server, key="DoorLevers", **fields):
    edit_draft(key, **fields)
    publish()
    server.sync()
    server.reload()
    server.sync()


def restart(server):
    """A real one takes long enough for the link to look in between."""
    server.stop()
    server.sync()
    server.start()
    server.sync()


def limits(server):
    """In the draft, and in the files."""
    return drafted("DoorLevers").data.get("timeLimit"), server.entry("DoorLevers").get("timeLimit")


def work(server):
    return Comparison(server.link).panel_work


def test_every_publish_arrives_though_each_reload_writes_staging(server):
    for limit in (22, 33, 44):
        deliver(server, timeLimit=limit)
        assert server.plays("DoorLevers")["timeLimit"] == limit
        assert (server.status.state, work(server)) == ("playing", [])
    assert "timeLimit" not in server.panel.entry("DoorLevers")
    assert server.link.writes == 3


@pytest.mark.parametrize("logs", [True, False])
@pytest.mark.parametrize("looks_between", [True, False])
def test_a_stale_publish_gives_its_real_edits_and_takes_nothing_away(folder, logs, looks_between):
    server = folder("survival", logs=logs).connect()
    server.sync()
    deliver(server, timeLimit=22)
    draft.draft(entries.say("added"), servers=["survival"])
    edit_draft("DoorLevers", onFail=None)
    edit_draft("DoorRattle", deleted=True)
    deliver(server, timeLimit=33)
    server.panel.edit("DoorLevers", cooldownOnFail=9)
    if looks_between:
        server.sync()
    server.panel.publish()
    assert (server.entry("added"), limits(server)) == (None, (33, None))
    server.sync()
    assert limits(server) == (33, 33)
    assert drafted("DoorLevers").data["cooldownOnFail"] == 9
    assert server.entry("DoorLevers")["cooldownOnFail"] == 9
    assert drafted("added")
    assert server.entry("added")
    assert (drafted("DoorRattle"), server.entry("DoorRattle")) == (None, None)
    assert {"cellar_door", "added", "rattle"} <= set(server.link.put_back)
    assert (server.conflicts(), server.status.state) == ({}, "reload_due")


def test_a_page_that_the_hub_deleted_does_not_come_back(server):
    draft.publish(entries.say("brief"), servers=["survival"])
    server.sync()
    restart(server)
    Page.objects.filter(key="sequence_survival").update(deleted=True)
    deliver(server)
    server.panel.publish()
    assert server.entry("brief")
    server.sync()
    assert (drafted("brief"), server.entry("brief"), server.conflicts()) == (None, None, {})


def dispute_the_time_limit(server):
    deliver(server, timeLimit=22)
    server.panel.edit("DoorLevers", timeLimit=44)
    server.panel.publish()
    server.sync()


@pytest.mark.parametrize(("for_hub", "kept"), [(True, 22), (False, 44)])
def test_a_stale_edit_of_the_field_that_the_hub_changed_asks(server, for_hub, kept):
    dispute_the_time_limit(server)
    assert (limits(server), server.status.state) == ((22, 44), "blocked")
    server.settle(for_hub=for_hub)
    server.sync()
    assert limits(server) == (kept, kept)


@pytest.mark.parametrize(("for_hub", "kept"), [(True, 22), (False, 44)])
def test_a_choice_stands_though_the_hub_has_since_written_another_field(server, for_hub, kept):
    dispute_the_time_limit(server)
    shown = server.conflicts()["DoorLevers"]
    deliver(server, cooldownOnFail=9)
    assert server.conflicts()["DoorLevers"].server != shown.server
    settle_conflicts(server.link, [shown.mark], for_hub=for_hub, actor="test")
    server.sync()
    assert limits(server) == (kept, kept)
    assert server.entry("DoorLevers")["cooldownOnFail"] == 9


def test_a_choice_is_refused_if_a_value_that_was_shown_has_changed(server):
    dispute_the_time_limit(server)
    shown = server.conflicts()["DoorLevers"]
    edit_draft("DoorLevers", timeLimit=23)
    with pytest.raises(StaleError, match="since you looked"):
        settle_conflicts(server.link, [shown.mark], for_hub=False, actor="test")
    assert limits(server) == (23, 44)


def test_a_stale_deletion_of_what_the_hub_changed_asks(server):
    deliver(server, "DoorRattle", message="Hub")
    server.panel.delete("DoorRattle")
    server.panel.publish()
    server.sync()
    assert list(server.conflicts()) == ["DoorRattle"]
    assert drafted("DoorRattle").data["message"] == "Hub"


def test_after_a_restart_the_panel_is_current_and_may_undo_the_hubs_edit(server):
    deliver(server, cooldownOnFail=22)
    restart(server)
    assert server.panel.entry("DoorLevers")["cooldownOnFail"] == 22
    server.panel.edit("DoorLevers", cooldownOnFail=0)
    server.sync()
    assert work(server) == [("Changed", "entry cellar_door")]
    server.panel.publish()
    server.sync()
    assert drafted("DoorLevers").data["cooldownOnFail"] == 0
    assert (server.link.put_back, server.conflicts()) == ([], {})


def test_staging_written_under_a_running_server_does_not_make_the_panel_current(server):
    deliver(server, timeLimit=22)
    assert server.entry("DoorLevers", "staging")["timeLimit"] == 22
    server.restart()
    server.sync()
    server.panel.publish()
    server.sync()
    assert limits(server) == (22, 22)


def test_unpublished_work_is_shown_and_outlives_publishes_and_restarts(server):
    server.panel.edit("DoorRattle", message="Half done")
    server.panel.add("DoorActions", entries.say("sketch"))
    server.panel.delete("DoorReward")
    deliver(server, "DoorOpen", material="GLASS")
    restart(server)
    assert sorted(verb for verb, _ in work(server)) == ["Added", "Changed", "Deleted"]
    panel = server.panel
    assert (panel.entry("DoorRattle")["message"], panel.entry("DoorReward")) == ("Half done", None)
    assert panel.entry("sketch")
    assert panel.entry("DoorOpen")["material"] == "GLASS"
    assert not drafted("sketch")
    panel.publish()
    server.sync()
    assert (work(server), drafted("DoorReward")) == ([], None)
    assert drafted("DoorRattle").data["message"] == "Half done"


def test_work_that_was_there_before_the_link_is_left_alone(folder):
    server = folder("survival")
    server.panel.delete("DoorRattle")
    staged = server.pages("staging")
    server.connect().sync()
    assert (server.pages("staging"), work(server)) == (staged, [("Deleted", "entry rattle")])


def test_staging_from_before_an_export_is_not_taken_for_work(folder):
    server = folder("survival")
    import_typewriter(server.path, actor="test", server="survival")
    edit_draft("DoorLevers", timeLimit=22)
    publish()
    server.edit("DoorLevers", timeLimit=22)
    server.connect().sync()
    assert work(server) == []
    server.panel.publish()
    server.sync()
    assert limits(server) == (22, 22)


def test_an_edit_by_hand_is_not_undone_in_the_draft_by_a_panel_that_never_saw_it(server):
    server.edit("DoorLevers", timeLimit=15)
    server.sync()
    server.reload()
    server.panel.publish()
    server.sync()
    assert limits(server) == (15, 15)


def test_a_backup_put_back_by_hand_is_an_edit(server):
    original = (server.path / "pages/DoorPuzzles.json").read_text()
    deliver(server, timeLimit=22)
    server.save("pages/DoorPuzzles.json", original)
    server.sync()
    assert limits(server) == (None, None)


def test_the_hub_never_leaves_a_staging_folder_of_its_own_making(server):
    edit_draft("DoorLevers", timeLimit=22)
    publish()

    def publish_just_then(verb, path):
        if (verb, path) == ("rename", "plugins/Typewriter/staging/DoorPuzzles.json"):
            server.host.before_change = lambda *change: None
            server.panel.publish()

    server.host.before_change = publish_just_then
    server.sync()
    assert not (server.path / "staging").exists()
    assert limits(server) == (22, 22)


def test_a_broken_staging_file_holds_up_nothing(server):
    server.save("staging/DoorData.json", "{")
    edit_draft("DoorLevers", timeLimit=22)
    publish()
    server.sync()
    assert limits(server) == (22, 22)
    assert (server.path / "staging/DoorData.json").read_text() == "{"


@pytest.mark.parametrize("route", ["clone", "export", "linked again"])
def test_a_panel_that_was_behind_before_the_link_takes_nothing_away(folder, route):
    server = folder("survival")
    if route == "export":
        import_typewriter(server.path, actor="test", server="survival")
    else:
        server.connect().sync()
    draft.draft(entries.say("added"), servers=["survival"])
    edit_draft("DoorLevers", timeLimit=22, onComplete=None)
    edit_draft("DoorReward", deleted=True)
    publish()
    if route == "export":
        export_typewriter(server.path, server="survival")
        server.restart()
    else:
        server.sync()
    if route == "clone":
        server.stop()
        original, server = server, folder("clone", sample=None)
        shutil.copytree(original.path, server.path, dirs_exist_ok=True)
        server.start()
    elif route == "linked again":
        remove_server(server.link.server, actor="test")
    server.connect().sync()
    assert work(server) == []
    server.panel.publish()
    server.sync()
    assert (limits(server), server.conflicts()) == ((22, 22), {})
    assert (bool(server.entry("added")), server.entry("DoorReward")) == (True, None)


def test_a_rollback_leaves_the_servers_own_edit_of_another_field(server):
    deliver(server, timeLimit=22)
    server.panel.edit("DoorLevers", cooldownOnFail=9)
    server.panel.publish()
    server.sync()
    restore_release(Release.objects.get(number=1), actor="test")
    server.sync()
    entry = server.entry("DoorLevers")
    assert (entry.get("timeLimit"), entry["cooldownOnFail"]) == (None, 9)


def test_a_panel_that_started_while_a_page_was_set_aside_has_not_deleted_it(server):
    server.panel.publish()
    server.sync()
    (server.path / "pages/DoorPuzzles.json").rename(server.path / aside("pages/DoorPuzzles.json"))
    server.kill()
    server.start()
    server.connect("rcon").sync()
    assert (work(server), server.commands) == ([], ["tw reload"])
    assert server.plays("DoorLevers")
    server.panel.publish()
    server.sync()
    assert (bool(server.entry("DoorLevers")), server.conflicts()) == (True, {})


def test_discarding_the_draft_leaves_what_was_published_in_the_panel(server):
    server.panel.add("Quest", entries.say("quest"))
    server.panel.edit("DoorRattle", message="Theirs")
    server.panel.delete("DoorOpen")
    server.panel.publish()
    server.sync()
    theirs = server.pages()
    edit_draft("DoorRattle", name="discarded")
    revert_draft(Release.objects.get(), actor="test")
    draft.publish(entries.say("elsewhere"), servers=["lobby"])
    server.sync()
    assert server.pages() == theirs
    assert drafted("DoorRattle").data == server.entry("DoorRattle")
    assert (bool(drafted("quest")), drafted("DoorOpen")) == (True, None)


def test_going_back_leaves_a_server_that_was_linked_later_its_pages(server, folder):
    clone, lobby = folder("clone"), folder("lobby", sample=None)
    lobby.add("Welcome", entries.say("greeting"))
    for each in (clone, lobby):
        each.connect().sync()
    deliver(server, timeLimit=22)
    clone.sync()
    own, first = lobby.files(), Release.objects.get(number=1)
    restore_release(first, actor="test")
    revert_draft(first, actor="test")
    assert not publish().is_new
    for each in (server, clone, lobby):
        each.sync()
        assert each.status.state != "blocked"
    assert (lobby.files(), clone.pages()) == (own, server.pages())
    assert limits(clone) == (None, None)


def test_a_server_that_is_added_again_has_its_own_pages_back(server):
    remove_server(server.link.server, actor="test")
    edit_draft("DoorLevers", timeLimit=36)
    server.connect().sync()
    assert (Page.objects.live().count(), limits(server)) == (3, (36, None))
    publish()
    server.sync()
    assert limits(server) == (36, 36)
