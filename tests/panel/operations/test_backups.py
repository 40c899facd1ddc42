import json
import os
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.db import connection
from django.utils import timezone
from filelock import ReadWriteLock

from panel.operations import backups, housekeeping
from puzzles.servers.actions import add_server
from stats.actions.strikes import strike_score
from stats.competitions.models import Competition
from stats.ingest.sources import separate_source
from stats.web.site import change_logo
from tests.stats.plays import DUCK, read
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, chain, fact, give, levers
from tests.support.events import click, clicks, event, join, of_type, uuid_of
from tests.support.hub import Hub
from tests.support.pictures import picture
from tests.support.prizes import finish, played, states, won
from tests.support.saved_world import save_world

ODD = {"id": "odd", "name": "\0 ᴀ", "type": "other_extension", "z": 1.0, "a": None}
SOLVE = (join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS), event("quit", "Steve"))


def tables(path):
    """A backup's rows, less those that change with each start or restore."""
    changing = (
        "play.stream",
        "play.pulse",
        "play.restore",
        "play.bulletin",
        "stats.audit",
        "accounts.",
        "puzzlehub",
    )
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith(changing)]
        return {name: sorted(archive.read(name).splitlines()) for name in names}


def solves(hub):
    return [row["solves"] for row in hub.get("/api/v1/leaderboards/door/").json()["results"]]


def execute(hub, *statements):
    with closing(sqlite3.connect(hub.data / "puzzlehub.sqlite3", isolation_level=None)) as database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def test_a_backup_made_while_serving_restores_on_either_database_and_servers_resume(
    hub, fresh_hub, tmp_path
):
    publish(levers(fact="opened", onComplete="reward"), fact(), give(), ODD, chain("door"))
    for source in ("lobby", "clone"):
        read(source, (DUCK, 3, 1, 40), entry="door", artifact="states")
    separate_source("clone", actor=ACTOR)
    change_logo(picture((64, 64)), actor=ACTOR)
    logo = hub.get("/logo.png").content
    strike_score(DUCK, "door", actor=ACTOR)
    wire = hub.wire(add_server("survival", actor=ACTOR))
    wire.send(*SOLVE, join("Alex", NEAR_LEVERS), *clicks("Alex", LEVERS[:2]))
    wire.applied = 1
    save_world("survival", {(1, 64, 1): "lever"}, spots=[(0, 0)])
    hub.run("backup", tmp_path / "first.zip")
    wire.send(*SOLVE)
    wire.applied = 2
    assert "A hub is running" in hub.run("restore", tmp_path / "first.zip", status=1).stderr
    assert solves(hub) == [2]
    hub.kill()

    # By way of SQLite, so that the run on PostgreSQL moves the data both ways.
    fresh_hub.run("restore", tmp_path / "first.zip")
    fresh_hub.run("backup", tmp_path / "second.zip")
    assert tables(tmp_path / "second.zip") == tables(tmp_path / "first.zip")
    for table in ("totalssource", "overlap", "strike", "strike_chains"):
        assert tables(tmp_path / "second.zip")[f"stats.{table}.jsonl"][1:], table
    assert tables(tmp_path / "second.zip")["servers.worldchunk.jsonl"][1:]
    connection.close()
    assert "before-restore" in hub.run("restore", tmp_path / "second.zip").stdout

    assert solves(hub.start()) == [1]
    assert (hub.get("/logo.png").content, logo[1:4]) == (logo, b"PNG")
    effects = wire.hello(sent=2).send(click("Alex", LEVERS[2]))
    assert [each["id"] for each in of_type(effects, "give_item")] == [3]
    assert solves(hub) == [1, 1]


def test_a_prize_that_may_have_been_paid_since_the_backup_waits_for_staff(idle_hub, tmp_path):
    won(Steve=uuid_of("Steve"))
    closing_then = played(slug="second", Alex=uuid_of("Alex"))
    Competition.objects.filter(slug="second").update(ends_at=timezone.now())
    idle_hub.run("backup", tmp_path / "hub.zip")
    connection.close()
    assert "backup was made: 1." in idle_hub.run("restore", tmp_path / "hub.zip").stdout
    finish(closing_then)
    assert states() == ["unsure", "unsure"]


