import json

from panel.celery import app
from puzzles.formats import saving, tasks
from puzzles.formats.importing import import_typewriter
from puzzles.servers.actions import add_server
from tests.puzzles.formats.folders import ARTIFACT, DOOR, FIRST, artifact, facts, write
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, fact, levers
from tests.support.events import clicks, join, of_type, uuid_of


def test_the_artifact_is_saved_every_30_seconds_in_which_it_changed(bring, tmp_path):
    assert app.conf.beat_schedule[tasks.save_artifact.name]["schedule"] == 30
    assert not saving.save_artifact()
    for solves in (1, 2):
        bring({ARTIFACT: artifact(solves)}, server="one")
        tasks.save_artifact()
        assert json.loads((tmp_path / ARTIFACT).read_bytes()) == artifact(solves)
        assert not saving.save_artifact()
    assert not import_typewriter(tmp_path / ARTIFACT, actor=ACTOR).changed
    (tmp_path / ARTIFACT).unlink()
    assert saving.save_artifact()


def test_a_large_artifact_is_written_by_another_process(idle_hub, settings, monkeypatch):
    idle_hub.data.mkdir()
    settings.DATA_FOLDER = idle_hub.data
    for name in ("PUZZLEHUB_DATA", "PUZZLEHUB_DATABASE_URL"):
        monkeypatch.setenv(name, idle_hub.env[name])
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "panel.settings")
    monkeypatch.setattr(saving, "LARGE", 1)
    monkeypatch.delattr(saving, "write_artifact")
    import_typewriter(DOOR, actor=ACTOR)
    assert saving.save_artifact()
    saved, given = ((folder / ARTIFACT).read_bytes() for folder in (idle_hub.data, DOOR))
    assert json.loads(saved) == json.loads(given)


def test_play_hears_of_imported_facts_and_is_saved_at_shutdown(hub, tmp_path):
    publish(levers(criteria=[{"fact": "opened", "operator": "==", "value": 1}]), fact())
    wire = hub.wire(add_server("survival", actor=ACTOR))
    assert not of_type(
        wire.send(join("Steve", NEAR_LEVERS), join("Alex", NEAR_LEVERS)), "show_block"
    )
    crowd = (f"{FIRST[:-3]}{number:03}" for number in range(200))
    value = facts(1, 1000)["opened"][FIRST]
    values = {"opened": dict.fromkeys([*crowd, uuid_of("Steve"), uuid_of("Alex")], value)}
    import_typewriter(write(tmp_path / "in", {"facts.json": values}), actor=ACTOR)
    wire.await_effect(type="show_block")
    wire.send(*clicks("Steve", LEVERS), *clicks("Alex", LEVERS[::2]))
    assert hub.stop() == 0
    saved = json.loads((hub.data / "assets/artifacts/puzzle-states.json").read_bytes())
    steve, alex = (saved["states"][uuid_of(name)]["door"] for name in ("Steve", "Alex"))
    assert (steve["solved"], saved["stats"][uuid_of("Steve")]["door"]["solves"]) == (True, 1)
    assert (alex["solved"], alex["progress"], alex["wrongAttempts"]) == (False, 0, 1)
