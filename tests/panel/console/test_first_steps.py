from puzzles.content.releases import live_edition
from tests.support.draft import draft, publish
from tests.support.entries import levers, lock
from tests.support.staff import words


def test_a_new_owner_is_led_from_an_empty_hub_to_the_live_view(owner):
    def steps_done():
        page = words(owner.get("/console/"))
        return page.count("Done") if "Set up your hub" in page else "all"

    assert steps_done() == 0
    owner.post("/console/example/")
    assert steps_done() == 1
    owner.post("/console/servers/add/", {"name": "survival"})
    assert steps_done() == 2
    owner.post("/console/publish/")
    assert steps_done() == "all"
    assert owner.get("/console/puzzles/").context["boards"].filter(published=True)


def test_a_draft_with_errors_is_not_published_and_they_are_named(owner):
    draft(levers(blocks=[]))
    page = words(owner.post("/console/publish/", follow=True))
    assert "was not published" in page
    assert "door" in page
    assert live_edition().number == 0


def test_later_releases_go_through_the_editors_review(owner):
    publish(levers())
    draft(lock())
    assert owner.post("/console/publish/").url == "/editor/"
    assert live_edition().number == 1
