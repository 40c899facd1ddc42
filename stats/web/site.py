"""Reading and changing the site's settings."""

import re
from collections.abc import Mapping
from hashlib import blake2b
from typing import IO

from django.db import transaction

from stats.core import time_zone
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.models import SiteSettings
from stats.web import colours, heads, logos

LONGEST_NAME, LONGEST_TEXT = 60, 600
_SERVER_ADDRESS = re.compile(r"([\w-]+(\.[\w-]+)*|\[[0-9a-fA-F:]+\])(:\d{1,5})?")
_PORT = re.compile(r"(?i)(?:https?://)?[^/]*:(\d{1,5})(?:/|$)")
_PORTS = range(1, 65536)


def site_settings() -> SiteSettings:
    return SiteSettings.objects.defer("logo").first() or SiteSettings(pk=1)


def change_site(*, actor: Actor, **values: str) -> None:
    """Set the fields that are named. Colours are ``#rrggbb``, or blank for the default."""
    with writing():
        site = site_settings()
        changes = changes_to(site, values)
        if faults := faults_in(changes):
            raise RefusedError(" ".join(faults.values()))
        before = {field: getattr(site, field) for field in changes}
        if changes:
            SiteSettings.objects.update_or_create(pk=1, defaults=changes)
            transaction.on_commit(time_zone.refresh)
            audit(
                actor, "change site", changes.get("name", site.name), before=before, after=changes
            )


def changes_to(site: SiteSettings, values: Mapping[str, str]) -> dict[str, str]:
    """Only these are checked, so that a value from before a rule does not block the others."""
    tidied = {
        field: value.lower() if field in colours.THEMES else value.replace("\r\n", "\n").strip()
        for field, value in values.items()
    }
    return {field: value for field, value in tidied.items() if value != getattr(site, field)}


def faults_in(values: Mapping[str, str]) -> dict[str, str]:
    """Why each value that cannot be stored is refused, by field."""
    return {field: fault for field, value in values.items() if (fault := _fault_in(field, value))}


def change_logo(file: IO[bytes] | None, *, actor: Actor) -> None:
    """None removes the logo."""
    png, width, height = logos.read_logo(file) if file else (None, 0, 0)
    digest = blake2b(png, digest_size=8).hexdigest() if png else ""
    fields = {"logo": png, "logo_digest": digest, "logo_width": width, "logo_height": height}
    with writing():
        site, _ = SiteSettings.objects.update_or_create(pk=1, defaults=fields)
        after = {"width": width, "height": height} if png else None
        audit(actor, "change logo" if png else "remove logo", site.name, after=after)


def _fault_in(field: str, value: str) -> str:
    match field:
        case "name" if not 0 < len(value) <= LONGEST_NAME or not value.isprintable():
            return f"The site's name must be one line of 1 to {LONGEST_NAME} characters."
        case "text" if len(value) > LONGEST_TEXT:
            return f"The text may have {LONGEST_TEXT} characters, and this one has {len(value)}."
        case "server_address" if value and not _SERVER_ADDRESS.fullmatch(value):
            return (
                "The server's address must be what players type into Minecraft, such as"
                " play.example.com or play.example.com:25570, with no https:// and no spaces."
            )
        case "server_address" | "avatar_address" if port := _impossible_port(value):
            return f"The number after the colon is a port, from 1 to {_PORTS[-1]}, and not {port}."
        case "time_zone" if value and value not in time_zone.names():
            return f"There is no time zone {value}. Choose one such as Europe/Paris."
        case "avatar_address" if value:
            return heads.fault_in(value)
        case "accent_light" | "accent_dark" if value:
            return colours.fault_in(value, colours.THEMES[field])
    return ""


def _impossible_port(address: str) -> str:
    match = _PORT.match(address)
    return match[1] if match and int(match[1]) not in _PORTS else ""
