"""The documented nginx recipe: TLS, under a sub-path."""

import json
import os
import re
import ssl
import subprocess

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from puzzles.servers.actions import add_server
from tests.conftest import require
from tests.support.draft import ACTOR, publish
from tests.support.editor import build_editor, field, publish_in, wait_until_saved
from tests.support.entries import LEVERS, NEAR_LEVERS, levers
from tests.support.events import clicks, join
from tests.support.hub import ROOT, Hub, Wire
from tests.support.services import Service, free_port


class Nginx(Service):
    def __init__(self, hub_port):
        self.program = require("nginx", "/usr/sbin/nginx", hint="apt install nginx-light")
        super().__init__()
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
        openssl = [require("openssl", hint="apt install openssl"), "req", "-x509", "-nodes"]
        subprocess.run(
            [*openssl, "-newkey", "rsa:2048", *subject, *files], check=True, **self.options
        )
        recipe = (ROOT / "docs/deploy/nginx.conf").read_text()
        recipe = recipe.replace("/etc/ssl/example.org", str(self.folder))
        recipe = recipe.replace(":8000", f":{hub_port}").replace("443", f"127.0.0.1:{self.port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {scratch}\n{recipe}}}"
        )

    def command(self):
        return [self.program, "-p", self.folder, "-c", "nginx.conf", "-e", os.devnull]


@pytest.fixture
def proxied(transactional_db, tmp_path):
    build_editor()
    port = free_port()
    with Nginx(port) as nginx:
        url = f"https://localhost:{nginx.port}/puzzles"
        with Hub.on_test_database(tmp_path, PUZZLEHUB_URL=url) as hub:
            hub.port = port
            yield (
                hub.start(),
                url,
                ssl.create_default_context(cafile=nginx.folder / "fullchain.pem"),
            )


def test_pages_sign_in_assets_and_every_socket_work(proxied, open_page):
    hub, url, trust = proxied
    publish(levers())
    assert hub.run("check", "--deploy", "--fail-level", "WARNING").stderr == ""
    page, failures, sockets = open_page(ignore_https_errors=True), [], set()
    page.on("response", lambda answer: answer.status >= 400 and failures.append(answer.url))
    page.on("websocket", lambda ws: ws.on("framereceived", lambda _: sockets.add(ws.url)))

    page.goto(re.search(r"one-time link: (\S+)", hub.output)[1])
    page.get_by_label("Username").fill("owner")
    for password in page.locator("input[type=password]").all():
        password.fill("behind the proxy")
    page.get_by_role("button", name="Create account").click()
    page.context.clear_cookies()
    page.goto(f"{url}/editor/entries/door")
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill("behind the proxy")
    page.get_by_role("button", name="Sign in").click()
    field(page, "levers.2.orderIndex").fill("7")
    wait_until_saved(page)
    publish_in(page)
    assert {(each["secure"], each["path"]) for each in page.context.cookies()} == {
        (True, "/puzzles/")
    }

    wire = Wire(hub, add_server("survival", actor=ACTOR))
    headers = {"Authorization": f"Bearer {wire.token}"}
    game = f"{url.replace('https', 'wss')}/ws/game/"
    with connect(game, ssl=trust, additional_headers=headers, proxy=None) as wire.socket:
        wire.write(json.dumps({"type": "hello", "protocol": 1, "stream": "first"}))
        assert wire.read()["type"] == "welcome"
        for name, path in (("Steve", "puzzles/door/"), ("Alex", "console/")):
            page.goto(f"{url}/{path}")
            links = page.eval_on_selector_all("a[href^='/']", "all => all.map(a => a.pathname)")
            assert all(link.startswith("/puzzles/") for link in links)
            wire.send(join(name, NEAR_LEVERS), *clicks(name, LEVERS))
            expect(page.get_by_role("link", name=name).first).to_be_visible()
    assert failures == []
    assert f"{url.replace('https', 'wss')}/ws/editor/" in sockets
