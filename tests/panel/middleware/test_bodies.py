import asyncio
import errno
from tempfile import SpooledTemporaryFile
from unittest.mock import Mock

import pytest

from panel.accounts.api_tokens import create_api_token
from panel.middleware import bodies
from puzzles.rules.texts.files import MB
from tests.support.staff import signed_in

pytestmark = pytest.mark.once


@pytest.fixture
def owner(ask):
    return {"Authorization": f"Bearer {create_api_token('script', actor=signed_in().user)}"}


async def unread():
    pytest.fail("The body was read.")
    yield


@pytest.mark.parametrize(
    ("kind", "megabytes", "what"),
    [("application/json", 16, "A request"), ("multipart/form-data; boundary=x", 256, "An upload")],
)
def test_a_body_that_is_declared_too_large_is_refused_unread(ask, owner, kind, megabytes, what):
    headers = owner | {"Content-Type": kind, "Content-Length": str(megabytes * MB + 1)}
    answer = ask("/api/v1/import/", method="POST", content=unread(), headers=headers)
    assert answer.status_code == 413
    assert answer.json()["detail"].startswith(f"{what} may have {megabytes} MB at most.")


def test_a_body_of_no_declared_length_is_cut_off_at_the_limit(ask):
    chunks = iter([bytes(MB // 2)] * 10)

    async def chunked():
        for chunk in chunks:
            yield chunk

    answer = ask("/accounts/login/", method="POST", content=chunked())
    assert answer.status_code == 403
    assert answer.text.startswith("Sign in to send more than 1 MB.")
    assert len(list(chunks)) == 7


def test_staff_may_send_more_than_strangers(ask, owner):
    page = {"name": "large", "type": "manifest", "ignored": "x" * 3 * MB}
    assert ask("/api/v1/pages/", method="POST", json=page, headers=owner).status_code == 201


def test_a_body_that_stalls_is_dropped_but_a_slow_view_is_not(ask, monkeypatch):
    monkeypatch.setattr(bodies, "STALL", 0)

    async def stalling():
        yield b"username="
        await asyncio.Event().wait()

    assert ask("/accounts/login/", method="POST", content=stalling()).status_code == 408
    assert ask("/").status_code == 200


def test_a_body_that_the_disk_has_no_room_for_is_told_so(ask, owner, monkeypatch):
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(SpooledTemporaryFile, "rollover", Mock(side_effect=full))
    answer = ask("/api/v1/import/", method="POST", files={"file": bytes(3 * MB)}, headers=owner)
    assert answer.status_code == 503
    assert "disk is full" in answer.json()["detail"]
