"""``puzzlehub link`` processes and a real hub, with stand-in Paper servers."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from uuid import UUID

import pytest

from puzzles.client.link import frames
from puzzles.formats.exporting import export_typewriter
from puzzles.formats.importing import import_typewriter
from puzzles.link.commands import queue_reset
from puzzles.link.differences import Comparison, settle_conflicts
from puzzles.link.models import Command, Link
from puzzles.play.models import Fact, Presence
from puzzles.servers.actions import add_server, revoke_token
from puzzles.servers.blocks.requests import ask_refresh
from puzzles.servers.models import GameServer, Stream
from tests.support import entries, events
from tests.support.hosting import API_KEY, PASSWORD, RCON_PASSWORD
from tests.support.hub import PATIENCE, Hub, Wire, eventually
from tests.support.linking import drafted, edit_draft, publish, status_of
from tests.support.paper import ALEX, ARTIFACT, NEWCOMER, STEVE, PaperServer
from tests.support.staff import cookie_of, signed_in


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


class Agent(Hub):
    """A ``puzzlehub link`` process, with no database and a data folder that does not exist."""

    def __init__(self, folder, hub, name, *arguments):
        super().__init__(
            folder, PUZZLEHUB_TOKEN=add_server(name, actor="test"), PUZZLEHUB_PANEL_KEY=API_KEY,
            PUZZLEHUB_SFTP_PASSWORD=PASSWORD, PUZZLEHUB_RCON_PASSWORD=RCON_PASSWORD,
        )  # fmt: skip
        self.arguments = [*map(str, arguments), "--hub", hub.url, "--poll", "0.2"]

    def start(self):
        self.launch("link", *self.arguments)
        return self


def board(hub):
    rows = hub.get("/api/v1/leaderboards/DoorLevers/").json()["results"]
    return {r["player"]["name"]: (r["solves"], r["attempts"], r["best_time_ms"]) for r in rows}


def link_of(name):
    return Link.objects.get(server__name=name)


def all_have(release):
    return eventually(lambda: set(Stream.objects.values_list("release", flat=True)) == {release})


def test_three_servers_from_adoption_to_relinking(hub, host, tmp_path, stack):
    lobby, rented, survival = folders = [
        PaperServer(tmp_path / name) for name in ("lobby", "rented", "survival")
    ]
    rented.edit("DoorLevers", cooldownOnFail=9)
    rented.name(Steve=STEVE, Alex=ALEX, Newcomer=NEWCOMER)
    # Long enough to need several frames, up and down.
    lobby.add("Lore", entries.say("saga", message='"' * frames.PART * 4))
    import_typewriter(lobby.path, actor="test", server="lobby")
    sftp = f"sftp://{host.user(rented)}@127.0.0.1:{host.port}/plugins/Typewriter"
    options = {
        "lobby": [lobby.path],
        "rented": [sftp, "--host-key", host.fingerprint, "--panel", host.panel_address(rented)],
        "survival": [survival.path, "--rcon", host.rcon_address(survival)],
    }
    before = [folder.files() for folder in folders]

    # Adopt.
    agents = {
        name: stack.enter_context(Agent(tmp_path / f"{name}-agent", hub, name, *own))
        for name, own in options.items()
    }
    with ThreadPoolExecutor() as pool:
        list(pool.map(Agent.start, agents.values()))
    eventually(lambda: [len(link.read) for link in Link.objects.all()] == [3, 3, 3])
    all_have(publish().number)
    assert [folder.files() for folder in folders] == before
    assert board(hub) == {"Steve": (2, 7, 9400), "Alex": (1, 3, 6100)}
    assert all(stream.online for stream in Stream.objects.all())

    # Edit on both sides, and publish.
    edit_draft("DoorRattle", message="From the hub")
    edit_draft("DoorLevers", "rented", amount=4)
    edit_draft("saga", name="longer")
    survival.edit("DoorOpen", material="GLASS")
    rented.edit("DoorLevers", amount=5)
    eventually(lambda: drafted("DoorOpen").data["material"] == "GLASS")
    (conflict,) = eventually(lambda: Comparison(link_of("rented")).conflicts)
    assert (conflict.hub["data"]["amount"], conflict.server["data"]["amount"]) == (4, 5)
    settle_conflicts(link_of("rented"), [conflict.mark], for_hub=True, actor="test")
    all_have(publish().number)
    for folder in folders:
        assert folder.entry("DoorRattle")["message"] == "From the hub"
        assert folder.entry("DoorOpen")["material"] == "GLASS"
    assert [folder.entry("DoorLevers")["amount"] for folder in folders] == [3, 4, 3]
    assert lobby.entry("saga")["name"] == "longer"
    (backup,) = rented.path.glob("backup/puzzlehub/pages/DoorPuzzles.json/*")
    assert json.loads(backup.read_text())["entries"][0]["amount"] == 5
    for server in (rented, survival):
        eventually(lambda name=server.root.name: status_of(name).state == "playing")
        assert server.plays("DoorRattle")["message"] == "From the hub"
    assert survival.commands == ["tw reload"]
    eventually(lambda: status_of("lobby").state == "reload_due")

    # Play, also while the hub and the SFTP server are away.
    lobby.play(STEVE, 3, 10, 5000)
    eventually(lambda: board(hub)["Steve"] == (3, 10, 5000))
    host.stop()
    eventually(lambda: link_of("rented").troubles)
    hub.kill()
    rented.play(NEWCOMER, 1, 3, 8000)
    rented.save("facts.json", {"DoorFact": {NEWCOMER: {"value": 4, "lastUpdate": 1760009000}}})
    survival.play(ALEX, 2, 6, 6100)
    host.start()
    hub.start()
    played = {"Steve": (3, 10, 5000), "Alex": (2, 6, 6100), "Newcomer": (1, 3, 8000)}
    eventually(lambda: board(hub) == played)
    assert eventually(Fact.objects.filter(group=NEWCOMER).first).origin == "rented"
    eventually(lambda: link_of("survival").server.stream.online)
    survival.join("Steve")
    outcomes = queue_reset("DoorLevers", UUID(STEVE), actor="test")
    assert [outcome.is_queued for outcome in outcomes] == [False, True, True]
    eventually(lambda: Command.objects.filter(state="done"))
    assert (survival.resets, rented.resets) == ([("Steve", "DoorLevers")], [])

    # Export, and link the export in the server's place.
    assert agents["rented"].stop() == 0
    eventually(lambda: not link_of("rented").server.stream.online)
    stats, pages = rented.read(ARTIFACT)["stats"], rented.pages()
    shutil.rmtree(rented.path)
    export_typewriter(rented.path, server="rented")
    assert (rented.read(ARTIFACT)["stats"], rented.pages()) == (stats, pages)
    assert rented.read("facts.json")["DoorFact"].keys() == {STEVE, ALEX, NEWCOMER}
    exported = rented.files()
    agents["rented"].start()
    digest = frames.digest_of(exported["facts.json"][0])
    eventually(lambda: link_of("rented").read["facts.json"] == digest)
    assert (rented.files(), board(hub)) == (exported, played)
    rented.play(NEWCOMER, 2, 6, 7000)
    eventually(lambda: board(hub) == played | {"Newcomer": (2, 6, 7000)})
    assert not publish().is_new
    assert survival.commands == ["tw reload", "typewriter puzzle admin reset Steve DoorLevers"]

    # Revoke.
    revoke_token(GameServer.objects.get(name="lobby"), actor="test")
    assert agents["lobby"].process.wait(PATIENCE) == 1
    assert agents["lobby"].output.endswith("This server's token has been revoked.\n")
    for agent in agents.values():
        assert not agent.data.exists()
        assert not any(each in agent.output for each in (PASSWORD, RCON_PASSWORD, API_KEY))
        assert agent.env["PUZZLEHUB_TOKEN"] not in agent.output


def test_a_server_has_one_socket_whether_hosted_or_linked(hub, tmp_path):
    token = add_server("survival", actor="test")
    hosted = hub.wire(token)
    hosted.send(events.join("Steve", entries.FAR))
    linked = hub.wire(token, features=["link"])
    assert (linked.welcome["server"], hosted.close_code()) == ("survival", 4409)
    assert Stream.objects.get().players == 0
    newer = hub.wire(token, features=["link"])
    assert linked.close_code() == 4409
    assert Stream.objects.get().online
    hosted = hub.wire(token, stream="second")
    assert newer.close_code() == 4409
    assert not Link.objects.current().exists()
    assert not Presence.objects.exists()

    for bad in (
        "{",
        {"type": "events", "seq": 1, "at": 0},
        {"type": "survey", "files": {"../config.yml": "0" * 64}},
        {"type": "facts", "rows": [["fact", "group", 2**40, 0]]},
    ):
        wire = Wire(hub, token).hello(features=["link"])
        wire.write(bad)
        assert wire.close_code() == 4400

    with Hub(tmp_path / "agent", PUZZLEHUB_TOKEN="phs_wrong") as agent:
        folder = PaperServer(tmp_path / "survival").path
        refusal = agent.run("link", folder, "--hub", hub.url, status=1).stderr
        assert refusal == "The hub refused this link: The token is missing or not valid.\n"
        refusal = agent.run("link", folder, "--hub", f"{hub.url}/typo", status=1).stderr
        assert refusal.endswith("/typo: it answers HTTP 403, not as a hub does.\n")


@pytest.mark.once
def test_a_resting_agent_reads_a_local_world_when_a_builder_asks(hub, host, tmp_path, stack):
    paper, lever = PaperServer(tmp_path / "lobby"), (900, 64, 900)
    paper.world().put(lever, "lever").save()
    agent = Agent(tmp_path / "agent", hub, "lobby", paper.path, "--rcon", host.rcon_address(paper))
    agent.arguments[-1] = "3600"
    stack.enter_context(agent).start()
    server, cookie = GameServer.objects.get(), cookie_of(signed_in())

    def shows(material):
        query = {"from": "900,64,900", "to": "900,64,900"}
        blocks = hub.get("/api/v1/world/blocks/", params=query, headers=cookie).json()["blocks"]
        return [each["material"] for each in blocks] == [material]

    eventually(lambda: link_of("lobby").read_at)
    eventually(lambda: shows("LEVER"))
    paper.world().put(lever, "stone")
    ask_refresh(server, actor="test")
    eventually(lambda: shows("STONE"))
    assert paper.commands == ["save-all flush"]
