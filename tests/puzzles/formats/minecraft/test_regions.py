import asyncio
import random
import time

import pytest

from puzzles.formats.minecraft.files import LocalFiles
from puzzles.formats.minecraft.regions import NEVER_SAVED, read_chunks
from puzzles.rules.chunks import HungFrame
from tests.support.worlds import COMPRESSIONS, DATA_VERSIONS, Longs, SavedWorld, pack, to_nbt

LEVER = "minecraft:lever[face=wall,facing=east]"
HERE = (-1, 2)


class Counted(LocalFiles):
    def __init__(self, root):
        super().__init__(root)
        self.reads, self.after_read = [], lambda: None

    async def read(self, path, start, size):
        data = await super().read(path, start, size)
        self.reads.append((path.removeprefix("./"), start, size))
        self.after_read()
        return data


def look(world, versions, files=None):
    async def gather():
        batches = read_chunks(files or LocalFiles(world.folder), ".", versions)
        return {(e.chunk.x, e.chunk.z): e async for batch in batches for e in batch}

    return asyncio.run(gather())


def chunk_of(world, column=HERE):
    return look(world, {column: ""})[column].chunk


def state_at(chunk, x, y, z):
    if not (section := chunk.sections.get(y >> 4)):
        return "minecraft:air"
    at = (y & 15) << 8 | (z & 15) << 4 | x & 15
    return section.palette[int.from_bytes(section.indices[2 * at : 2 * at + 2], "little")]


def room(root, **options):
    world = SavedWorld(root, **options).put((-3, -20, 37), "lever[facing=east,face=wall]")
    return world.put((-4, -20, 37), "stone").hang((-5, 70, 40), "WEST", "filled_map", 3).save()


@pytest.mark.parametrize(
    "options",
    [
        *({"version": each} for each in DATA_VERSIONS),
        *({"compression": each, "external": e} for each in COMPRESSIONS for e in (False, True)),
    ],
    ids=str,
)
def test_every_version_and_compression_gives_the_same_room(tmp_path, options):
    chunk = chunk_of(room(tmp_path, **options))
    assert (chunk.unknown, list(chunk.sections)) == ("", [-2])
    row = [state_at(chunk, x, -20, 37) for x in (-5, -4, -3)]
    assert row == ["minecraft:air", "minecraft:stone", LEVER]
    assert chunk.frames == (HungFrame(-5, 70, 40, "WEST", "FILLED_MAP", 3),)


@pytest.mark.parametrize("kinds", [2, 16, 17, 33, 257, 4096])
def test_indices_of_every_width(tmp_path, kinds):
    world = SavedWorld(tmp_path, compression="lz4")
    blocks = {(n % 16, n // 256, n // 16 % 16): f"minecraft:b{n % kinds}" for n in range(4096)}
    for position, state in blocks.items():
        world.put(position, state)
    chunk = chunk_of(world.save(), (0, 0))
    assert {position: state_at(chunk, *position) for position in blocks} == blocks


def test_indices_start_at_the_low_bits_and_never_span_two_longs(tmp_path):
    world = SavedWorld(tmp_path)
    data = Longs([1 | 16 << 55, 2] + [0] * 340)
    section = {"Y": 0, "block_states": {"palette": [f"b{n}" for n in range(17)], "data": data}}
    world.write((0, 0), world.chunk((0, 0)) | {"sections": [section]})
    row = [state_at(chunk_of(world, (0, 0)), x, 0, 0) for x in (0, 1, 11, 12)]
    assert row == ["minecraft:b1", "minecraft:b0", "minecraft:b16", "minecraft:b2"]


def states(**block_states):
    return {"sections": [{"Y": 0, "block_states": block_states}]}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"Status": "minecraft:carvers"}, "unfinished ground"),
        ({"DataVersion": 2730}, "before 1.18"),
        ({"Level": {}}, "before 1.18"),
        ({"xPos": 7}, "another chunk in its place"),
        ({"sections": "none"}, "does not know"),
        ({"sections": [{"Y": 0, "blocks": {"palette": ["stone"]}}]}, "does not know"),
        (states(palette=[]), "does not know"),
        (states(palette=[7]), "does not know"),
        (states(palette=[{}]), "does not know"),
        (states(palette=[{"block": "minecraft:stone"}]), "does not know"),
        (states(palette=[{"id": "minecraft:lever", "state": {"face": "wall"}}]), "does not know"),
        (states(palette=["<b>stone"]), "does not know"),
        (states(palette=["air", "stone"]), "does not know"),
        (states(palette=["air", "stone"], data=Longs([0] * 64)), "does not know"),
        (states(palette=["air", "stone"], data=Longs([2] * 256)), "its palette lacks"),
    ],
)
def test_what_is_not_understood_is_unknown(tmp_path, change, reason):
    world = room(tmp_path)
    world.write(HERE, world.chunk(HERE) | change)
    chunk = chunk_of(world)
    assert reason in chunk.unknown
    assert chunk.sections == {}


