from puzzles.content.models import Page
from puzzles.content.queries.releases import live_release_id
from puzzles.examples.loading import load_example
from puzzles.servers.actions import register_server
from tests.support.draft import ACTOR, draft, publish
from tests.support.entries import levers
from tests.support.staff import words


def steps_done(owner):
    page = words(owner.get("/console/"))
    return page.count("Done") if "Set up your hub" in page else "all"


def test_a_new_owner_is_led_from_an_empty_hub_to_the_live_view(owner):
    assert steps_done(owner) == 0
    register_server("survival", actor=ACTOR)
    assert steps_done(owner) == 1
    draft(levers())
    assert steps_done(owner) == 2
    publish()
    assert steps_done(owner) == "all"


def test_the_example_counts_for_no_step_and_shows_no_server(owner):
    owner.post("/console/example/")
    publish()
    page = words(owner.get("/console/"))
    assert steps_done(owner) == 0
    assert "run on none of your servers" in page
    assert "demo" not in page
    owner.post("/console/example/remove/")
    assert not Page.objects.live().exists()


def test_a_real_server_that_runs_the_example_is_named(owner):
    load_example(actor=ACTOR, on=register_server("survival", actor=ACTOR))
    assert "set to run on survival" in words(owner.get("/console/"))


def test_the_console_cannot_publish(owner):
    draft(levers())
    assert owner.post("/console/publish/").url == "/editor/#review"
    assert 'href="/editor/#review"' in owner.get("/console/").text
    assert live_release_id().number == 0