def test_a_bad_file_is_refused_and_a_damaged_database_is_replaced(fresh_hub, tmp_path):
    hub, good = fresh_hub, tmp_path / "good.zip"
    assert "nothing to back up" in hub.run("backup", good, status=1).stderr
    hub.run("add_server", "survival")
    hub.run("backup", good)
    assert good.stat().st_mode & 0o077 == 0
    database = hub.data / "puzzlehub.sqlite3"
    assert "is not a backup" in hub.run("backup", database, status=1).stderr

    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-100])
    with ZipFile(good) as source, ZipFile(tmp_path / "short.zip", "w") as short:
        for name in source.namelist():
            lines = source.read(name).splitlines(keepends=True)
            short.writestr(name, b"".join(lines[:1] if name == "play.gameserver.jsonl" else lines))
    causes = {"none.zip": "No such file", "cut.zip": "cut short", "short.zip": "rows missing"}
    for name, cause in causes.items():
        assert cause in hub.run("restore", tmp_path / name, status=1).stderr
    assert execute(hub, "SELECT name FROM play_gameserver") == [("survival",)]

    database.write_bytes(b"ruined" * 1000)
    assert "Cannot use the database" in hub.run("validate", status=1).stderr
    hub.run("restore", good)
    assert execute(hub, "SELECT name FROM play_gameserver") == [("survival",)]
    assert next(hub.data.glob("backups/*.sqlite3")).read_bytes().startswith(b"ruined")


def test_an_upgrade_is_backed_up_first_and_newer_data_is_left_untouched(fresh_hub):
    hub = fresh_hub
    hub.run("add_server", "survival")
    execute(hub, "DROP TABLE django_session", "DELETE FROM django_migrations WHERE app='sessions'")
    with closing(ReadWriteLock(hub.data / "running.lock")) as older_hub, older_hub.read_lock():
        assert "It is an older version, so stop it" in hub.run("validate", status=1).stderr
    assert "Upgrading the database" in hub.run("validate").stderr
    (kept,) = hub.data.glob("backups/before-upgrade-*.zip")
    with ZipFile(kept) as archive:
        assert "sessions" not in dict(json.loads(archive.read(backups.MANIFEST))["migrations"])
    hub.run("restore", kept)
    assert execute(hub, "SELECT * FROM django_session", "SELECT name FROM play_gameserver")

    execute(hub, "INSERT INTO django_migrations VALUES (999, 'play', '0099_later', '2030-01-01')")
    before = (hub.data / "puzzlehub.sqlite3").read_bytes()
    assert "from a newer Puzzlehub (it has play.0099_later)" in hub.run("serve", status=1).stderr
    assert (hub.data / "puzzlehub.sqlite3").read_bytes() == before


@pytest.mark.once
def test_what_a_killed_backup_left_is_pruned(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    backups.dated_path("daily").touch()
    left = [".daily-20260309-120000-000001.zip.ab_1cd2e", ".hub.zip.ab_1cd2e.partial"]
    for name in (*left, ".hub.zip.previous"):
        (backups.folder() / name).touch()
        os.utime(backups.folder() / name, (0, 0))
    (backups.folder() / ".hub.zip.underway.partial").touch()
    housekeeping.back_up_if_due()
    found = {path.name for path in backups.folder().glob(".*.zip.*")}
    assert found == {".hub.zip.previous", ".hub.zip.underway.partial"}


def test_the_daily_backup_keeps_the_last_seven(transactional_db, settings, tmp_path, monkeypatch):
    settings.DATA_FOLDER = tmp_path
    url = Hub.on_test_database(tmp_path).env["PUZZLEHUB_DATABASE_URL"]
    monkeypatch.setenv("PUZZLEHUB_DATABASE_URL", url)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "panel.settings")
    old = [backups.dated_path("daily") for _ in range(7)]
    for path in old:
        path.touch()
        os.utime(path, (0, 0))
    for _ in range(2):
        housekeeping.back_up_if_due()
    *kept, new = sorted(backups.folder().glob("daily-*"))
    assert kept == old[1:]
    assert "play.gameserver.jsonl" in tables(new)
