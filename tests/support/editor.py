"""Driving the editor in a browser."""

import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.support.hub import PATIENCE, ROOT

expect.set_options(timeout=PATIENCE * 1000)


@cache
def build_editor():
    """Build the editor if it is stale, and install axe. Call this before starting a hub."""
    generated = ROOT / "panel" / "editor" / "generated"
    generated.mkdir(exist_ok=True)
    with FileLock(generated / "build.lock"):
        subprocess.run(
            [sys.executable, ROOT / "scripts" / "editor.py", "checkers", "build"], check=True
        )


def field(page, path):
    """The control of the open entry's field at a dotted path, such as ``levers.0.position``."""
    controls = page.locator(f'[data-path="{path}"] > .control').first
    return controls.locator("input, textarea, select, button").first


def choose(page, search, option=None):
    """Pick from the open picker or from Ctrl+K."""
    page.get_by_role("dialog").get_by_role("combobox").fill(search)
    page.get_by_role("option", name=option or search).first.click()


def wait_until_saved(page):
    expect(page.get_by_role("banner").get_by_role("status")).to_have_text("Saved")


def publish_in(page):
    """Press Publish, confirm, and wait until the release is live."""
    page.get_by_role("button", name="Publish", exact=True).click()
    page.get_by_role("button", name="Publish now").click()
    expect(page.get_by_role("heading", name="is live")).to_be_visible()
    page.get_by_role("button", name="Done").click()


def serious_faults(page):
    """What axe finds wrong with the page's accessibility, less the minor and the moderate."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "panel/editor/node_modules/axe-core/axe.min.js").read_text())
    # Text that is halfway through a fade has a contrast that it never keeps.
    page.evaluate("document.getAnimations().forEach(animation => animation.cancel())")
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    return [
        f"{fault['id']}: {node['html']}: {node['failureSummary']}"
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


@contextmanager
def owners_browser(hub, **options):
    """For scripts: start a new hub, and give a page that its first owner is signed in on."""
    build_editor()
    password = hub.env["DJANGO_SUPERUSER_PASSWORD"] = secrets.token_hex()
    hub.run("createsuperuser", "--noinput", "--username", "alex", "--email", "alex@example.org")
    hub.start()
    names = "chromium", "google-chrome", "chromium-headless-shell"
    chromium = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        page = (
            playwright.chromium.launch(executable_path=chromium).new_context(**options).new_page()
        )
        page.goto(f"{hub.url}/accounts/login/?next=/")
        page.get_by_label("Username").fill("alex")
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{hub.url}/")
        yield page
