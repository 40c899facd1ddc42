"""A linked server's world, from its files to the staff API."""

import time
import zlib
from types import SimpleNamespace

import pytest

from puzzles.client.link import frames
from puzzles.link import claims, worlds
from puzzles.play.protocol.framing import HangUpError
from puzzles.servers.models import WorldChunk
from tests.support.linking import edit_draft
from tests.support.staff import signed_in

XMAS = "f6905df7-0de0-4ec6-8ba4-d8e1a2c3b56b"
#: The first of the sample door's levers, and a place that no entry is near.
LEVER, FAR = (10, 65, -10), (5000, 70, 5000)


@pytest.fixture
def editor(db):
    return signed_in("editor")


@pytest.fixture
def clock(monkeypatch):
    """Only the test moves the time by which the hub plans its looks."""
    clock = SimpleNamespace(now=1000.0, thread_time=lambda: 0)
    clock.monotonic = lambda: clock.now
    monkeypatch.setattr(worlds, "time", clock)
    return clock


@pytest.fixture
def paper(folder, clock):
    paper = folder("survival")
    paper.world().put(LEVER, "lever").put(FAR, "gold_block").save()
    return paper


def linked(paper, console=None):
    paper.connect(console).sync()
    claims.beat([paper.hub.claim])
    return paper


def look(editor, position, world="world", route="blocks"):
    corner = ",".join(map(str, position))
    query = {"server": "survival", "world": world, "from": corner, "to": corner}
    return editor.get(f"/api/v1/world/{route}/", query).json()


def seen(editor, position, world="world"):
    """The material there, or why it is unknown."""
    answer = look(editor, position, world)
    found = [e["reason"] for e in answer["unknown"]] or [e["material"] for e in answer["blocks"]]
    return found[0] if found else "AIR"


def refresh(editor, paper):
    editor.post("/api/v1/world/refresh/", {"server": "survival"}, "application/json")
    paper.sync()
    return look(editor, LEVER, route="volume")["refresh"]


def stored():
    return set(WorldChunk.objects.values_list("x", "z"))


def region_reads(host):
    reads = [(path.rpartition("/")[2], start) for path, start, _ in host.reads if ".mca" in path]
    host.reads.clear()
    return reads


def test_the_draft_is_read_unasked_and_other_places_when_a_builder_looks(paper, editor, host):
    paper.world().hang((11, 65, -10), "EAST", "diamond", 2).save()
    host.may_write = False
    linked(paper)
    assert seen(editor, LEVER) == "LEVER"
    assert look(editor, (11, 65, -10))["frames"] == [
        {"x": 11, "y": 65, "z": -10, "facing": "EAST", "item": "DIAMOND", "rotation": 2}
    ]
    assert "has not saved this chunk" in seen(editor, (10, 65, 10))
    assert "r.9.9.mca" not in dict(region_reads(host))
    assert "has not read this part" in seen(editor, FAR)
    paper.sync()
    assert seen(editor, FAR) == "GOLD_BLOCK"


def test_an_unpublished_move_is_followed_and_the_old_place_forgotten(paper):
    linked(paper)
    for x, is_kept in ((5000, True), (10, False)):
        edit_draft("DoorLevers", levers=[{"position": {"world": "world", "x": x, "y": 9, "z": x}}])
        paper.sync()
        assert ((312, 312) in stored()) == is_kept


@pytest.mark.parametrize("version", ["1.21.4", "26.3"])
def test_worlds_are_listed_and_a_new_one_is_found_at_a_look(folder, editor, version):
    paper = folder("survival")
    paper.world(version=version)
    linked(paper)
    paper.world("Xmas Town", version=version, uuid=XMAS).put(FAR, "snow_block").save()
    assert seen(editor, FAR, XMAS) == f"survival has no world named {XMAS}."
    paper.sync()
    assert seen(editor, FAR, XMAS) == seen(editor, FAR, "Xmas Town") == "SNOW_BLOCK"


def test_an_idle_link_reads_nothing_then_headers_alone_then_what_changed(paper, host, clock):
    linked(paper)
    region_reads(host)
    paper.sync()
    assert region_reads(host) == []
    clock.now += 61
    paper.sync()
    assert region_reads(host) == [("r.0.-1.mca", 0)]
    paper.world().put(LEVER, "stone").save()
    clock.now += 61
    paper.sync()
    assert region_reads(host) == [("r.0.-1.mca", 0), ("r.0.-1.mca", 3 * 4096)]


