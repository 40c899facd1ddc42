"""Links that real hubs run themselves."""

from datetime import timedelta
from uuid import UUID

from anyio.from_thread import start_blocking_portal
from django.utils import timezone

from puzzles.link import figures, runner
from puzzles.link.commands import queue_reset
from puzzles.link.connections import add_linked_server, disconnect_server
from puzzles.rules.space import Block, Box
from puzzles.servers.actions import remove_server, rename_server
from puzzles.servers.blocks.reading import KnownWorld
from puzzles.servers.blocks.requests import note_view
from puzzles.servers.models import Stream
from tests.support.hosting import API_KEY, PASSWORD
from tests.support.hub import Hub, eventually
from tests.support.linking import connection_to, drafted, edit_draft, publish, status_of
from tests.support.paper import STEVE, PaperServer


def test_each_link_runs_once_among_hubs_and_outlives_any_of_them(hub, host, tmp_path):
    papers = {name: PaperServer(tmp_path / name) for name in ("lobby", "survival")}
    lobby, survival = (
        add_linked_server(name, connection_to(paper, host, "panel"), actor="test")
        for name, paper in papers.items()
    )

    def deliver(limit, *names):
        edit_draft("DoorLevers", timeLimit=limit)
        publish()
        eventually(lambda: all(status_of(name).state == "playing" for name in names))
        assert {paper.plays("DoorLevers")["timeLimit"] for paper in papers.values()} == {limit}

    eventually(lambda: all("It is linked" in status_of(name).text for name in papers))
    assert drafted("DoorLevers")
    with Hub.on_test_database(tmp_path / "spare") as spare:
        spare.start()
        deliver(22, *papers)
        assert host.sign_ins == 2

        hub.kill()
        eventually(lambda: host.sign_ins == 4)
        rename_server(lobby, "hall", actor="test")
        deliver(33, "hall", "survival")
        assert len(host.sessions) == 2
        assert [paper.commands for paper in papers.values()] == [["tw reload"] * 2] * 2

        remove_server(lobby, actor="test")
        disconnect_server(survival, actor="test")
        eventually(lambda: not host.sessions)
        assert spare.stop() == 0
        assert not any(each in hub.output + spare.output for each in (PASSWORD, API_KEY))


def test_a_link_is_taken_from_a_process_whose_heartbeat_has_stopped(idle_hub, host, tmp_path):
    add_linked_server("lobby", connection_to(PaperServer(tmp_path / "lobby"), host), actor="test")
    Stream.objects.update(connected=True, seen_at=timezone.now() - timedelta(minutes=1))
    host.password = "changed"
    idle_hub.start()
    eventually(lambda: status_of("lobby").remedy == "Enter the passwords")
    assert host.passwords == [PASSWORD]


def test_a_fault_in_the_hub_shows_and_holds_up_no_publish(
    transactional_db, host, tmp_path, monkeypatch
):
    def fail(*_):
        raise RuntimeError

    monkeypatch.setattr(runner, "_AFTER_OUTAGE", 0.1)
    monkeypatch.setattr(runner, "_AFTER_FAULT", 0.1)
    paper = PaperServer(tmp_path / "lobby")
    add_linked_server("lobby", connection_to(paper, host), actor="test")
    with monkeypatch.context() as faulty, start_blocking_portal() as portal:
        faulty.setattr(figures, "store_totals", fail)
        running = portal.start_task_soon(runner.Runner().run)
        eventually(lambda: "The hub fails on" in status_of("lobby").text)
        since = status_of("lobby").since
        edit_draft("DoorLevers", timeLimit=22)
        publish()
        eventually(lambda: (paper.entry("DoorLevers") or {}).get("timeLimit"))
        assert (status_of("lobby").since, host.sign_ins) == (since, 1)
        faulty.undo()
        eventually(lambda: status_of("lobby").state == "reload_due")
        running.cancel()


def test_a_resting_link_is_woken_by_a_publish_a_command_and_a_builders_look(
    transactional_db, host, tmp_path, monkeypatch
):
    monkeypatch.setattr(runner, "SFTP_POLL", 3600)
    paper = PaperServer(tmp_path / "lobby")
    paper.name(Steve=STEVE)
    paper.world().put((900, 64, 900), "lever").save()
    lobby = add_linked_server("lobby", connection_to(paper, host, "rcon"), actor="test")
    with start_blocking_portal() as portal:
        running = portal.start_task_soon(runner.Runner().run)
        eventually(lambda: "It is linked" in status_of("lobby").text)
        edit_draft("DoorLevers", timeLimit=22)
        publish()
        eventually(lambda: status_of("lobby").state == "playing" and paper.commands)
        assert paper.plays("DoorLevers")["timeLimit"] == 22
        queue_reset("DoorLevers", UUID(STEVE), actor="test")
        eventually(lambda: "typewriter puzzle admin reset Steve DoorLevers" in paper.commands)
        lever = Block("world", 900, 64, 900)
        note_view(lobby, Box(lever, lever))
        eventually(lambda: list(KnownWorld(lobby).read(Box(lever, lever)).volume.reals()))
        running.cancel()
