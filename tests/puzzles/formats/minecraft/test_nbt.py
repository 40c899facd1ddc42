import gzip
import struct
import zlib

import pytest

from puzzles.formats.minecraft import nbt


def named(kind, name, payload):
    return bytes([kind]) + text(name.encode()) + payload


def text(encoded):
    return struct.pack(">H", len(encoded)) + encoded


def root(*tags):
    return named(10, "", b"".join(tags) + b"\0")


def nested(depth, kind):
    if kind == "lists":
        return root(named(9, "a", b"\x09\0\0\0\1" * (depth - 2) + b"\0\0\0\0\0"))
    return root(named(10, "a", b"") * (depth - 1) + b"\0" * (depth - 1))


def test_values_are_plain():
    data = root(
        named(1, "byte", b"\xff"),
        named(7, "bytes", b"\0\0\0\2\x80\1"),
        named(12, "longs", struct.pack(">iq", 1, -2)),
        named(10, "inner", named(8, "text", text(b"hi")) + b"\0"),
    )
    assert nbt.parse(data) == {
        "byte": -1, "bytes": b"\x80\1", "longs": (-2,), "inner": {"text": "hi"},
    }  # fmt: skip


@pytest.mark.parametrize(
    ("encoded", "decoded"),
    [
        (b"\xc0\x80", "\0"),
        (b"\xed\xa0\xbd\xed\xb8\x80", "😀"),
        (b"a\xed\xa0\xbd", "a\ud83d"),
        (b"x" * 40_000, "x" * 40_000),
    ],
    ids=["null", "emoji", "half an emoji", "long"],
)
def test_texts_are_read_as_java_writes_them(encoded, decoded):
    data = root(named(8, "a", text(encoded)), named(1, "b", b"\1"))
    assert nbt.parse(data) == {"a": decoded, "b": 1}


def test_a_mixed_list_is_unwrapped():
    items = named(8, "", text(b"stone")) + b"\0" + named(8, "id", text(b"lever")) + b"\0"
    data = root(named(9, "a", b"\x0a\0\0\0\2" + items))
    assert nbt.parse(data) == {"a": ["stone", {"id": "lever"}]}


@pytest.mark.parametrize("kind", ["lists", "compounds"])
def test_nesting_is_limited(kind):
    assert nbt.parse(nested(nbt.MAX_DEPTH, kind))
    for depth in (nbt.MAX_DEPTH + 1, 100_000):
        with pytest.raises(nbt.NbtError, match="nested more than 256 deep"):
            nbt.parse(nested(depth, kind))


def test_the_number_of_parts_is_limited(monkeypatch):
    monkeypatch.setattr(nbt, "MAX_PARTS", 1000)
    with pytest.raises(nbt.NbtError, match="more than 1,000 parts"):
        nbt.parse(root(named(9, "a", b"\1" + struct.pack(">i", 1000) + bytes(1000))))


def test_size_is_limited():
    with pytest.raises(nbt.NbtError, match="more than 32 MB"):
        nbt.inflate(zlib.compress(bytes(nbt.MAX_BYTES + 1), 1))


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"{}",
        root(named(99, "a", b"")),
        root(named(8, "a", text(b"\xc3"))),
        root(named(12, "a", struct.pack(">i", 2**31 - 1))),
        root(named(7, "a", struct.pack(">i", -5))),
        root(named(8, "a", text(b"hi")))[:-2],
    ],
)
def test_what_is_broken_is_refused(data):
    with pytest.raises(nbt.DamagedError):
        nbt.parse(data)


@pytest.mark.parametrize("pack", [gzip.compress, zlib.compress])
def test_a_packed_file_must_be_whole(pack):
    assert nbt.inflate(pack(b"abc")) == b"abc"
    with pytest.raises(nbt.DamagedError, match="cut short"):
        nbt.inflate(pack(b"abc")[:-1])