def test_a_room_in_view_is_looked_at_again_soon_and_a_restart_rereads_none(
    paper, editor, host, clock
):
    linked(paper)
    seen(editor, FAR)
    paper.sync()
    paper.world().put(FAR, "glass").save()
    clock.now += 6
    paper.sync()
    assert seen(editor, FAR) == "GLASS"
    read_at = look(editor, FAR)["read_at"]
    region_reads(host)
    linked(paper)
    assert {start for _, start in region_reads(host)} == {0}
    assert look(editor, FAR)["read_at"] > read_at


@pytest.mark.parametrize("console", ["rcon", "panel"])
def test_a_refresh_has_the_server_save_first(paper, editor, console):
    linked(paper, console)
    paper.world().put(LEVER, "stone")
    done = refresh(editor, paper)
    assert (done["waiting"], done["saved"], done["problem"]) == (False, True, "")
    assert (seen(editor, LEVER), paper.commands) == ("STONE", ["save-all flush"])


@pytest.mark.parametrize(
    ("console", "said"), [("none", "has no console"), ("rcon", "Cannot reach RCON")]
)
def test_a_refresh_says_that_the_server_did_not_save_and_reads_its_last_save(
    paper, editor, console, said
):
    linked(paper, console)
    paper.world().put(LEVER, "stone").save().put(LEVER, "glass")
    paper.kill()
    done = refresh(editor, paper)
    assert (done["waiting"], done["saved"], said in done["problem"]) == (False, False, True)
    assert seen(editor, LEVER) == "STONE"


def test_an_older_agent_keeps_working_and_the_builder_is_told_to_update_it(
    paper, editor, monkeypatch
):
    monkeypatch.setattr(frames, "AGENT_VERSION", 1)
    linked(paper, "rcon")
    assert "too old to read worlds" in seen(editor, LEVER)
    assert "too old to read worlds" in refresh(editor, paper)["problem"]
    assert (paper.commands, stored()) == ([], set())


def test_a_link_that_sees_no_world_says_so(folder, editor):
    paper = linked(folder("survival"), "rcon")
    assert "has found no world" in seen(editor, LEVER)
    assert "has found no world" in refresh(editor, paper)["problem"]


def test_a_file_that_cannot_be_read_spoils_only_its_own_chunks(paper, editor):
    (file := paper.world().file((0, -1))).unlink()
    file.mkdir()
    linked(paper)
    seen(editor, FAR)
    paper.sync()
    assert "file cannot be read" in seen(editor, LEVER)
    assert (seen(editor, FAR), paper.troubles.all) == ("GOLD_BLOCK", [])


def test_a_lost_connection_spoils_no_chunk(paper, editor, host, clock):
    class Cutting(list):
        def append(self, read):
            if read[0].endswith(".mca") and read[1]:
                host.reads = []
                host.cut()

    linked(paper)
    paper.world().put(LEVER, "stone").save(at=time.time() - 30)
    clock.now += 61
    host.reads = Cutting()
    paper.round()
    assert seen(editor, LEVER) == "LEVER"
    paper.sync()
    assert (seen(editor, LEVER), host.sign_ins) == ("STONE", 2)


@pytest.mark.parametrize(
    ("x", "palette", "indices"),
    [
        (77, ["stone"], b""),
        (0, ["<b>"], b""),
        (0, ["air", "stone"], b"junk"),
        (0, ["air", "stone"], zlib.compress(bytes(10**6))),
        (0, ["air", "stone"], zlib.compress(b"\2\0" * 4096)),
    ],
    ids=["not ordered", "no state", "not packed", "too long", "not in the palette"],
)
def test_a_bad_chunk_from_an_agent_is_refused(paper, editor, x, palette, indices):
    linked(paper)
    assert paper.hub.answer(frames.Worlds(rows=[("world", None)])).step == "read"
    section = frames.ChunkSection(y=4, palette=palette, indices=indices)
    row = frames.ChunkRow(x=x, z=-1, stamp="", sections=[section])
    with pytest.raises(HangUpError):
        paper.hub.answer(frames.Chunks(world="world", rows=[row]))
    assert seen(editor, LEVER) == "LEVER"
