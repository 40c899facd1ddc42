"""The example temple used to run on every server, and so would reach each one added later.

It now names its servers, in the draft and in every release: the example's own, and those that
have it already. So nothing changes on any server.
"""

import hashlib
import json
from itertools import count
from typing import Any

from django.db import migrations

KEYS = ("temple_puzzles", "temple_story", "temple_facts", "temple_areas")


def confine(apps: Any, schema_editor: Any) -> None:
    _mark_demo(apps)
    pages = apps.get_model("content.Page").objects.filter(key__in=KEYS)
    if not pages.exists():
        return
    servers = _servers_by_key(apps)
    names = {key: sorted(each.name for each in own) for key, own in servers.items()}
    for page in pages.filter(everywhere=True):
        page.everywhere, page.version = False, page.version + 1
        page.save()
        page.servers.set(servers[page.key])
    releases = apps.get_model("content.Release").objects
    for number in list(releases.values_list("number", flat=True)):
        release = releases.get(number=number)
        snapshots = filter(None, [release.content, release.trial_draft])
        found = [page for each in snapshots for page in each["pages"] if page["key"] in KEYS]
        if everywhere := [page for page in found if page["servers"] is None]:
            for page in everywhere:
                page["servers"] = names[page["key"]]
            text = json.dumps(release.content, sort_keys=True)
            release.digest = hashlib.sha256(text.encode()).hexdigest()
            release.save()


def _mark_demo(apps: Any) -> None:
    records = apps.get_model("stats.AuditRecord").objects
    issued = records.filter(action="issue_token", subject="demo").order_by("pk").last()
    if issued and issued.actor == "serve --demo":
        apps.get_model("play.GameServer").objects.filter(name="demo").update(is_example=True)


def _servers_by_key(apps: Any) -> dict[str, set[Any]]:
    servers = apps.get_model("play.GameServer").objects
    own = servers.filter(is_example=True).first()
    if own is None:
        taken = {server.name.casefold() for server in servers.all()}
        names = ("demo" if number == 1 else f"demo {number}" for number in count(1))
        own = servers.create(name=next(n for n in names if n not in taken), is_example=True)
    releases = apps.get_model("content.Release").objects
    by_key = {key: {own} for key in KEYS}
    for stream in apps.get_model("play.Stream").objects.all():
        if stream.features == ["link"]:
            files = apps.get_model("link.ServerFile").objects.filter(link=stream.pk)
            held = [key for key in KEYS if files.filter(path=f"pages/{key}.json").exists()]
        else:
            played = releases.filter(number=stream.release).first()
            held = [
                page["key"]
                for page in (played.content["pages"] if played else ())
                if page["key"] in KEYS and page["servers"] is None
            ]
        for key in held:
            by_key[key].add(stream.server)
    return by_key


class Migration(migrations.Migration):
    dependencies = (
        ("content", "0002_renaming"),
        ("link", "0001_initial"),
        ("play", "0002_example_servers"),
        ("stats", "0001_initial"),
    )

    operations = (migrations.RunPython(confine, migrations.RunPython.noop),)
