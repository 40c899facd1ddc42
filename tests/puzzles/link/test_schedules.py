from datetime import timedelta

import pytest
from django.utils import timezone

from puzzles.content.actions.schedules import schedule_publish
from tests.support.entries import say
from tests.support.linking import drafted, edit_draft, publish
from tests.support.pages import page
from tests.support.schedules import pass_days
from tests.support.staff import signed_in

pytestmark = pytest.mark.once


def test_a_linked_server_has_the_pages_only_between_the_two_moments(server):
    def after(step=publish):
        step()
        server.sync()
        return server.entry("hoho")

    xmas, now, before = page("xmas", say("hoho")), timezone.now(), set(server.files())
    times = {"starts_at": now + timedelta(1), "ends_at": now + timedelta(3)}
    schedule_publish(actor=signed_in().user, pages=[xmas], **times)
    edit_draft("hoho", message="Half done")
    assert after() is None
    server.edit("DoorRattle", message="Theirs")
    server.sync()
    assert after(lambda: pass_days(2))["message"] == say("hoho")["message"]
    assert after(lambda: pass_days(2)) is None
    assert server.entry("DoorRattle")["message"] == "Theirs"
    assert after() is None
    assert {path for path in set(server.files()) - before if path.startswith("pages/")} == set()
    assert (drafted("hoho").data["message"], server.conflicts()) == ("Half done", {})
