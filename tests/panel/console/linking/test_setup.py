"""Giving the hub a server's details."""

import logging
import re
import shutil
import socket
from html import unescape

import pytest
from django.core import serializers

from puzzles.client.link.faults import HostKeyError
from puzzles.content.queries.snapshot import Snapshot
from puzzles.link.credentials import Credentials
from puzzles.link.models import Connection, Link
from puzzles.servers.models import GameServer
from stats.models import AuditRecord
from tests.support.hosting import API_KEY, PASSWORD, RCON_PASSWORD, Host
from tests.support.linking import status_of
from tests.support.paper import PaperServer
from tests.support.staff import signed_in, words

pytestmark = pytest.mark.once

ADD = "/console/servers/new/paper/"


@pytest.fixture
def owner(db):
    return signed_in()


@pytest.fixture
def server(tmp_path):
    return PaperServer(tmp_path / "survival")


@pytest.fixture
def details(host, server):
    return {
        "name": "survival", "address": host.address, "user": host.user(server),
        "password": PASSWORD, "host_key": host.fingerprint, "console": "panel",
        "panel_address": host.panel_address(server), "panel_key": API_KEY,
    }  # fmt: skip


def failure(response):
    (step,) = (each for each in response.context["probe"].steps if each.result == "failed")
    assert "Link this server" not in response.text
    return f"{step.name}: {step.text}"


def test_the_fingerprint_is_confirmed_before_any_password_is_sent(owner, host, details):
    page = owner.post(ADD, details | {"host_key": "", "save": ""})
    assert host.fingerprint in words(page)
    assert (host.passwords, GameServer.objects.count()) == ([], 0)


def test_the_test_shows_what_would_be_adopted_and_changes_nothing(owner, server, details):
    before = server.files()
    text = words(owner.post(ADD, details))
    assert "It is plugins/Typewriter." in text
    assert "It runs Minecraft 1.21.4." in text
    assert "What the hub would adopt" in text
    assert (server.files(), GameServer.objects.count()) == (before, 0)


def test_secrets_are_typed_once_and_never_shown_stored_or_logged(owner, details, caplog):
    caplog.set_level(logging.DEBUG)
    tested = owner.post(ADD, details)
    carried = unescape(re.search(r'name="carried" value="(.*?)"', tested.text)[1])
    blank = {"password": "", "panel_key": "", "carried": carried, "save": ""}
    saved = owner.post(ADD, details | blank, follow=True)
    row = Connection.objects.get()
    assert vars(Credentials.unseal(row.sealed)) == vars(Credentials(PASSWORD, console=API_KEY))
    form = owner.get(f"/console/servers/{row.pk}/link/connection/")
    rows = serializers.serialize("json", [row, *AuditRecord.objects.all()])
    for secret in (PASSWORD, API_KEY):
        assert secret not in tested.text + saved.text + form.text + rows + caplog.text


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"password": "wrong"}, "Sign in: The SFTP server at"),
        ({"folder": "plugins/Typo"}, "Find Typewriter's folder: There is no folder plugins/Typo."),
        ({"panel_key": "ptlc_wrong"}, "Use the console: "),
    ],
)
def test_a_wrong_detail_fails_its_own_step(owner, details, change, expected):
    assert failure(owner.post(ADD, details | change | {"save": ""})).startswith(expected)
    assert not GameServer.objects.exists()


def test_each_fault_of_the_host_fails_its_own_step(owner, host, server, details):
    rcon = {"console": "rcon", "rcon_address": host.rcon_address(server), "rcon_password": "no"}
    assert "refused the password" in failure(owner.post(ADD, details | rcon))
    rcon["rcon_password"] = RCON_PASSWORD
    assert "running typewriter version" in words(owner.post(ADD, details | rcon))
    host.may_write = False
    assert failure(owner.post(ADD, details)).startswith("Write a file: Cannot write a file")
    server.save("pages/DoorData.json", "{")
    assert failure(owner.post(ADD, details)).startswith("Read its pages: pages/DoorData.json")
    shutil.rmtree(server.path)
    assert "Install Typewriter" in failure(owner.post(ADD, details))
    host.stop()
    assert failure(owner.post(ADD, details)).startswith("Reach the host: Cannot reach")


