"""The owner's colours: whether they can be read, and the stylesheet that applies them."""

import re
from typing import NamedTuple

from stats.models import SiteSettings

#: The contrast that WCAG asks of text.
READABLE = 4.5
_BLACK, _WHITE = "#000000", "#ffffff"


class Theme(NamedTuple):
    """Its colours are those of tokens.css."""

    name: str
    accent: str
    #: Of the canvas and the surface, the one on which a link stands out less.
    background: str
    ink: str


LIGHT = Theme("light", "#1f5fd1", "#f5f6f8", _BLACK)
DARK = Theme("dark", "#6ea8ff", "#181b21", _WHITE)
#: By the field of ``SiteSettings`` that holds its accent.
THEMES = {"accent_light": LIGHT, "accent_dark": DARK}


def is_colour(text: str) -> bool:
    return bool(re.fullmatch(r"#[0-9a-fA-F]{6}", text))


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def fault_in(colour: str, theme: Theme) -> str:
    """Why a colour cannot be a theme's accent, or blank."""
    if not is_colour(colour):
        return f"A colour must look like {LIGHT.accent}, not {colour!r}."
    if (ratio := contrast(colour, theme.background)) >= READABLE:
        return ""
    return (
        f"Links in {colour} are too {theme.name} to read on {theme.name} pages: their contrast is"
        f" {int(10 * ratio) / 10} to 1, and text needs {READABLE} to 1."
        f" The nearest shade that can be read is {nearest_readable(colour, theme)}."
    )


def nearest_readable(colour: str, theme: Theme) -> str:
    shades = (_mix(colour, theme.ink, percent / 100) for percent in range(101))
    return next(shade for shade in shades if contrast(shade, theme.background) >= READABLE)


def stylesheet(site: SiteSettings) -> str:
    """The tokens that the owner's colours replace."""
    if not (site.accent_light or site.accent_dark):
        return ""
    light, dark = site.accent_light or LIGHT.accent, site.accent_dark or DARK.accent
    return (
        f":root {{ --accent: light-dark({light}, {dark});"
        f" --on-accent: light-dark({_ink_on(light)}, {_ink_on(dark)}); }}\n"
    )


def _ink_on(colour: str) -> str:
    return max(_BLACK, _WHITE, key=lambda ink: contrast(ink, colour))


def _mix(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + share * (added - own)) for own, added in pairs).hex()


def _luminance(colour: str) -> float:
    channels = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
