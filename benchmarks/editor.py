"""Times the editor in Chromium, on a real hub with 2,000 entries, 300 of them on the open page.

Opening runs from the start of navigation to the first frame with the graph and the form in it,
with an empty cache. A keystroke runs from the key's event to the end of the frame that shows it.
A room runs from a press on 3D, with an empty cache, to the first frame with its blocks in it. Its
cold figure starts from the navigation instead, and so includes the editor and the blocks.
Last, 400 types are installed and 1,900 of the entries become theirs, and it is opened again.
"""

import argparse
import json
import random
import statistics
import tempfile
from itertools import cycle, product
from pathlib import Path

from puzzles.rules.catalog import new_entry
from puzzles.rules.extensions.described import Extension
from tests.support import entries
from tests.support import extensions as made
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


def extension_types():
    """Four hundred, no two alike, and on average larger than those of Typewriter's own."""
    chance = random.Random(3)
    sampler = made.STORY["entries"][-1]["dataBlueprint"]["fields"]
    usual = [*sampler.values(), made.SOUND, made.position(), made.ref("speaker"), made.DURATION]
    for n in range(400):
        fields = {
            f"field{at}": field | {"modifiers": [{"name": "help", "data": f"Field {at} of {n}"}]}
            for at, field in enumerate(chance.sample(usual, 5))
        }
        yield made.kind(f"type_{n}", made.DIALOGUE, made.FLOW | {"message": made.MESSAGE} | fields)


def write_extensions(folder):
    """Eight jars, and the same pages with the actions turned into entries of their types."""
    kinds, blanks = list(extension_types()), []
    (folder / "extensions").mkdir(parents=True)
    for n in range(8):
        content = made.described(f"Extension{n}", *kinds[n::8])
        (folder / "extensions" / f"{n}.jar").write_bytes(made.jar(content))
        blanks += (kind.new_entry() for kind in Extension.of(content).types.values())
    turns = cycle(blanks)

    def whole(data):
        if "message" not in data:
            return with_defaults(data)
        return next(turns) | {name: value for name, value in data.items() if name != "type"}

    write_pages(folder, whole)


def with_defaults(data):
    return new_entry(data["type"], "", "") | data


def write_pages(folder, whole=with_defaults):
    (folder / "pages").mkdir(parents=True)
    for name, kind, listed in pages():
        page = {"id": name, "name": name, "type": kind, "entries": list(map(whole, listed))}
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


def time_opening(hub, page, devtools, cpu, opens, *, label):
    times, spent = [], 0
    for _ in range(opens):
        devtools.send("Network.clearBrowserCache")
        page.goto(f"{hub.url}/editor/entries/say_0_150")
        times.append(page.evaluate("opened"))
        spent += cpu()
        page.get_by_role("button", name="problem").wait_for()
    report(label, times, spent)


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

            time_opening(hub, page, devtools, cpu, opens, label="Open")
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

            page.goto("about:blank")
            write_extensions(Path(scratch, "extended"))
            hub.run("import_typewriter", Path(scratch, "extended"))
            time_opening(hub, page, devtools, cpu, opens, label="Open with 400 types")
            page.get_by_text("From Extension").wait_for()


if __name__ == "__main__":
    main()
