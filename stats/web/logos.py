"""An uploaded logo is decoded and encoded again, so that only its pixels are ever served."""

from io import BytesIO
from typing import IO, NamedTuple

from PIL import Image, ImageOps, UnidentifiedImageError

from stats.core.errors import RefusedError

FORMATS = "PNG", "JPEG", "WEBP", "GIF"
#: Each pixel takes about 20 bytes while the picture is worked on.
MOST_MEGABYTES, MOST_PIXELS = 10, 10_000_000
#: Twice the most that a page shows, for dense screens.
_LARGEST = 800, 320
_TOO_MANY = f"That picture has more than {MOST_PIXELS // 10**6} million pixels. Use a smaller one."


class Logo(NamedTuple):
    png: bytes
    width: int
    height: int


def read_logo(file: IO[bytes]) -> Logo:
    most = MOST_MEGABYTES * 1024 * 1024
    if len(data := file.read(most + 1)) > most:
        raise RefusedError(f"That file is larger than {MOST_MEGABYTES} MB. Use a smaller one.")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise RefusedError(_TOO_MANY)
            picture = _in_eight_bits(ImageOps.exif_transpose(opened)).convert("RGBA")
    except UnidentifiedImageError:
        advice = " Export an SVG as a PNG first." if b"<svg" in data[:2000] else ""
        raise RefusedError(f"That file is not a PNG, JPEG, WebP or GIF picture.{advice}") from None
    except Image.DecompressionBombError:
        raise RefusedError(_TOO_MANY) from None
    except (OSError, SyntaxError, ValueError) as cause:
        raise RefusedError(f"That picture is damaged or cut short: {cause}.") from None
    if not (drawn := picture.getbbox()):
        raise RefusedError("That picture is wholly transparent, so nothing would show.")
    # Transparent margins would make it look small beside the site's name.
    picture = picture.crop(drawn)
    picture.thumbnail(_LARGEST, Image.Resampling.LANCZOS)
    picture.info.clear()
    picture.save(png := BytesIO(), "PNG", optimize=True)
    return Logo(png.getvalue(), *picture.size)


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion of 16-bit grey clips each level above 255 to white."""
    if picture.mode != "I;16":
        return picture
    wide, levels, clear = picture.convert("I"), range(2**16), picture.info.get("transparency")
    grey = wide.point([level >> 8 for level in levels], "L")
    alpha = wide.point([0 if level == clear else 255 for level in levels], "L")
    return Image.merge("LA", (grey, alpha))
