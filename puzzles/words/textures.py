"""The textures of the game's blocks and items, drawn from strokes and small bitmaps."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from math import hypot, sin

from puzzles.rules.words.catalogue import Tile

Color = tuple[int, int, int]
Point = tuple[float, float]

SIZE = 32
_FACES: dict[str, Color] = {
    "cyan": (72, 202, 222),
    "magenta": (232, 116, 204),
    "yellow": (246, 212, 76),
}
_INK = (28, 26, 44)
_PEN = 1.5
#: Each stroke is a run of x and y digits, on a grid 4 wide and 6 high.
_STROKES = {
    "a": "062046 1434", "b": "0006364544334241300003 0333", "c": "4130100105163645",
    "d": "00063645413000", "e": "40000646 0333", "f": "400006 0333",
    "g": "41301001051636454323", "h": "0006 4046 0343", "i": "1030 2026 1636",
    "j": "204045361605", "k": "0006 4004 1346", "l": "000646", "m": "0600234046",
    "n": "06004640", "o": "100105163645413010", "p": "06003041423303",
    "q": "100105163645413010 2446", "r": "06003041423303 2346",
    "s": "413010010213334445361605", "t": "0040 2026", "u": "000516364540", "v": "002640",
    "w": "0006234640", "x": "0046 4006", "y": "002340 2326", "z": "00400646",
    "0": "100105163645413010 0541", "1": "112026 1636", "2": "01103041420646",
    "3": "0110304142332333444536 361605", "4": "36300444", "5": "4000023243453606",
    "6": "3010010516364544 443303", "7": "004016", "8": "13020110304142331304051636454433",
    "9": "1636454130100102 021343",
    "+": "2125 0343", "-": "0343", "*": "0145 4105", "/": "0343 2121 2525",
    "@": "2043260320 2224",
}  # fmt: skip
_PYRITE: dict[str, Color] = {
    "#": (112, 88, 28), "o": (204, 170, 66), "*": (246, 228, 150), "/": (112, 78, 40),
}  # fmt: skip
#: Sixteen rows of sixteen pixels. What is left out is clear.
_SPRITES = {
    "ingot": (
        "", "", "", "", "        #####", "    ####****o#", "  ##*****ooooo#", " #**ooooooooo##",
        " #o*ooooooo##o#", " #oo*oo####ooo#", " #ooo##oooo###", "  #oo#oo###", "   #####",
    ),
    "pickaxe": (
        "", "     ######", "    #****oo##", "     ####ooo/", "         #/oo#", "         //#o#",
        "        //  #o#", "       //   #o#", "      //    #o#", "     //     #*#",
        "    //       #", "   //", "  //", " //",
    ),
    "axe": (
        "", "        ###", "       #**o#", "      #*ooo//", "      #*oo//#", "       ##//oo#",
        "        // ##", "       //", "      //", "     //", "    //", "   //", "  //", " //",
    ),
    "shovel": (
        "", "           ###", "          #**o#", "         #*ooo#", "        #*oooo#",
        "         //oo#", "        // ##", "       //", "      //", "     //", "    //", "   //",
        "  //", " //",
    ),
    "hoe": (
        "", "      ####", "     #***o#", "      ###oo//", "         #//#", "         //#",
        "        //", "       //", "      //", "     //", "    //", "   //", "  //", " //",
    ),
}  # fmt: skip


def tile_png(tile: Tile) -> bytes:
    face = _FACES[tile.color]
    return _png(
        SIZE,
        (
            (
                *(
                    round(min(255, c * light) * (1 - ink) + i * ink)
                    for c, i in zip(face, _INK, strict=True)
                ),
                255,
            )
            for light, ink in zip(_marble(), _glyph(tile.symbol), strict=True)
        ),
    )


def pyrite_png(name: str) -> bytes:
    marks = "".join(row.ljust(16) for row in _SPRITES[name]).ljust(16 * 16)
    return _png(16, ((*_PYRITE[mark], 255) if mark in _PYRITE else (0, 0, 0, 0) for mark in marks))


def _pixels() -> Iterator[Point]:
    return ((x + 0.5, y + 0.5) for y in range(SIZE) for x in range(SIZE))


@cache
def _marble() -> list[float]:
    """The light on each pixel: faint veins, and a bevel that is lit from the top left."""

    def light(x: float, y: float) -> float:
        if min(x, y, SIZE - x, SIZE - y) < 2:
            return 1.18 if x + y < SIZE else 0.7
        return 1.06 - 0.1 * abs(sin(x / 7 + y / 5 + 1.3 * sin(y / 4 - x / 9)))

    return [light(*pixel) for pixel in _pixels()]


@cache
def _glyph(symbol: str) -> list[float]:
    """How much of each pixel the pen covers."""
    segments: list[tuple[Point, Point]] = []
    for stroke in _STROKES[symbol].split():
        grid = zip(stroke[::2], stroke[1::2], strict=True)
        segments += pairwise((10 + 3 * int(x), 7 + 3 * int(y)) for x, y in grid)
    distances = (min(_distance(pixel, *each) for each in segments) for pixel in _pixels())
    return [min(1, max(0, _PEN + 0.9 - distance)) for distance in distances]


def _distance(point: Point, start: Point, end: Point) -> float:
    x, y, dx, dy = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    along = min(1, max(0, (x * dx + y * dy) / (dx * dx + dy * dy or 1)))
    return hypot(x - along * dx, y - along * dy)


def _png(size: int, pixels: Iterable[tuple[int, ...]]) -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    flat, width = bytes(channel for pixel in pixels for channel in pixel), size * 4
    rows = b"".join(b"\0" + flat[start : start + width] for start in range(0, len(flat), width))
    header = b"IHDR" + struct.pack(">2I5B", size, size, 8, 6, 0, 0, 0)
    parts = header, b"IDAT" + zlib.compress(rows), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))