def test_details_are_read_as_a_hosts_panel_shows_them(owner, host, server, details):
    launch = f" sftp://{host.user(server)}@127.0.0.1:{host.port} "
    pasted = {"address": launch, "user": "", "panel_key": f" {API_KEY}\n"}
    pasted["panel_address"] = f"{host.panel_address(server)}/settings"
    assert "The test passed" in words(owner.post(ADD, details | pasted))


def test_a_name_and_a_folder_are_each_taken_once(owner, host, server, details):
    owner.post(ADD, details | {"save": ""})
    assert "survival exists already" in words(owner.post(ADD, details | {"name": "SURVIVAL"}))
    again = {"name": "other", "user": f"alex.{host.id_of(server)}", "save": ""}
    again["folder"] = "/plugins/../plugins/Typewriter/"
    assert "linked already, as the server survival" in words(owner.post(ADD, details | again))
    assert Connection.objects.count() == 1


def test_a_saved_password_goes_to_no_other_address(owner, server, details):
    owner.post(ADD, details | {"save": ""})
    url = f"/console/servers/{Connection.objects.get().pk}/link/connection/"
    details |= {"password": "", "panel_key": ""}
    assert "The test passed" in words(owner.post(url, details))
    with Host() as other:
        moved = {"address": other.address, "host_key": other.fingerprint}
        page = owner.post(url, details | moved | {"user": other.user(server)})
        assert "The address has changed, so enter the password again." in words(page)
        page = owner.post(url, details | {"panel_address": other.panel_address(server)})
        assert "so enter the API key again." in words(page)
        assert other.passwords == []


def test_with_the_secret_key_lost_the_page_asks_again(owner, details, settings):
    owner.post(ADD, details | {"save": ""})
    url = f"/console/servers/{Connection.objects.get().pk}/link/connection/"
    settings.SECRET_KEY = "another"
    owner = signed_in(name="again")
    assert status_of("survival").remedy == "Enter the passwords"
    assert "cannot read the saved passwords" in words(owner.get(url))
    assert "Enter the password." in words(owner.post(url, details | {"password": ""}))
    owner.post(url, details | {"save": ""})
    assert status_of("survival").state == "waiting"


@pytest.mark.parametrize("role", ["viewer", "moderator", "editor", "publisher"])
def test_only_an_owner_has_the_hub_dial(db, host, details, role):
    assert signed_in(role).post(ADD, details).status_code == 403
    assert host.passwords == []


def test_details_that_lead_to_other_pages_are_asked_about_and_edit_nothing(
    owner, server, folder, details
):
    linked = folder("lobby").connect()
    linked.sync()
    url, before = f"/console/servers/{linked.link.pk}/link/connection/", Snapshot.of_draft()
    (server.path / "pages/DoorActions.json").unlink()
    asked = words(owner.post(url, details))
    assert ("Is this still lobby?" in asked, "Nothing was saved" in asked) == (True, False)
    assert "Nothing was saved" in words(owner.post(url, details | {"save": ""}))
    assert not Connection.objects.exists()
    owner.post(url, details | {"save": "", "other_folder": "on"})
    assert (linked.link.adopted_at, linked.link.files.count()) == (None, 0)
    assert Snapshot.of_draft() == before


def test_a_wrong_panel_address_fails_in_plain_words(owner, host, server, details):
    bare = host.panel_address(server).removeprefix("http://")
    text = failure(owner.post(ADD, details | {"panel_address": bare}))
    assert "with its http:// or https://" in text
    assert "SSL" not in text
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}/server/{host.id_of(server)}"
        text = failure(owner.post(ADD, details | {"panel_address": nowhere}))
    assert text.endswith("Check the panel's address.")


def test_a_changed_fingerprint_is_shown_with_what_to_press(owner, details):
    owner.post(ADD, details | {"save": ""})
    url = f"/console/servers/{Connection.objects.get().pk}/link/connection/"
    assert "has changed" not in words(owner.get(url))
    fault = HostKeyError("the host", "SHA256:new")
    Link.objects.update(troubles=[[fault.kind, str(fault)]])
    assert re.search("is now SHA256:new.*press Test", words(owner.get(url)))
