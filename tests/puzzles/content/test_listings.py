import pytest

from puzzles.content.models import Page
from puzzles.rules import catalog
from puzzles.rules.entries.entry import Ranked
from stats.models import Leaderboard
from tests.support.draft import draft, publish
from tests.support.entries import levers
from tests.support.hub import Hub

pytestmark = pytest.mark.django_db


def described():
    return Leaderboard.objects.values_list("chapter", "description").get()


def test_an_entry_is_described_in_its_own_words_or_else_by_its_type():
    publish(levers())
    assert described() == ("", "Flip the levers in the right order.")
    Page.objects.update(chapter="crypt")
    draft(levers(publicDescription=" Three\0 levers,\none door. "))
    assert described()[0] == ""
    publish()
    assert described() == ("crypt", "Three levers, one door.")


def test_a_new_description_restarts_no_session():
    plain, told = levers(), levers(publicDescription="Three levers.")
    assert catalog.parse(plain).fingerprint == catalog.parse(told).fingerprint
    assert catalog.parse(plain) != catalog.parse(levers(publicDescription=["not text"]))


def test_no_two_types_have_one_drawing():
    marks = [k.mark for k in catalog.ENTRY_TYPES.values() if issubclass(k, Ranked) and k.mark]
    assert len(set(marks)) == len(marks) >= 12


@pytest.mark.django_db(transaction=True)
def test_a_hub_that_is_upgraded_describes_what_is_live_without_a_publish(tmp_path):
    draft(levers())
    Page.objects.update(chapter="crypt")
    publish()
    Page.objects.update(chapter="not published")
    Leaderboard.objects.update(chapter="", description="", mark="")
    with Hub.on_test_database(tmp_path) as hub:
        home = hub.start().get("/").text
    assert described() == ("crypt", "Flip the levers in the right order.")
    assert (">Crypt<" in home, "<svg" in home) == (True, True)
