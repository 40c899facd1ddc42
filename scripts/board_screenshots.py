"""Retakes the pictures of docs/owners/board-view.md: ``python -m scripts.board_screenshots``."""

import tempfile
from pathlib import Path

from tests.support.editor import owners_browser
from tests.support.hub import ROOT, Hub

PICTURES = ROOT / "docs" / "images"
LOAD = "from tests.support.saved_world import save_temple; save_temple()"

with tempfile.TemporaryDirectory() as folder, Hub(Path(folder)) as hub:
    size = {"width": 1440, "height": 860}
    with owners_browser(hub, viewport=size, color_scheme="dark") as page:
        hub.run("shell", "--command", LOAD)
        page.goto(f"{hub.url}/editor/entries/temple_light?view=board")
        page.locator('[data-name^="Mirror 1"]').click()
        for awaited in (".beam", ".walls path", ".plan-notes >> text=Solvable"):
            page.locator(awaited).first.wait_for(state="attached")
        page.screenshot(path=PICTURES / "board.png", animations="disabled")

        page.goto(f"{hub.url}/editor/entries/temple_mosaic?view=playtest")
        page.get_by_role("button", name="Show solution").click()
        page.get_by_role("log", name="Chat").get_by_text("2/5").wait_for()
        page.get_by_role("button", name="Take over").click()
        page.get_by_role("button", name="Show solution").wait_for()
        page.screenshot(path=PICTURES / "playtest.png")
print(f"Wrote board.png and playtest.png in {PICTURES}")
