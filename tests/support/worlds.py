"""A writer of small worlds, in Minecraft's own files.

    world = SavedWorld(root)                    # or server.world(), on a stand-in Paper server
    world.fill((0, 63, 0), (15, 63, 15), "stone")
    world.put((3, 64, 2), "lever[face=floor,facing=north]")
    world.hang((4, 65, 0), "SOUTH", "diamond")
    world.save()

A chunk in which nothing was put has never been saved, and so is unknown.
"""

import gzip
import io
import struct
import time
import zlib
from collections import defaultdict
from itertools import product
from uuid import UUID

import lz4.block
import pynbt
import xxhash

COMPRESSIONS = {"gzip": 1, "zlib": 2, "none": 3, "lz4": 4}
FACINGS = ["DOWN", "UP", "NORTH", "SOUTH", "WEST", "EAST"]
DATA_VERSIONS = {"1.18": 2860, "1.21.4": 4189, "1.21.5": 4325, "26.1": 4786, "26.3": 5000}
SECTOR = 4096


class Longs(list):
    pass


class Ints(list):
    pass


def to_nbt(root):
    written = io.BytesIO()
    pynbt.NBTFile(value={name: _tag(value) for name, value in root.items()}).save(written)
    return written.getvalue()


def _tag(value):
    kinds = {
        str: pynbt.TAG_String, int: pynbt.TAG_Int, bytes: pynbt.TAG_Byte_Array,
        Longs: pynbt.TAG_Long_Array, Ints: pynbt.TAG_Int_Array,
    }  # fmt: skip
    if isinstance(value, dict):
        return pynbt.TAG_Compound({name: _tag(each) for name, each in value.items()})
    if type(value) is list:
        if len(set(map(type, value))) > 1:
            value = [each if isinstance(each, dict) else {"": each} for each in value]
        tags = [_tag(each) for each in value]
        return pynbt.TAG_List(type(tags[0]) if tags else pynbt.TAG_End, tags)
    return kinds[type(value)](value)


def pack(data, compression):
    if compression != "lz4":
        return {"gzip": gzip.compress, "zlib": zlib.compress, "none": bytes}[compression](data)
    stream = b""
    for block in [*(data[at : at + 2**16] for at in range(0, len(data), 2**16)), b""]:
        packed = min(block, lz4.block.compress(block, store_size=False), key=len)
        checksum = xxhash.xxh32_intdigest(block, 0x9747B28C) & 0xFFFFFFF if block else 0
        sizes = 0x16 if packed is block else 0x26, len(packed), len(block), checksum
        stream += b"LZ4Block" + struct.pack("<BIII", *sizes) + packed
    return stream


