"""An owner's first weeks with three Paper servers, with no terminal."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import entries
from tests.support.editor import build_editor, field, serious_faults, wait_until_saved
from tests.support.hosting import API_KEY, PASSWORD, RCON_PASSWORD
from tests.support.hub import eventually
from tests.support.linking import drafted, status_of
from tests.support.paper import ALEX, NEWCOMER, STEVE, PaperServer


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def add_server(page, host, server, *, rcon=False):
    press(page, "Servers", "link")
    press(page, "Add a Paper server", "link")
    typed = {"Name": server.root.name, "Server address": host.address}
    typed |= {"Username": host.user(server), "Password": PASSWORD}
    if rcon:
        page.get_by_label("Over RCON").check()
        typed |= {"RCON address": host.rcon_address(server), "RCON password": RCON_PASSWORD}
    else:
        typed |= {"Panel address": host.panel_address(server), "API key": API_KEY}
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    press(page, "Continue")
    expect(page.get_by_text(host.fingerprint)).to_be_visible()
    page.get_by_label("This is my host's fingerprint").check()
    press(page, "Test")
    expect(page.get_by_text("What the hub would adopt")).to_be_visible()
    assert serious_faults(page) == []
    press(page, "Link this server")
    expect(page.get_by_label("Status")).to_contain_text("It is linked.")


class Owner:
    """With the editor in one tab and the list of servers in another."""

    def __init__(self, hub, page, servers):
        self.hub, self.console, self.servers, self.release = hub, page, servers, 0
        press(page, "Servers", "link")
        self.editor = page.context.new_page()
        self.editor.goto(f"{hub.url}/editor/entries/DoorLevers")
        expect(self.editor.get_by_label("Entry name")).to_have_value("cellar_door")
        closed = self.editor.locator("details.section:not([open]) > summary")
        for summary in closed.element_handles():
            summary.click()

    def publish(self, limit):
        page, self.release = self.editor, self.release + 1
        field(page, "timeLimit").fill(str(limit))
        eventually(lambda: drafted("DoorLevers").data.get("timeLimit") == limit)
        wait_until_saved(page)
        press(page, "Publish")
        press(page, "Publish now")
        expect(page.get_by_role("heading", name=f"Release {self.release} is live")).to_be_visible()
        press(page, "Done")

    def sees(self, server, text):
        row = self.console.get_by_role("row").filter(has_text=server.root.name)
        expect(row).to_contain_text(text)

    def sees_all_play(self, limit):
        eventually(lambda: {status_of(s.root.name).state for s in self.servers} == {"playing"})
        for server in self.servers:
            self.sees(server, f"It plays release {self.release}.")
            assert server.playing == server.pages()
        expect(self.editor.get_by_role("button", name="Live")).to_be_visible()
        assert [server.plays("DoorLevers")["timeLimit"] for server in self.servers[:2]] == [
            limit
        ] * 2

    def sees_board(self, **solves):
        def board():
            rows = self.hub.get("/api/v1/leaderboards/DoorLevers/").json()["results"]
            return {row["player"]["name"]: row["solves"] for row in rows}

        eventually(lambda: board() == solves)


@pytest.mark.timeout(480)
def test_three_servers_from_an_empty_hub_through_ten_publishes(idle_hub, host, page, tmp_path):
    survival, clone = PaperServer(tmp_path / "survival"), PaperServer(tmp_path / "mirror")
    lobby = PaperServer(tmp_path / "lobby", sample=None)
    lobby.add("Welcome", entries.say("greeting"))
    lobby.restart()
    survival.name(Steve=STEVE, Alex=ALEX, Newcomer=NEWCOMER)
    untouched = lobby.files()
    build_editor()
    page.goto(re.search(r"http\S+/accounts/\S+", idle_hub.start().output)[0])
    page.get_by_label("Username").fill("alex")
    for box in page.get_by_label("Password").all():
        box.fill("a long password of her own")
    page.keyboard.press("Enter")
    for server in (survival, clone, lobby):
        add_server(page, host, server, rcon=server is clone)
    owner = Owner(idle_hub, page, [survival, clone, lobby])

    # Each publish arrives, though every reload writes staging/. The clones' history counts once.
    for limit in (21, 22):
        owner.publish(limit)
        owner.sees_all_play(limit)
    owner.sees_board(Steve=2, Alex=1)

    # One clone is off during a publish, and the other is reloaded by hand.
    clone.stop()
    survival.reload()
    owner.publish(23)
    owner.sees(clone, "The server is off")
    eventually(lambda: clone.entry("DoorLevers", "staging").get("timeLimit") == 23)
    clone.start()
    owner.sees_all_play(23)
    assert clone.panel.entry("DoorLevers")["timeLimit"] == 23

    # A stale publish in Typewriter's panel gives its real edit, and takes nothing away.
    survival.panel.edit("DoorLevers", cooldownOnFail=9)
    survival.panel.publish()
    assert "timeLimit" not in survival.plays("DoorLevers")
    expect(field(owner.editor, "cooldownOnFail")).to_have_value("9")
    expect(field(owner.editor, "timeLimit")).to_have_value("23")
    eventually(lambda: (survival.plays("DoorLevers") or {}).get("timeLimit") == 23)
    owner.publish(24)
    owner.sees_all_play(24)
    assert clone.plays("DoorLevers")["cooldownOnFail"] == 9

    # The same field on both sides asks.
    clone.panel.edit("DoorLevers", timeLimit=99)
    clone.panel.publish()
    owner.sees(clone, "Blocked")
    expect(owner.editor.get_by_role("button", name="mirror: blocked")).to_be_visible()
    press(page, "Choose what to keep", "link")
    assert serious_faults(page) == []
    press(page, "Keep the hub's")
    expect(page.get_by_text("Settled.")).to_be_visible()
    press(page, "Servers", "link")
    owner.publish(25)
    owner.sees_all_play(25)

    # SFTP is down for two publishes, while players play on.
    host.stop()
    for server in owner.servers:
        owner.sees(server, "Unreachable")
    expect(owner.editor.get_by_role("button", name="3 servers need you")).to_be_visible()
    survival.play(STEVE, 3, 10, 5000)
    clone.play(STEVE, 4, 13, 9400)
    clone.play(NEWCOMER, 1, 3, 8000)
    survival.restart()
    owner.publish(26)
    owner.publish(27)
    host.start()
    owner.sees_all_play(27)
    owner.sees_board(Steve=5, Alex=1, Newcomer=1)

    # Work left unpublished in the panel outlives a publish, and a restart of the hub.
    survival.panel.edit("DoorRattle", message="Half done")
    owner.publish(28)
    assert idle_hub.stop() == 0
    idle_hub.start()
    owner.sees_all_play(28)
    survival.restart()
    assert survival.panel.entry("DoorRattle")["message"] == "Half done"
    owner.publish(29)
    owner.sees_all_play(29)
    survival.panel.publish()
    eventually(lambda: drafted("DoorRattle").data["message"] == "Half done")
    owner.publish(30)
    owner.sees_all_play(30)

    assert survival.plays("DoorRattle") == clone.plays("DoorRattle")
    assert survival.pages() == clone.pages()
    assert (lobby.files(), lobby.commands) == (untouched, ["tw version"] * 2)
    assert not list(tmp_path.glob("*/plugins/**/.*"))
    owner.sees_board(Steve=5, Alex=1, Newcomer=1)