def test_nearly_finished_ground_is_unknown_but_keeps_its_blocks(tmp_path):
    world = room(tmp_path)
    world.write(HERE, world.chunk(HERE) | {"Status": "minecraft:initialize_light"})
    chunk = chunk_of(world)
    assert ("unfinished" in chunk.unknown, state_at(chunk, -3, -20, 37)) == (True, LEVER)


def test_a_chunk_that_was_never_saved_is_unknown(tmp_path):
    world = room(tmp_path)
    world.file((40, 40)).touch()
    for column in ((-2, 2), (40, 40), (900, 900)):
        assert chunk_of(world, column).unknown == NEVER_SAVED


def test_frames_are_kept_where_the_blocks_are_missing(tmp_path):
    world = room(tmp_path)
    world.file(HERE).unlink()
    chunk = chunk_of(world)
    assert (chunk.unknown, len(chunk.frames)) == (NEVER_SAVED, 1)


def test_frames_that_cannot_be_read_are_not_taken_for_none(tmp_path):
    world = room(tmp_path)
    world.write(HERE, {"Entities": [{"id": "minecraft:glow_item_frame", "at": 1}]}, "entities")
    assert "does not know" in chunk_of(world).unknown


def test_an_unknown_compression_is_named(tmp_path):
    world = room(tmp_path)
    world.write(HERE, b"zstd", method=127)
    assert "packed in a way that the hub does not know (number 127)" in chunk_of(world).unknown


@pytest.mark.parametrize("compression", COMPRESSIONS)
@pytest.mark.parametrize("kind", ["region", "entities"])
@pytest.mark.parametrize("size", [100, 8192, 8250])
def test_a_half_written_chunk_is_unknown_until_it_is_whole(tmp_path, compression, kind, size):
    world = room(tmp_path, compression=compression)
    whole = world.file(HERE, kind).read_bytes()
    world.file(HERE, kind).write_bytes(whole[:size])
    chunk, version = look(world, {HERE: ""})[HERE]
    assert "half-written" in chunk.unknown
    world.file(HERE, kind).write_bytes(whole)
    assert look(world, {HERE: version})[HERE].chunk.unknown == ""


def test_an_external_chunk_whose_file_is_gone_is_unknown(tmp_path):
    world = room(tmp_path, external=True)
    (world.folder / "region" / "c.-1.2.mcc").unlink()
    assert "half-written" in chunk_of(world).unknown


def test_a_chunk_may_be_longer_than_a_header_can_count(tmp_path):
    world = room(tmp_path, compression="none")
    world.write(HERE, world.chunk(HERE) | {"books": bytes(300 * 4096)})
    assert state_at(chunk_of(world), -3, -20, 37) == LEVER


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_a_spoilt_byte_never_raises_and_is_caught_by_any_checksum(tmp_path, compression):
    world, chance = room(tmp_path, compression=compression), random.Random(17)
    right, packed = chunk_of(world), pack(to_nbt(world.chunk(HERE)), compression)
    for _ in range(15):
        spoilt = bytearray(packed)
        spoilt[chance.randrange(len(spoilt))] ^= chance.randrange(1, 256)
        world.write(HERE, bytes(spoilt))
        chunk = chunk_of(world)
        assert chunk.unknown or chunk.sections == right.sections or compression == "none"


def test_a_chunk_that_is_moved_while_it_is_read_is_followed(tmp_path):
    world = room(tmp_path)
    files = Counted(world.folder)

    def save_and_reuse_the_place():
        files.after_read = lambda: None
        world.put((-4, -20, 37), "glass").save()
        with world.file(HERE).open("r+b") as file:
            file.seek(8192)
            file.write(bytes(4096))

    files.after_read = save_and_reuse_the_place
    assert state_at(look(world, {HERE: ""}, files)[HERE].chunk, -4, -20, 37) == "minecraft:glass"


def test_only_headers_and_changed_chunks_are_read(tmp_path):
    world = room(tmp_path).put((-20, 0, 37), "stone").save()
    first = look(world, dict.fromkeys([HERE, (-2, 2), (-3, 2)], ""))
    versions, files = {column: e.version for column, e in first.items()}, Counted(world.folder)
    assert look(world, versions, files) == {}
    assert files.reads == [("region/r.-1.0.mca", 0, 8192), ("entities/r.-1.0.mca", 0, 8192)]
    world.put((-20, 0, 37), "glass").save()
    assert list(look(world, versions)) == [(-2, 2)]
    world.write(HERE, {"Entities": []}, "entities")
    assert look(world, versions)[HERE].chunk.frames == ()


@pytest.mark.parametrize("date", [lambda: 0, time.time])
def test_a_chunk_whose_date_could_hide_a_save_is_read_again(tmp_path, date, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    world = SavedWorld(tmp_path).put((0, 0, 0), "stone").save(at=date())
    assert look(world, {(0, 0): ""})[0, 0].version == ""
