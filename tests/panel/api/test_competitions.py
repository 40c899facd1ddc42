from datetime import timedelta

import pytest
from django.utils import timezone

from puzzles.servers.actions import add_server
from stats.competitions import reading
from stats.competitions.models import Competition
from stats.competitions.tasks import advance_competitions
from tests.puzzles.play.turns import Socket
from tests.support.draft import publish
from tests.support.entries import LEVERS, NEAR_LEVERS, levers
from tests.support.events import clicks, join
from tests.support.hub import eventually

PRIZE = {"from_rank": 1, "to_rank": 3, "command": "give %player_name% diamond 1"}


@pytest.fixture(autouse=True)
def door(db):
    publish(levers())


def body(start=3600, end=7200, **fields):
    starts_at, ends_at = (timezone.now() + timedelta(seconds=each) for each in (start, end))
    dates = {"starts_at": starts_at.isoformat(), "ends_at": ends_at.isoformat()}
    return (
        {"slug": "cup", "title": "Cup", "entries": ["door"], "ranking": "most_puzzles"}
        | dates
        | fields
    )


def test_a_competition_is_made_read_changed_and_deleted(api):
    made = api.post("competitions", body(prizes=[PRIZE]), 201)
    assert (made["state"], made["prizes"]) == ("scheduled", [PRIZE | {"label": ""}])
    assert api.get("competitions") == [api.get("competitions/cup")] == [made]
    assert api.patch("competitions/cup", made) == made
    renamed = {"slug": "vase", "title": "Vase"}
    assert api.patch("competitions/cup", renamed) == made | renamed | {"series": "vase"}
    api.send("delete", "competitions/vase", None, 204)
    api.get("competitions/vase", 404)


def test_a_time_with_no_offset_is_the_sites(api, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    year = timezone.now().year + 1
    dates = {"starts_at": f"{year}-06-01T09:00", "ends_at": f"{year}-06-02T00:00:00Z"}
    api.post("competitions", body(**dates), 201)
    stored = Competition.objects.get()
    assert stored.ends_at - stored.starts_at == timedelta(days=1)


def test_a_refusal_names_its_cause(api):
    assert "'attic'" in api.post("competitions", body(entries=["attic"]), 400)["detail"]
    assert "ends_at" in api.post("competitions", body(ends_at="soon"), 400)
    api.post("competitions", body(), 201)
    assert "command" in str(api.patch("competitions/cup", {"prizes": [{"from_rank": 1}]}, 400))


def test_whatever_bears_on_prizes_needs_the_power_to_publish(api_as):
    editor, publisher = api_as("editor"), api_as("publisher")
    api_as("viewer").post("competitions", body(), 403)
    assert "publish" in editor.post("competitions", body(prizes=[PRIZE]), 403)["detail"]
    editor.post("competitions", body(), 201)
    editor.patch("competitions/cup", {"prizes": [PRIZE]}, 403)
    publisher.patch("competitions/cup", {"prizes": [PRIZE]})
    editor.patch("competitions/cup", {"prizes": []}, 403)
    editor.send("delete", "competitions/cup", None, 403)
    for step in ("cancel", "confirm", "stop-waiting"):
        editor.post(f"competitions/cup/{step}", {"server": "survival"}, 403)
    assert publisher.post("competitions/cup/cancel")["state"] == "cancelled"


def test_a_script_can_close_one(api):
    Socket()
    api.post("competitions", body(-60, payment="confirmed"), 201)
    Competition.objects.update(ends_at=timezone.now())
    advance_competitions()
    assert api.get("competitions/cup")["waiting_for"] == ["survival"]
    assert api.post("competitions/cup/stop-waiting", {"server": "survival"})["state"] == "review"
    assert api.post("competitions/cup/confirm")["state"] == "final"


@pytest.mark.once
def test_a_hub_that_was_killed_before_the_end_closes_it_with_the_saved_batches(hub, api):
    wire = hub.wire(add_server("survival", actor="test")).hello()
    api.post("competitions", body(-1), 201)
    wire.send(join("Steve", NEAR_LEVERS))
    hub.kill()
    wire.skew = 1000
    saved = wire.batch(*clicks("Steve", LEVERS))
    Competition.objects.update(ends_at=timezone.now() + timedelta(milliseconds=1500))
    hub.start()
    eventually(lambda: api.get("competitions/cup")["waiting_for"] == ["survival"])
    wire.hello(sent=saved["seq"]).answer_to(saved)
    final = eventually(Competition.objects.filter(state="final").first)
    assert [row.name for row in reading.all_rows(final)] == ["Steve"]