class SavedWorld:
    """``version`` decides the layout of the folders, and the form of palettes and frames."""

    def __init__(
        self, root, name="world", *, version="1.21.4", compression="zlib", external=False,
        uuid=None, level="world",
    ):  # fmt: skip
        self.version, self.compression, self.external = version, compression, external
        self._data_version = DATA_VERSIONS[version]
        self._sections, self._frames = defaultdict(dict), defaultdict(dict)
        self._unsaved = set()
        suffix = name.removeprefix(level) if name.startswith(level) else None
        if self._data_version >= DATA_VERSIONS["26.1"]:
            own = {"": "overworld", "_nether": "the_nether", "_the_end": "the_end"}
            key = own.get(suffix, name.lower().replace(" ", "_"))
            self.folder = root / level / "dimensions" / "minecraft" / key
            marker = self.folder / "data" / "paper" / "metadata.dat"
            numbers = uuid and Ints(struct.unpack(">4i", UUID(uuid).bytes))
            content = uuid and gzip.compress(to_nbt({"data": {"uuid": numbers}}))
        else:
            self.folder = root / name / {"_nether": "DIM-1", "_the_end": "DIM1"}.get(suffix, "")
            marker, content = root / name / "uid.dat", uuid and UUID(uuid).bytes
        self._level = root / (level if "dimensions" in self.folder.parts else name) / "level.dat"
        (self.folder / "region").mkdir(parents=True, exist_ok=True)
        if content:
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.write_bytes(content)

    def spawn_at(self, position):
        level = {f"Spawn{axis}": at for axis, at in zip("XYZ", position, strict=True)}
        if self._data_version >= DATA_VERSIONS["26.1"]:
            level = {"spawn": {"pos": Ints(position), "dimension": "minecraft:overworld"}}
        self._level.write_bytes(gzip.compress(to_nbt({"Data": level})))
        return self

    def put(self, position, state):
        x, y, z = position
        sections = self._sections[x >> 4, z >> 4]
        if y >> 4 not in sections:
            sections[y >> 4] = ["air"] * 4096
        sections[y >> 4][(y & 15) << 8 | (z & 15) << 4 | x & 15] = state.lower()
        self._unsaved.add((x >> 4, z >> 4))
        return self

    def fill(self, low, high, state):
        for position in product(*(range(a, b + 1) for a, b in zip(low, high, strict=True))):
            self.put(position, state)
        return self

    def hang(self, position, facing, item=None, rotation=0):
        x, _, z = position
        frame = {"id": "minecraft:item_frame", "Facing": FACINGS.index(facing)}
        if self._data_version >= DATA_VERSIONS["1.21.5"]:
            frame["block_pos"] = Ints(position)
        else:
            frame |= dict(zip(("TileX", "TileY", "TileZ"), position, strict=True))
        if item:
            frame |= {"Item": {"id": f"minecraft:{item.lower()}"}, "ItemRotation": rotation}
        self._frames[x >> 4, z >> 4][position, facing] = frame
        self._unsaved.add((x >> 4, z >> 4))
        return self

    def save(self, at=None):
        """Write the chunks that have changed. They are dated a minute ago, unless told."""
        while self._unsaved:
            column = self._unsaved.pop()
            self.write(column, self.chunk(column), at=at)
            if frames := list(self._frames[column].values()):
                root = {"DataVersion": self._data_version, "Position": Ints(column)}
                self.write(column, root | {"Entities": frames}, "entities", at=at)
        return self

    def chunk(self, column):
        """Its NBT as plain values, for a test to spoil and ``write``."""
        own = self._sections[column]
        sections = [
            {"Y": y, "block_states": self._states(own.get(y, ["air"]))}
            for y in sorted({*range(-4, 20), *own})
        ]
        return {
            "DataVersion": self._data_version,
            "xPos": column[0],
            "zPos": column[1],
            "Status": "full" if self.version == "1.18" else "minecraft:full",
            "sections": [{"Y": -5, "SkyLight": bytes(2048)}, *sections],
        }

    def file(self, column, kind="region"):
        return self.folder / kind / f"r.{column[0] >> 5}.{column[1] >> 5}.mca"

    def write(self, column, content, kind="region", *, at=None, method=None):
        """As a server does: into new sectors, and then the header. Bytes are taken as packed."""
        data = content if isinstance(content, bytes) else pack(to_nbt(content), self.compression)
        method, file = method or COMPRESSIONS[self.compression], self.file(column, kind)
        file.parent.mkdir(exist_ok=True)
        file.touch()
        if self.external:
            file.with_name(f"c.{column[0]}.{column[1]}.mcc").write_bytes(data)
            data, method = b"", method + 128
        data = struct.pack(">IB", len(data) + 1, method) + data
        sector, sectors = max(2, -(-file.stat().st_size // SECTOR)), -(-len(data) // SECTOR)
        row = 4 * (column[0] % 32 + 32 * (column[1] % 32))
        with file.open("r+b", buffering=0) as opened:
            for place, written in (
                (sector * SECTOR, data.ljust(sectors * SECTOR, b"\0")),
                (SECTOR + row, int(time.time() - 60 if at is None else at).to_bytes(4)),
                (row, (sector << 8 | min(sectors, 255)).to_bytes(4)),
            ):
                opened.seek(place)
                opened.write(written)

    def _states(self, blocks):
        numbers = {state: number for number, state in enumerate(dict.fromkeys(blocks))}
        states = {"palette": [self._entry(state) for state in numbers]}
        if len(numbers) > 1:
            bits = max(4, (len(numbers) - 1).bit_length())
            each = 64 // bits
            longs = (
                sum(numbers[state] << bits * n for n, state in enumerate(blocks[at : at + each]))
                for at in range(0, 4096, each)
            )
            states["data"] = Longs(long - (long >> 63 << 64) for long in longs)
        return states

    def _entry(self, state):
        name, _, listed = state.removeprefix("minecraft:").rstrip("]").partition("[")
        name = f"minecraft:{name}"
        properties = dict(pair.split("=") for pair in listed.split(",") if pair)
        if self.version == "26.3":
            return {"id": name, "properties": properties} if properties else name
        return {"Name": name} | ({"Properties": properties} if properties else {})
