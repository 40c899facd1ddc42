import gzip
import io
import random

import pytest

from puzzles.formats.minecraft.schematic import read_schematic
from puzzles.rules.chunks import HungFrame
from puzzles.rules.volume import unpacked
from stats.core.errors import RefusedError
from tests.support.staff import signed_in
from tests.support.worlds import Ints, to_nbt

PALETTE = {"minecraft:air": 0, "minecraft:stone": 300, "minecraft:lever[face=floor]": 1}
#: Two wide, two high and three long: stone at 1 0 0, and a lever at 0 1 2.
DATA = b"\0\xac\x02" + bytes(8) + b"\1\0"
SIZE = {"Width": 2, "Height": 2, "Length": 3}
FRAME = {"Facing": 5, "Item": {"id": "minecraft:map"}, "ItemRotation": 2}


def second(**changes):
    frame = {"Id": "minecraft:item_frame", "Pos": [101, 65, -19], **FRAME}
    own = {"Version": 2, "Palette": PALETTE, "BlockData": DATA, "Entities": [frame]}
    return gzip.compress(to_nbt(SIZE | own | {"Offset": Ints([100, 64, -20])} | changes))


def third():
    own = {
        "Version": 3,
        "Blocks": {"Palette": PALETTE, "Data": DATA},
        "Offset": Ints([-1, 0, -2]),
        "Metadata": {"WorldEdit": {"Origin": Ints([101, 64, -18])}},
        "Entities": [
            {"Id": "minecraft:glow_item_frame", "Pos": [1, 1, 1], "Data": FRAME},
            {"Id": "minecraft:pig", "Pos": [0, 0, 0]},
        ],
    }
    return gzip.compress(to_nbt({"Schematic": SIZE | own}))


def read(data):
    return read_schematic(io.BytesIO(data), "room.schem")


@pytest.mark.parametrize("data", [second(), third(), gzip.decompress(third())], ids=range(3))
def test_both_versions_give_their_blocks_frames_and_corner(data):
    schematic = read(data)
    states = [schematic.palette[place] for place in unpacked(schematic.indices)]
    assert (schematic.size, schematic.corner) == ((2, 2, 3), (100, 64, -20))
    assert {at: state for at, state in enumerate(states) if state != "minecraft:air"} == {
        1: "minecraft:stone",
        10: "minecraft:lever[face=floor]",
    }
    assert schematic.frames == (HungFrame(1, 1, 1, "EAST", "MAP", 2),)


def test_a_large_one_is_read_the_same_in_a_child_process():
    schematic = read(second(Width=100, Height=11, Length=100, BlockData=b"\1" * 110_000))
    assert set(unpacked(schematic.indices)) == {2}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is cut short"),
        (b"PK\3\4 a zip", "is not in Minecraft's NBT format"),
        (second()[:-9], "is cut short"),
        (to_nbt({"Data": {}}), "is not a WorldEdit schematic"),
        (to_nbt({"Materials": "Alpha"}), "is in MCEdit's old format"),
        (second(Version=4), "is of version 4"),
        (second(Width="wide"), "is not a whole schematic: .*Width"),
        (second(Width=-1, Length=999), "is 65535 by 2 by 999 blocks"),
        (second(BlockData=DATA[:-1]), "has 11 blocks, where its size needs 12"),
        (second(BlockData=DATA[:-1] + b"\7"), "uses a block that its palette does not have"),
        (second(BlockData=DATA + b"\xff"), "has a block's number that never ends"),
        (second(Palette=PALETTE | {"minecraft:dirt": 0}), "gives two blocks the same number"),
        (second(Palette=PALETTE | {"<b>": 2}), "names a block that cannot exist"),
        (second(Entities=[{"Id": "item_frame", "Pos": [0, 0, 0]}] * 4097), "has more than 4,096"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(RefusedError, match=f"^room.schem {cause}"):
        read(data)


def test_a_damaged_file_is_read_whole_or_refused():
    chance, whole = random.Random(17), gzip.decompress(third())
    for _ in range(300):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            schematic = read(bytes(data))
        except RefusedError:
            continue
        assert len(schematic.indices) == 24
        assert max(unpacked(schematic.indices)) < len(schematic.palette)


@pytest.mark.django_db
def test_a_schematic_is_placed_with_no_server_and_removed_again():
    def look():
        box = {"from": "9,70,10", "to": "11,71,12"}
        return editor.get("/api/v1/world/blocks/", box).json()

    editor, file = signed_in("editor"), io.BytesIO(third())
    file.name = "room.schem"
    placed = editor.post("/api/v1/world/schematics/", {"file": file, "at": "10,70,10"}).json()
    assert (placed["name"], placed["to"]) == ("room.schem", {"x": 11, "y": 71, "z": 12})
    assert editor.get("/api/v1/world/schematics/").json() == [placed]
    seen = look()
    assert [tuple(each.values()) for each in seen["blocks"]] == [
        (11, 70, 10, "STONE"),
        (10, 71, 12, "LEVER"),
    ]
    assert [(each["x"], each["y"], each["z"]) for each in seen["frames"]] == [(11, 71, 11)]
    assert [(box["from"]["x"], box["to"]["x"]) for box in seen["unknown"]] == [(9, 9)]
    assert editor.delete(f"/api/v1/world/schematics/{placed['id']}/").status_code == 204
    assert look()["blocks"] == []
