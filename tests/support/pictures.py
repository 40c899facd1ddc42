"""Pictures to upload and to serve."""

from io import BytesIO

from PIL import Image


def picture(size, kind="PNG", **options):
    file = BytesIO()
    Image.effect_noise(size, 40).convert("RGB").save(file, kind, **options)
    file.seek(0)
    return file
