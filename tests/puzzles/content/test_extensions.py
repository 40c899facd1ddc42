"""Validation of what each server's extensions have, and lack."""

import pytest

from puzzles.content.models import Page
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import validate
from puzzles.servers.actions import register_server
from tests.support import entries
from tests.support import extensions as made
from tests.support.draft import ACTOR, draft, install, publish
from tests.support.entries import entry
from tests.support.extensions import FOLK, STORY
from tests.support.paper_rows import take_in_names

pytestmark = pytest.mark.django_db


def said(*codes):
    found = validate(Snapshot.of_draft())
    return [(f.entry.key, f.problem.message) for f in found if f.problem.code in codes]


def folk(version, **glow):
    return made.described("Folk", made.kind("glow_data", "manifest", glow), version=version)


def test_a_linked_server_that_lacks_the_extension_is_named():
    install(FOLK, server="lobby", found_by_link=True)
    install(STORY, server="survival", found_by_link=True)
    draft(entry("glow", "glow_data"))
    draft(entry("safe", "glow_data"), servers=["lobby"])
    message = "On survival: The Folk extension is not installed, so this entry is skipped."
    assert said("no_extension") == [("glow", message)]
    assert publish().is_new


def test_a_dropped_jar_counts_for_every_server_whose_folder_no_link_has_seen():
    install(FOLK)
    register_server("lobby", actor=ACTOR)
    draft(entry("glow", "glow_data"), entry("odd", "unread"))
    assert said("no_extension") == []
    install(STORY, server="survival", found_by_link=True)
    assert said("no_extension") == [
        ("glow", "On survival: The Folk extension is not installed, so this entry is skipped."),
        (
            "odd",
            "On survival: No installed extension has the type unread, so this entry is skipped.",
        ),
    ]


def test_a_server_without_the_puzzle_extension_is_told_so():
    install(STORY, server="survival", found_by_link=True)
    draft(entries.levers())
    assert [key for key, _ in said("no_extension")] == ["door"]
    install(made.OWN, server="survival", found_by_link=True)
    assert said("no_extension") == []


@pytest.mark.parametrize(
    ("old", "told"),
    [
        (folk("0.8.0"), "and this form is from 0.9.0. These fields differ: tint."),
        (
            folk("0.8.0", tint=made.whole()),
            "and this form is from 0.9.0. This entry has the same fields in both.",
        ),
        (made.described("Folk", version="0.8.0"), "which has no Glow Data. It skips this entry."),
    ],
)
def test_another_version_is_named_with_what_differs(old, told):
    install(folk("0.9.0", tint=made.whole()), server="lobby", found_by_link=True)
    install(old, server="survival", found_by_link=True)
    draft(entry("glow", "glow_data"))
    message = f"On survival: The Folk extension is version 0.8.0, {told}"
    assert said("extension_version", "no_extension") == [("glow", message)]


def test_a_page_is_checked_by_the_version_that_its_own_servers_have():
    install(folk("0.9.0", tint=made.whole()), server="lobby")
    install(folk("0.8.0", tint=made.text()), server="survival")
    draft(entry("new", "glow_data", tint="red"), servers=["lobby"])
    draft(entry("old", "glow_data", tint="red"), servers=["survival"])
    assert said("bad_value", "extension_version") == [
        ("new", 'This should be a whole number, not "red".')
    ]


def test_a_page_that_an_entry_names_must_be_of_its_type_and_on_its_servers():
    install(STORY)
    film = Page.objects.create(key="film", name="film", type="cinematic", everywhere=False)
    film.servers.set([register_server("lobby", actor=ACTOR)])
    draft(entry("fine", "cinematic", page="film"), servers=["lobby"])
    pages = {"away": "film", "gone": "nothing", "wrong": "manifest_survival"}
    draft(
        *(entry(key, "cinematic", page=page) for key, page in pages.items()), servers=["survival"]
    )
    assert said("dangling", "wrong_kind") == [
        ("away", "The page film does not run on survival."),
        ("gone", "There is no page nothing."),
        ("wrong", "manifest_survival is not a cinematic page."),
    ]


def test_a_material_is_checked_against_minecrafts_names():
    take_in_names()
    install(STORY)
    draft(entry("typo", "sampler", tool="DIAMOND_SWROD"), entry("new", "sampler", tool="AIR"))
    found = [each for each in validate(Snapshot.of_draft()) if each.problem.path == ("tool",)]
    assert [each.entry.key for each in found] == ["typo"]
    assert "DIAMOND_SWORD" in found[0].problem.message
