from io import BytesIO

from PIL import Image

from stats.models import SiteSettings
from stats.web.site import site_settings
from tests.support.pictures import picture
from tests.support.staff import words

FORM = {"name": "Crystal Realms", "accent_light": "#7a1fd1", "accent_dark": "#c9a0ff"}


def test_the_owner_sets_the_name_and_colours_and_can_take_the_colours_back(owner):
    owner.post("/console/site/", FORM)
    assert FORM.items() <= vars(site_settings()).items()
    assert "Crystal Realms" in words(owner.get("/"))

    owner.post("/console/site/", FORM | {"default_colours": ""})
    assert (site_settings().name, site_settings().accent_light) == ("Crystal Realms", "")


def test_a_new_name_alone_leaves_the_default_colours(owner):
    untouched = owner.get("/console/site/").context["form"].initial
    owner.post("/console/site/", untouched | {"name": "Crystal Realms"})
    assert (site_settings().name, site_settings().accent_dark) == ("Crystal Realms", "")


def test_a_bad_colour_is_explained_and_the_name_is_kept_in_the_form(owner):
    answer = owner.post("/console/site/", FORM | {"accent_dark": "red; }"})
    assert "A colour must look like" in words(answer)
    assert 'value="Crystal Realms"' in answer.text


def test_the_text_and_addresses_are_stored_and_a_bad_one_is_explained_at_its_field(owner):
    good = {"text": "Hi\r\nthere", "server_address": " play.example.com:25570 "}
    owner.post("/console/site/", FORM | good)
    assert (site_settings().text, site_settings().server_address) == (
        "Hi\nthere",
        "play.example.com:25570",
    )
    bad = {"text": "x" * 601, "server_address": "https://x.org", "avatar_address": "heads"}
    form = owner.post("/console/site/", FORM | bad).context["form"]
    assert form.errors.keys() == bad.keys()
    assert site_settings().text == "Hi\nthere"


def test_an_unreadable_colour_is_refused_with_a_shade_that_one_button_takes(owner):
    yellow = FORM | {"accent_light": "#ffdd00"}
    answer = words(owner.post("/console/site/", yellow))
    assert "too light to read on light pages: their contrast is 1.2 to 1" in answer
    assert "Save with readable shades" in answer
    assert site_settings().name == "Puzzlehub"

    owner.post("/console/site/", yellow | {"readable_colours": ""})
    assert f"The nearest shade that can be read is {site_settings().accent_light}." in answer
    assert site_settings().accent_dark == FORM["accent_dark"]


def test_an_unreadable_colour_from_before_is_pointed_out_and_blocks_nothing(owner):
    SiteSettings.objects.create(pk=1, accent_light="#7a1fd1", accent_dark="#202060")
    answer = owner.post("/console/site/", FORM | {"accent_dark": "#202060"}, follow=True)
    assert (site_settings().name, site_settings().accent_dark) == ("Crystal Realms", "#202060")
    assert "hard to read. Links in #202060 are too dark" in words(answer)


def test_a_logo_is_served_until_it_is_removed_and_outlasts_a_bad_upload(owner, client):
    owner.post("/console/site/logo/", {"logo": picture((64, 64))})
    owner.post("/console/site/", FORM)
    answer = owner.post("/console/site/logo/", {"logo": BytesIO(b"<svg/>")}, follow=True)
    assert "Export an SVG as a PNG first" in words(answer)
    served = client.get(f"/logo.png?{site_settings().logo_digest}")
    assert Image.open(BytesIO(served.content)).size == (64, 64)
    assert (served["Content-Type"], served["X-Content-Type-Options"]) == ("image/png", "nosniff")
    assert "immutable" in served["Cache-Control"]
    assert "Cache-Control" not in client.get("/logo.png?older")

    owner.post("/console/site/logo/remove/")
    assert client.get("/logo.png").status_code == 404
