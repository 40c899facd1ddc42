import pytest
from django.utils import timezone

from puzzles.play.actions.capture import LIFETIME
from puzzles.play.models import Capture
from tests.support.events import uuid_of
from tests.support.staff import signed_in

pytestmark = pytest.mark.django_db
STEVE = uuid_of("Steve")


def test_only_an_editor_may_ask_and_only_a_player_who_is_online():
    assert signed_in("viewer").post("/api/v1/captures/", {"player": STEVE}).status_code == 403
    editor = signed_in("editor")
    refused = editor.post("/api/v1/captures/", {"player": STEVE}, content_type="application/json")
    assert "not online" in refused.json()["detail"]
    assert editor.get("/api/v1/captures/players/").json() == []


def test_a_capture_waits_for_its_lifetime():
    editor, capture = signed_in("editor"), Capture.objects.create(player=STEVE)
    assert editor.get(f"/api/v1/captures/{capture.pk}/").json() == {"id": capture.pk, "block": None}
    Capture.objects.update(asked_at=timezone.now() - LIFETIME)
    for key in (capture.pk, 10**30):
        assert "in time" in editor.get(f"/api/v1/captures/{key}/").json()["detail"]
