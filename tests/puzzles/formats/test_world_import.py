import gzip

import pytest
from django.core.management import call_command

from puzzles.servers.blocks.worlds import FoundWorld, worlds_of
from puzzles.servers.models import GameServer
from tests.puzzles.formats.folders import DOOR
from tests.support.staff import signed_in
from tests.support.worlds import SavedWorld, to_nbt

pytestmark = pytest.mark.django_db(transaction=True)
XMAS = "f6905df7-0de0-4ec6-8ba4-d8e1a2c3b56b"
BOX = ["--from=-1,70,-1", "--to=-3,60,-3"]


def run(path, *options):
    call_command("import_world", str(path), "--server", "lobby", *options)


@pytest.fixture
def look():
    client = signed_in("editor")

    def look(low, high=None, world="world"):
        query = {"server": "lobby", "world": world, "from": low, "to": high or low}
        answer = client.get("/api/v1/world/blocks/", query).json()
        return [each["material"] for each in answer["blocks"]], bool(answer["unknown"])

    return look


@pytest.fixture(params=["1.21.4", "26.1"])
def root(tmp_path, request):
    (tmp_path / "plugins").mkdir()
    main = SavedWorld(tmp_path, version=request.param)
    main.put((10, 65, -10), "lever").put((-2, 64, -2), "stone").put((900, 0, 0), "dirt").save()
    SavedWorld(tmp_path, "Xmas", version=request.param, uuid=XMAS).put((-2, 64, -2), "ice").save()
    return tmp_path


def test_a_servers_folder_is_read_around_the_draft_or_in_a_box(root, look, capsys):
    call_command("import_typewriter", DOOR, "--server", "lobby")
    run(root)
    assert "world: chunks read: 2 of " in capsys.readouterr().out
    assert (look("10,65,-10"), look("900,0,0")) == ((["LEVER"], False), ([], True))
    run(root, *BOX, "--world", XMAS)
    assert look("-2,64,-2", world="Xmas") == (["ICE"], False)
    assert worlds_of(GameServer.objects.get())[0] == FoundWorld("world", is_first=True)


def test_one_worlds_folder_takes_the_name_that_is_given(root, look, capsys):
    (root / "world").rename(root / "copy")
    run(root / "copy")
    assert "so no blocks were read" in capsys.readouterr().out
    run(root / "copy", *BOX, "--world", "world")
    assert look("-2,64,-2") == (["STONE"], False)


def test_a_box_is_not_read_from_some_other_world_when_the_main_one_is_missing(root, capsys):
    SavedWorld(root, "arena")
    SavedWorld(root, "hall")
    (root / "server.properties").write_text("level-name=gone")
    with pytest.raises(SystemExit, match="1"):
        run(root, *BOX)
    assert "is missing. Give --world: one of " in capsys.readouterr().err


def test_nearly_finished_ground_shows_its_blocks_and_no_air(tmp_path, look):
    world = SavedWorld(tmp_path).put((-2, 64, -2), "oak_button").hang((-1, 64, -1), "UP").save()
    world.write((-1, -1), world.chunk((-1, -1)) | {"Status": "minecraft:light"})
    run(tmp_path, *BOX)
    assert look("-3,60,-3", "-1,70,-1") == (["OAK_BUTTON"], True)
    query = {"server": "lobby", "from": "-1,64,-1", "to": "-1,64,-1"}
    volume = signed_in("viewer", "v").get("/api/v1/world/volume/", query).json()
    assert (volume["cells"], len(volume["frames"])) == ("AAA=", 1)


def test_a_schematic_is_placed(tmp_path, look):
    size = {"Version": 2, "Width": 2, "Height": 1, "Length": 1}
    blocks = {"Palette": {"minecraft:air": 0, "minecraft:stone": 1}, "BlockData": b"\0\1"}
    (tmp_path / "wall.schem").write_bytes(gzip.compress(to_nbt(size | blocks)))
    run(tmp_path / "wall.schem", "--at=-5,64,7")
    assert (look("-5,64,7"), look("-4,64,7")) == (([], False), (["STONE"], False))


@pytest.mark.parametrize(
    ("path", "options", "cause"),
    [
        ("gone", [], "does not exist"),
        ("plugins", [], "holds no world"),
        (".", ["--world", "hub"], "has no world named hub. It has world."),
        (".", ["--from=1,2,3"], "both --from and --to"),
        (".", ["--from=1,2", "--to=1,2,3"], "three whole numbers"),
        (".", ["--from=0,0,0", "--to=9999,0,9999"], "the limit is 8,192"),
        (".", ["--at=1,2,3"], "--at places a schematic"),
        ("notes.txt", [], "notes.txt is not in Minecraft's NBT format"),
        ("notes.txt", BOX, "Place a schematic with --at"),
    ],
)
def test_a_refusal_names_its_cause_and_adds_no_server(tmp_path, capsys, path, options, cause):
    SavedWorld(tmp_path)
    (tmp_path / "plugins").mkdir()
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(SystemExit, match="1"):
        run(tmp_path / path, *options)
    assert cause in capsys.readouterr().err
    assert not GameServer.objects.exists()
