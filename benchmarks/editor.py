"""Times the editor in Chromium, on a real hub with 2,000 entries, 300 of them on the open page.

Opening runs from the start of navigation to the first frame with the graph and the form in it,
with an empty cache. A keystroke runs from the key's event to the end of the frame that shows it.
A room runs from a press on 3D, with an empty cache, to the first frame with its blocks in it. Its
cold figure starts from the navigation instead, and so includes the editor and the blocks.
"""

import argparse
import json
import random
import statistics
import tempfile
from itertools import product
from pathlib import Path

from puzzles.rules.catalog import new_entry
from tests.support import entries
from tests.support.editor import field, owners_browser, wait_until_saved
from tests.support.hub import Hub
from tests.support.worlds import SavedWorld

FURNITURE = "oak_planks", "glass", "oak_stairs[facing=east]", "stone_slab", "oak_fence", "torch"

PROBES = """
const afterFrame = (then) => requestAnimationFrame(() => setTimeout(then));
window.opened = new Promise((done) => new MutationObserver((_, observer) => {
  if (!document.querySelector(".box") || !document.querySelector(".inspector")) return;
  observer.disconnect();
  afterFrame(() => done(performance.now()));
}).observe(document, { childList: true, subtree: true }));
window.roomShown = new Promise((done) => new MutationObserver((_, observer) => {
  if (!document.querySelector('.scene-pane[aria-busy="false"]')) return;
  observer.disconnect();
  afterFrame(() => done(performance.now()));
}).observe(document, { childList: true, subtree: true, attributeFilter: ["aria-busy"] }));
addEventListener("click", (event) => { window.pressedAt = event.timeStamp; }, true);
window.keystrokes = [];
addEventListener("keydown", (event) => {
  afterFrame(() => keystrokes.push(performance.now() - event.timeStamp));
}, true);
"""


def pages():
    """A hundred puzzles, and pages of actions that trigger one another in branching runs."""
    chance = random.Random(1)
    doors = [
        entries.levers(f"door_{n}", [(x + 40 * n, y, z) for x, y, z in entries.LEVERS])
        | {"onComplete": f"say_{n % 8}_{n}"}
        for n in range(100)
    ]
    yield "doors", "manifest", doors
    for page, size in enumerate([300, *[200] * 8]):
        keys = [f"say_{page}_{n}" for n in range(size)]
        actions = [entries.say(key, triggers=[]) for key in keys]
        for n in range(1, size):
            if chance.random() < 0.9:
                actions[chance.randrange(max(0, n - 5), n)]["triggers"].append(keys[n])
        yield f"story_{page}", "sequence", actions


def write_pages(folder):
    (folder / "pages").mkdir(parents=True)
    for name, kind, listed in pages():
        whole = [new_entry(data["type"], "", "") | data for data in listed]
        page = {"id": name, "name": name, "type": kind, "entries": whole}
        (folder / "pages" / f"{name}.json").write_text(json.dumps(page))


def write_room(folder):
    """48 by 48 by 24 around the first door: four storeys, with a tenth of their air filled."""
    chance, world = random.Random(2), SavedWorld(folder)
    for x, y, z in product(range(-12, 36), range(56, 80), range(-34, 14)):
        is_shell = x in (-12, 35) or z in (-34, 13) or y % 6 == 3
        if is_shell or chance.random() < 0.1:
            world.put((x, y, z), "stone_bricks" if is_shell else chance.choice(FURNITURE))
    for lever in entries.LEVERS:
        world.put(lever, "lever[face=wall,facing=south]")
    world.save()


def time_room(hub, page, devtools, cpu, opens):
    for label, layout in (("A room in 3D", "plan"), ("A room in 3D, cold", "scene")):
        times, spent = [], 0
        for _ in range(opens):
            page.evaluate("layout => localStorage.setItem('puzzlehub.layout', layout)", layout)
            devtools.send("Network.clearBrowserCache")
            page.goto(f"{hub.url}/editor/entries/door_0?view=board")
            if layout == "plan":
                page.get_by_text("Walls from").wait_for()
                spent -= cpu()
                page.get_by_role("button", name="3D", exact=True).click()
            times.append(page.evaluate("roomShown.then(at => at - (window.pressedAt ?? 0))"))
            spent += cpu()
        report(label, times, spent)


def report(label, times, cpu):
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"{label}: median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms; "
        f"{cpu * 1000 / len(times):.0f} ms of the page's CPU each"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opens", type=int, default=7)
    opens = parser.parse_args().opens
    with tempfile.TemporaryDirectory() as scratch, Hub(Path(scratch)) as hub:
        write_pages(Path(scratch, "Typewriter"))
        hub.run("import_typewriter", Path(scratch, "Typewriter"))
        write_room(Path(scratch, "server"))
        box = "--from=-12,56,-34", "--to=35,79,13"
        hub.run("import_world", Path(scratch, "server"), "--server", "lobby", *box)
        with owners_browser(hub, viewport={"width": 1440, "height": 900}) as page:
            page.add_init_script(PROBES)
            devtools = page.context.new_cdp_session(page)
            devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

            def cpu():
                metrics = devtools.send("Performance.getMetrics")["metrics"]
                return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

            times, spent = [], 0
            for _ in range(opens):
                devtools.send("Network.clearBrowserCache")
                page.goto(f"{hub.url}/editor/entries/say_0_150")
                times.append(page.evaluate("opened"))
                spent += cpu()
                page.get_by_role("button", name="problem").wait_for()
            report("Open", times, spent)

            name = page.get_by_label("Entry name")
            for label, control in (("a message", field(page, "message")), ("the name", name)):
                before = cpu()
                # With pauses between words, so that saves and checks happen during the typing.
                for word in ("the ", "three ", "levers ", "open ", "the ", "old ", "vault ") * 2:
                    control.press_sequentially(word, delay=100)
                    wait_until_saved(page)
                report(
                    f"Keystroke in {label}", page.evaluate("keystrokes.splice(0)"), cpu() - before
                )
            time_room(hub, page, devtools, cpu, opens)


if __name__ == "__main__":
    main()
