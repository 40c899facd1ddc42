"""A database from when the temple ran on every server."""

import hashlib
import json

from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.servers.models import GameServer
from tests.support.upgrading import upgrade


def test_the_temple_stays_where_it_is_and_reaches_no_other_server(old):
    header = {"type": "manifest", "chapter": "", "priority": 0, "extra": {}}
    pages = []
    for key in ("temple_puzzles", "ours"):
        page = old("content.Page").create(key=key, name=key, **header)
        pages.append(
            header | {"pk": page.pk, "key": key, "name": key, "servers": None, "entries": []}
        )
    content = {"pages": pages, "snippets": {}}
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    old("content.Release").create(number=1, content=content, digest=digest)
    names = "demo", "hosted", "Hosted", "written", "just linked"
    servers = {name: old("play.GameServer").create(name=name) for name in names}
    old("stats.AuditRecord").create(actor="serve --demo", action="issue_token", subject="demo")
    old("play.Stream").create(server=servers["hosted"], release=1)
    for name in ("written", "just linked"):
        old("play.Stream").create(server=servers[name], release=1, features=["link"])
        link = old("link.Link").create(server=servers[name])
        if name == "written":
            old("link.ServerFile").create(link=link, path="pages/temple_puzzles.json", content=b"")

    upgrade()

    runs_on = [page.servers for page in snapshot_of(live_release_id()).pages]
    assert runs_on == [["demo", "hosted", "written"], None]
    assert live_release_id().digest == Snapshot.of_draft().digest
    assert {server.name for server in GameServer.objects.real()} == set(names) - {"demo"}
