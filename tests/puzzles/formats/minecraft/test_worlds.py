import asyncio

import pytest

from puzzles.formats.minecraft.files import LocalFiles
from puzzles.formats.minecraft.worlds import find_worlds
from puzzles.servers.blocks.worlds import world_called
from tests.support.worlds import SavedWorld

XMAS = "f6905df7-0de0-4ec6-8ba4-d8e1a2c3b56b"


def found(root):
    return asyncio.run(find_worlds(LocalFiles(root)))


def folders(root):
    return {world.name: world.folder for world in found(root)}


def server(root, version, level="world"):
    (root / "plugins").mkdir(parents=True)
    (root / "backups" / "old").mkdir(parents=True)
    for name in (level, f"{level}_nether", f"{level}_the_end"):
        SavedWorld(root, name, version=version, level=level)
    SavedWorld(root, "Xmas Town", version=version, level=level, uuid=XMAS)
    return root


def test_the_layout_before_26(tmp_path):
    assert folders(server(tmp_path, "1.21.4")) == {
        "world": "world",
        "Xmas Town": "Xmas Town",
        "world_nether": "world_nether/DIM-1",
        "world_the_end": "world_the_end/DIM1",
    }


def test_the_layout_from_26_wins_over_what_an_upgrade_left(tmp_path):
    server(tmp_path, "26.1")
    for name in ("world", "world_nether", "Xmas Town", "not_loaded_since"):
        SavedWorld(tmp_path, name)
    assert folders(tmp_path) == {
        "world": "world/dimensions/minecraft/overworld",
        "world_nether": "world/dimensions/minecraft/the_nether",
        "world_the_end": "world/dimensions/minecraft/the_end",
        "xmas_town": "world/dimensions/minecraft/xmas_town",
        "not_loaded_since": "not_loaded_since",
    }


@pytest.mark.parametrize("version", ["1.21.4", "26.1"])
def test_a_world_is_found_by_uuid_or_by_name_in_any_case(tmp_path, version):
    worlds = found(server(tmp_path, version))
    for name in (XMAS, XMAS.upper(), "Xmas Town", "xmas town"):
        assert world_called(name, worlds).uuid == XMAS
    for name in ("", "xmas", "overworld", "../world"):
        assert world_called(name, worlds) is None


@pytest.mark.parametrize("version", ["1.21.4", "26.1"])
def test_server_properties_names_the_main_world(tmp_path, version):
    server(tmp_path, version, level="Île 2")
    (tmp_path / "server.properties").write_bytes(b"#level-name=x\r\nlevel-name=\\u00CEle\\ 2\r\n")
    names = list(folders(tmp_path))
    assert (names[0], "Île 2_nether" in names) == ("Île 2", True)


def test_bukkit_yml_can_move_the_worlds(tmp_path):
    server(tmp_path / "maps", "1.21.4")
    (tmp_path / "bukkit.yml").write_text("settings:\n  world-container: ./maps/\n")
    assert folders(tmp_path)["world_nether"] == "maps/world_nether/DIM-1"


def test_a_nether_in_the_main_folder_counts_only_if_it_has_no_folder_of_its_own(tmp_path):
    SavedWorld(tmp_path)
    (tmp_path / "world" / "DIM-1").mkdir()
    assert folders(tmp_path) == {"world": "world", "world_nether": "world/DIM-1"}
    SavedWorld(tmp_path, "world_nether")
    assert folders(tmp_path)["world_nether"] == "world_nether/DIM-1"


@pytest.mark.parametrize("version", ["1.18", "26.1"])
def test_a_worlds_spawn_is_read_unless_its_file_is_damaged(tmp_path, version):
    SavedWorld(tmp_path, version=version).spawn_at((-120, 71, 4000))
    assert found(tmp_path)[0].spawn == (-120, 71, 4000)
    (tmp_path / "world" / "level.dat").write_bytes(b"not gzip")
    assert [(each.name, each.spawn) for each in found(tmp_path)] == [("world", None)]
