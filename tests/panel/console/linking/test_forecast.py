"""What the review and an import say would be written, against what then is."""

import pytest

from puzzles.content.queries.releases import live_release_id
from puzzles.formats.importing import import_typewriter
from tests.support.linking import edit_draft, publish
from tests.support.staff import signed_in

TEXTS = "content:\n  puzzle:\n    play:\n      cooldown_wait: {}\n"


@pytest.fixture
def servers(folder):
    both = folder("lobby"), folder("survival")
    both[1].save("snippets.yml", TEXTS.format("Ours"))
    both[1].edit("DoorLevers", cooldownOnFail=9)
    for each in both:
        each.connect().sync()
    return both


def written(servers):
    """Publish, check that the review named the servers whose files change, and return its word."""
    review = signed_in(name=f"owner{live_release_id().number}").get("/api/v1/draft/review/").json()
    told = {each.pop("name"): each for each in review["linked"]}
    assert told.keys() == {"lobby", "survival"}
    told = {name: each for name, each in told.items() if any(each.values())}
    before = [each.files() for each in servers]
    publish()
    for each, files in zip(servers, before, strict=True):
        each.sync()
        assert (each.files() != files) == (each.server_name in told)
    return told


def test_the_review_names_the_servers_that_are_written_to(servers):
    assert written(servers) == {}
    edit_draft("DoorLevers", "lobby", timeLimit=22)
    servers[1].edit("DoorLevers", timeLimit=33)
    servers[1].sync()
    ((name, forecast),) = written(servers).items()
    assert (name, len(forecast["pages"]), forecast["snippets"]) == ("lobby", 1, 0)


def test_a_linked_servers_own_snippets_are_not_imported_for_the_others(servers):
    written(servers)
    notes = [
        note
        for each in servers
        for note in import_typewriter(each.path / "snippets.yml", actor="test").notes
    ]
    assert "They stay its own" in " ".join(notes)
    assert written(servers) == {}


def test_other_imported_snippets_are_said_to_go_to_every_server(servers, tmp_path):
    written(servers)
    (file := tmp_path / "snippets.yml").write_text(TEXTS.format("For all"))
    assert "to every linked server" in str(import_typewriter(file, actor="test"))
    one = {"pages": [], "snippets": 1}
    assert written(servers) == {"lobby": one, "survival": one}
