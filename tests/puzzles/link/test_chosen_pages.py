import pytest

from panel.console.linking.forecast import forecasts
from puzzles.content.actions.plans import plan_release
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.queries.selection import Selection
from tests.support import entries
from tests.support.linking import drafted, edit_draft, publish

pytestmark = pytest.mark.once


@pytest.mark.parametrize("has_release", [True, False])
def test_a_hotfix_writes_its_own_page_and_no_other(folder, has_release):
    server = folder("survival").connect()
    server.sync()
    if has_release:
        publish()
    server.edit("DoorRattle", message="Theirs")
    server.add("DoorActions", entries.say("theirs"))
    server.sync()
    # Unfinished work, some of which makes the draft agree with the release again.
    edit_draft("theirs", deleted=True)
    edit_draft("DoorReward", name="unfinished")
    edit_draft("DoorLevers", timeLimit=22)
    if not has_release:
        edit_draft("DoorReward", name=server.entry("DoorReward")["name"])
    chosen, before = [drafted("DoorLevers").page_id], server.files()

    [forecast] = forecasts(plan_release(Selection.of(chosen, None)))
    publish_draft(actor="test", pages=chosen)
    server.sync()

    assert forecast.pages == [drafted("DoorLevers").page.name]
    written = [path for path, content in server.files().items() if before.get(path) != content]
    assert [path for path in written if path.startswith("pages/")] == ["pages/DoorPuzzles.json"]
    assert server.entry("DoorLevers")["timeLimit"] == 22
    publish()
    server.sync()
    assert (server.entry("theirs"), server.entry("DoorRattle")["message"]) == (None, "Theirs")
