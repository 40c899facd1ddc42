"""Retakes the README's picture of the editor: ``python -m scripts.screenshot``."""

import tempfile
from pathlib import Path

from tests.support.editor import owners_browser
from tests.support.hub import ROOT, Hub

PICTURE = ROOT / "docs" / "images" / "editor.png"
ROUTE = "entries/temple_light?view=board"
LOAD = "from tests.support.saved_world import save_temple; save_temple()"

with tempfile.TemporaryDirectory() as folder, Hub(Path(folder)) as hub:
    size = {"width": 1600, "height": 860}
    with owners_browser(hub, viewport=size, color_scheme="dark") as page:
        hub.run("shell", "--command", LOAD)
        page.goto(f"{hub.url}/editor/{ROUTE}")
        page.get_by_role("button", name="Both").click()
        page.get_by_role("main").get_by_text("Solvable").wait_for()
        page.locator('.scene-pane[aria-busy="false"]').wait_for()
        page.screenshot(path=PICTURE, animations="disabled")
print(f"Wrote {PICTURE}")
