from io import BytesIO

import pytest
from PIL import Image

from stats.core.errors import RefusedError
from stats.web import logos
from tests.support.pictures import picture


def saved(image, **options):
    image.save(file := BytesIO(), "PNG", **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", logos.FORMATS)
def test_any_picture_becomes_a_png_that_fits_and_has_only_its_pixels(kind):
    upload = picture((1000, 1000), kind, comment=b"private").read() + b"private"
    logo = logos.read_logo(BytesIO(upload))
    assert (Image.open(BytesIO(logo.png)).format, logo.width, logo.height) == ("PNG", 320, 320)
    assert b"private" not in logo.png


def test_a_photo_is_turned_upright_and_transparent_margins_are_cut_off():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert logos.read_logo(picture((40, 20), "JPEG", exif=exif))[1:] == (20, 40)
    framed = Image.new("RGBA", (100, 100))
    framed.paste("black", (10, 10, 40, 30))
    assert logos.read_logo(BytesIO(saved(framed)))[1:] == (30, 20)


@pytest.mark.parametrize(("options", "alpha"), [({}, 255), ({"transparency": 0x8000}, 0)])
def test_sixteen_bit_grey_keeps_its_shades_and_its_transparent_one(options, alpha):
    grey = Image.new("I;16", (4, 1))
    grey.putdata([0, 0x4000, 0x8000, 0xFFFF])
    logo = Image.open(BytesIO(logos.read_logo(BytesIO(saved(grey, **options))).png))
    pixels = [logo.getpixel((x, 0))[2:] for x in range(4)]
    assert pixels == [(0, 255), (64, 255), (128, alpha), (255, 255)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"<html>", "not a PNG, JPEG, WebP or GIF"),
        (lambda: picture((8, 8), "BMP").read(), "not a PNG, JPEG, WebP or GIF"),
        (lambda: picture((99, 99)).read(900), "damaged or cut short"),
        (lambda: bytes(11 * 2**20), "larger than 10 MB"),
        (lambda: saved(Image.new("1", (6000, 6000))), "10 million pixels"),
        (lambda: saved(Image.new("RGBA", (8, 8))), "wholly transparent"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(RefusedError, match=cause):
        logos.read_logo(BytesIO(make()))
