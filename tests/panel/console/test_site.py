from stats.web.site import site_settings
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
