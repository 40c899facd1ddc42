"""The four ways in which a server may pack a chunk."""

import struct

import lz4.block
import xxhash

from puzzles.formats.minecraft import nbt

GZIP, ZLIB, NONE, LZ4 = 1, 2, 3, 4
#: Before each block of lz4-java's stream: a mark, the method, both sizes and a checksum.
LZ4_HEAD = struct.Struct("<8sBIII")
LZ4_MARK, LZ4_STORED, LZ4_PACKED = b"LZ4Block", 0x10, 0x20


def unpack(method: int, data: bytes) -> bytes:
    if method in (GZIP, ZLIB):
        return nbt.inflate(data)
    if method == LZ4:
        return _unpack_lz4(data)
    if method == NONE:
        return data
    raise nbt.NbtError(f"is packed in a way that the hub does not know (number {method})")


def lz4_checksum(block: bytes) -> int:
    return xxhash.xxh32_intdigest(block, seed=0x9747B28C) & 0x0FFFFFFF


def _unpack_lz4(data: bytes) -> bytes:
    unpacked, at = bytearray(), 0
    while at + LZ4_HEAD.size <= len(data):
        mark, method, packed_size, size, checksum = LZ4_HEAD.unpack_from(data, at)
        at += LZ4_HEAD.size + packed_size
        if mark != LZ4_MARK or method & 0xF0 not in (LZ4_STORED, LZ4_PACKED):
            raise nbt.DamagedError("cannot be unpacked")
        if not size:
            return bytes(unpacked)
        nbt.check_size(len(unpacked) + size)
        block = data[at - packed_size : at]
        try:
            if method & LZ4_PACKED:
                block = lz4.block.decompress(block, uncompressed_size=size)
        except lz4.block.LZ4BlockError as cause:
            raise nbt.DamagedError("cannot be unpacked") from cause
        if lz4_checksum(block) != checksum:
            raise nbt.DamagedError("cannot be unpacked")
        unpacked += block
    raise nbt.DamagedError("is cut short")
