from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from stats.core.errors import RefusedError
from stats.web import panels
from stats.web.site import change_site
from tests.stats.plays import ALEX, NAMES, STEVE, listed, name, play
from tests.support.pictures import picture

LOCAL = "http://127.0.0.1:9"


class Avatars(BaseHTTPRequestHandler):
    """It knows only Steve."""

    def do_GET(self):
        self.send_response(200 if str(STEVE) in self.path else 404)
        self.end_headers()
        if str(STEVE) in self.path:
            self.wfile.write(picture((8, 8)).read())


@pytest.fixture
def avatars():
    with ThreadingHTTPServer(("127.0.0.1", 0), Avatars) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_policy_allows_the_avatar_host_for_pictures_and_nothing_else(vault, client):
    for path in ("/", "/embed/vault/"):
        change_site(actor="owner", avatar_address="")
        before = client.get(path)["Content-Security-Policy"].split("; ")
        change_site(actor="owner", avatar_address=LOCAL + "/{uuid};script-src")
        after = client.get(path)["Content-Security-Policy"].split("; ")
        assert set(before) ^ set(after) == {"img-src 'self' data:", f"img-src 'self' data: {LOCAL}"}


def test_a_name_is_quoted_and_an_unknown_one_asks_for_nobodys_head(vault):
    change_site(actor="owner", avatar_address=LOCAL + "/{name}.png")
    name({STEVE: '../"a b'})
    play(STEVE)
    play(uuid4())
    rows = panels.render_live("entry=vault")["rows"]
    assert (rows.count("<img"), f'src="{LOCAL}/..%2F%22a%20b.png"' in rows) == (1, True)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("localhost/{uuid}", "whole web address"),
        ("http://{name}.localhost/", "whole web address"),
        ("http://*/{uuid}", "whole web address"),
        ("http://localhost;x/{uuid}", "whole web address"),
        ("http://me:secret@localhost/{uuid}", "whole web address"),
        (LOCAL + "/steve.png", "must have {uuid} or {name}"),
        (LOCAL + "/{uuid}/{size}", "must have {uuid} or {name}"),
        (LOCAL + "/{uuid}", "only from an https:// address"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(db, settings, address, cause):
    settings.PUBLIC_URL = "https://localhost"
    with pytest.raises(RefusedError, match=cause):
        change_site(actor="owner", avatar_address=address)


def test_the_home_page_loads_heads_only_when_told_to_and_copies_the_address(
    hub, open_page, avatars
):
    listed("vault")
    name(NAMES)
    play(STEVE)
    play(ALEX)
    change_site(actor="owner", server_address="play.example.org")
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(hub.url)
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "play.example.org"
    assert all(url.startswith(f"{hub.url}/") for url in asked)

    change_site(actor="owner", avatar_address=avatars + "/{uuid}")
    page.goto(f"{hub.url}/standings/")
    expect(page.locator(".ranks img").first).to_have_js_property("naturalWidth", 8)
    expect(page.locator(".ranks .face")).to_have_text(["S", "A"])
