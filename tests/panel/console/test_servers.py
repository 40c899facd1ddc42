from datetime import timedelta

import pytest
from django.utils import timezone

from puzzles.play.models import SentEffect
from puzzles.servers.actions import server_with_token
from puzzles.servers.models import GameServer, Stream
from tests.support.draft import publish
from tests.support.entries import levers, lock
from tests.support.staff import secret_in, words


def test_a_token_is_shown_once_then_rotated_revoked_and_issued_again(owner):
    added = owner.post("/console/servers/add/", {"name": "survival"})
    first = secret_in(added)
    server = server_with_token(first)
    assert "no-store" in added["Cache-Control"]
    assert first not in owner.get("/console/servers/").text + owner.get("/console/audit/").text

    second = secret_in(owner.post(f"/console/servers/{server.pk}/rotate/"))
    assert (server_with_token(first), server_with_token(second)) == (None, server)

    revoked = owner.post(f"/console/servers/{server.pk}/revoke/", follow=True)
    assert server_with_token(second) is None
    assert "It has no token" in words(revoked)
    assert "Issue token" in words(revoked)


@pytest.mark.parametrize(
    ("name", "complaint"), [("survival", "exists already"), ("a\tb", "printable"), ("", "required")]
)
def test_a_bad_name_is_explained(owner, token, name, complaint):
    assert complaint in words(owner.post("/console/servers/add/", {"name": name}))
    assert GameServer.objects.count() == 1


def test_online_means_a_recent_heartbeat(owner, token):
    publish(levers())
    publish(lock())
    server = GameServer.objects.get()
    assert "survival Waiting It has never connected." in words(owner.get("/console/servers/"))
    Stream.objects.create(server=server, connected=True, release=1, players=7)
    SentEffect.objects.bulk_create(
        SentEffect(server=server, number=n, effect={}) for n in (1, 2, 3)
    )
    text = words(owner.get("/console/servers/"))
    assert "Sending It is taking release 2. 7 players online. It has yet to apply 3" in text

    Stream.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert "Unreachable It is offline" in words(owner.get("/console/servers/"))
