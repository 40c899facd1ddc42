"""The site's name and colours."""

import re

from django.forms import model_to_dict

from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.models import SiteSettings

_LONGEST_NAME = 60


def site_settings() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings(pk=1)


def change_site(*, actor: Actor, name: str, accent_light: str = "", accent_dark: str = "") -> None:
    """Colours are ``#rrggbb``, or blank for the default."""
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise RefusedError(f"The site's name must be one line of 1 to {_LONGEST_NAME} characters.")
    for colour in (accent_light, accent_dark):
        if colour and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
            raise RefusedError(f"A colour must look like #1f5fd1, not {colour!r}.")
    with writing():
        before = model_to_dict(site_settings(), exclude=["id"])
        site = SiteSettings(1, name, accent_light.lower(), accent_dark.lower())
        site.save()
        audit(actor, "change site", name, before=before, after=model_to_dict(site, exclude=["id"]))


def stylesheet(site: SiteSettings) -> str:
    """The tokens that the owner's colours replace. One colour alone serves both themes."""
    light, dark = site.accent_light or site.accent_dark, site.accent_dark or site.accent_light
    if not light:
        return ""
    return (
        f":root {{ --accent: light-dark({light}, {dark});"
        f" --on-accent: light-dark({_ink_on(light)}, {_ink_on(dark)}); }}\n"
    )


def _ink_on(colour: str) -> str:
    """Black or white, whichever has more contrast by WCAG's luminance."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#ffffff"
