import json
import shutil
from datetime import timedelta

from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from puzzles.client.link import frames
from puzzles.client.link.content import digests
from puzzles.content.models import Entry
from puzzles.link.models import Link
from puzzles.link.status import Remedy
from puzzles.servers.actions import server_named
from puzzles.servers.models import Stream
from tests.support import draft, entries
from tests.support.linking import edit_draft, publish, status_of
from tests.support.paper import DOOR


def test_a_release_from_publish_to_play(folder):
    server = folder("survival").connect()
    seen = [server.status.state]
    for step in (server.sync, publish, server.sync):
        step()
        seen.append(server.status.state)
    edit_draft("DoorLevers", timeLimit=22)
    for step in (publish, server.survey, server.sync, server.reload, server.sync):
        step()
        seen.append(server.status.state)
    assert seen == [
        "waiting", "waiting", "sending", "playing",
        "sending", "sending", "reload_due", "reload_due", "playing",
    ]  # fmt: skip
    assert server.link.minecraft == "1.21.4"


def test_a_server_that_an_import_added_waits_and_one_that_was_cut_off_is_blocked(db, admin_client):
    call_command("import_typewriter", DOOR, "--server", "survival")
    [shown] = admin_client.get("/api/v1/servers/").json()
    assert (shown["state"], shown["tone"]) == ("waiting", "plain")
    assert "does not reach it" in shown["text"]
    assert "SFTP" in admin_client.get(shown["remedy"]["url"]).text

    Stream.objects.create(server=server_named("survival"))
    assert (status_of("survival").state, status_of("survival").remedy) == ("blocked", Remedy.TOKEN)


def test_a_player_cannot_pass_for_a_reload_in_chat(server):
    edit_draft("DoorLevers", timeLimit=22)
    publish()
    server.sync()
    server.log(
        "<Steve> [12:00:00] [Server thread/INFO]: [Typewriter] Loaded 1 entries from 1 pages."
    )
    server.sync()
    assert server.status.state == "reload_due"


def test_an_outage_keeps_the_time_at_which_it_began(server):
    server.host.stop()
    server.sync()
    first = server.status
    assert (first.state, first.tone) == ("unreachable", "bad")
    server.connect().sync()
    assert server.status.since == first.since
    server.host.start()
    server.sync()
    assert (server.status.state, server.status.since) == ("playing", None)


def test_an_agent_that_has_gone_silent_is_unreachable(server):
    Stream.objects.update(seen_at=(then := timezone.now() - timedelta(minutes=1)))
    assert (status_of("survival").state, status_of("survival").since) == ("unreachable", then)


def test_a_host_that_refuses_writes_blocks(server):
    server.host.may_write = False
    edit_draft("DoorLevers", timeLimit=22)
    publish()
    server.sync()
    assert server.status.state == "blocked"
    assert "permission denied" in server.status.text


def test_a_choice_is_not_green_until_it_is_written(server):
    edit_draft("DoorRattle", message="Hub")
    publish()
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    assert server.status.remedy is Remedy.CHOOSE
    server.settle(for_hub=True)
    assert server.status.state == "sending"


def test_a_server_that_lacks_the_pages_for_all_is_not_said_to_play_the_release(folder):
    draft.publish(entries.say("everywhere"))
    server = folder("survival").connect()
    server.sync()
    assert (server.status.state, server.status.remedy) == ("blocked", Remedy.WRITE)
    assert "lacks part of release 1, which was published before it" in server.status.text


def test_the_first_release_of_the_agent_is_given_only_what_it_will_write(server):
    def survey(**fields):
        files = digests(server.agent.content.files)
        return server.hub.answer(frames.Survey(files=files, **fields))

    edit_draft("DoorLevers", timeLimit=22)
    publish()
    assert survey(staging=True).writes == []
    assert "old version" in server.status.text
    shutil.rmtree(server.path / "staging")
    assert [write.path for write in survey().writes] == ["pages/DoorPuzzles.json"]
    survey(rcon=True, troubles=["RCON at 127.0.0.1:1 refused the password."])
    assert server.status.state == "blocked"
    server.hub.answer(frames.Survey(files=None, troubles=["Cannot read . over SFTP: failure."]))
    assert Link.objects.get().down_since


def test_files_that_typewriter_has_not_loaded_are_not_said_to_be_played(server):
    server.connect("rcon").sync()
    server.edit("DoorLevers", timeLimit=15)
    server.sync()
    assert (server.status.remedy, server.commands) == (Remedy.RELOAD, [])
    server.reload()
    server.sync()
    assert server.status.state == "playing"

    sound = (server.path / "pages/DoorActions.json").read_text()
    server.save("pages/DoorActions.json", "{")
    server.restart()
    server.sync()
    server.save("pages/DoorActions.json", sound)
    server.sync()
    assert (server.playing, server.status.state) == (None, "reload_due")


def test_half_a_character_from_the_server_is_refused_by_name_until_it_is_mended(server):
    good = (server.path / "pages/DoorActions.json").read_text()
    page = json.loads(good)
    page["entries"].append(entries.say("hi", message="\ud83d"))
    server.save("pages/DoorActions.json", json.dumps(page))
    server.sync()
    assert (server.status.state, Entry.objects.filter(key="hi").exists()) == ("blocked", False)
    assert "pages/DoorActions.json, line 1: The entry 'hi (hi)'" in server.status.text
    server.save("pages/DoorActions.json", good)
    server.sync()
    assert server.link.obstacles == []


def test_half_a_character_that_a_release_already_holds_blocks_nothing(server):
    edit_draft("DoorLevers", completionMessage="\ud83d")
    publish()
    server.sync()
    path = server.path / "pages/DoorPuzzles.json"
    server.save(
        "pages/DoorPuzzles.json", json.dumps(json.loads(path.read_text()) | {"name": "New"})
    )
    server.sync()
    assert (server.entry("DoorLevers")["completionMessage"], server.link.obstacles) == (
        "\ud83d",
        [],
    )


def test_a_file_with_a_stray_byte_is_named_on_the_servers_page(server, admin_client):
    def page():
        return admin_client.get(reverse("linking:status", args=[server.link.pk])).text

    for stray, is_named in ((b"\xe9", True), (b"", False)):
        (server.path / "snippets.yml").write_bytes("one: é é\ntwo: a".encode() + stray + b"\n")
        server.connect().sync()
        assert ("<strong>snippets.yml</strong> is not saved as UTF-8" in page()) == is_named
