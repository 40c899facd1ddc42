import pytest

from tests.support.editor import build_editor
from tests.support.staff import sign_in


@pytest.fixture
def hub(idle_hub):
    build_editor()
    return idle_hub.start()


@pytest.fixture
def open_editor(hub, open_page):
    """Opens an address of the editor in a new browser, signed in as a new account."""

    def open_one(route="", role="owner", name=None, **options):
        page = open_page(**options)
        sign_in(page, hub, role, name)
        page.goto(f"{hub.url}/editor/{route}")
        page.get_by_role("banner").wait_for()
        return page

    return open_one
