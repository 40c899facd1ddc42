import gc
import os
import shutil
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.core.cache.backends import base, locmem
from hypothesis import HealthCheck, settings

from tests.support.hosting import Host
from tests.support.hub import Hub
from tests.support.linking import Linked
from tests.support.paper import DOOR
from tests.support.upgrading import first_version

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
Hub.forks = True


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        if fixtures & {"db", "transactional_db"} or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if "browser" in fixtures:
            item.add_marker("browser")


def pytest_collection_finish():
    """All that is imported stays, so the collector need not keep walking it."""
    gc.freeze()


def require(*programs, hint):
    """The path of the first of these programs. Without one, skip; in CI, fail."""
    found = next(filter(None, map(shutil.which, programs)), None)
    if found is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"No {programs[0]}. Get it with: {hint}")
    return found


@pytest.fixture(autouse=True)
def nothing_cached():
    """Each test's database starts afresh, which a hub's never does."""
    cache.clear()


@pytest.fixture
def cache_clock(monkeypatch):
    """The time by which cached answers expire. It stands still until the test moves ``now``."""
    clock = SimpleNamespace(now=0, time=lambda: clock.now)
    for module in (base, locmem):
        monkeypatch.setattr(module, "time", clock)
    return clock


@pytest.fixture
def idle_hub(transactional_db, tmp_path):
    """A hub on the test's own database, not yet started."""
    with Hub.on_test_database(tmp_path / "hub") as hub:
        yield hub


@pytest.fixture
def hub(idle_hub):
    """A real ``serve`` process on the test's own database, so the ORM sees what it commits."""
    return idle_hub.start()


@pytest.fixture
def fresh_hub(tmp_path):
    """A hub as a new user has it, with no database yet and nothing started."""
    with Hub(tmp_path / "fresh") as hub:
        yield hub


@pytest.fixture
def old(transactional_db):
    """The first version's tables, by model, until the test calls ``upgrade``."""
    yield from first_version()


@pytest.fixture
def host():
    """A rented host that answers as Pterodactyl does."""
    with Host() as started:
        yield started


@pytest.fixture
def folder(db, host, tmp_path):
    """Makes a Paper server on that host, not yet linked."""
    return lambda name, sample=DOOR, **options: Linked(tmp_path / name, host, sample, **options)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # noqa: PLC0415 - slow, and few tests need it

    from tests.support.editor import build_editor  # noqa: PLC0415 - it imports Playwright

    # Every live page takes its socket from that build.
    build_editor()
    # The shell is the same engine without a window's own pages, which each profile would load.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    chromium = require(*names, hint="apt install chromium-headless-shell")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Opens pages, each in a browser profile of its own. A script error fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_one(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()
