"""Naming, renaming and removing servers."""

import re
from uuid import UUID

import pytest
from django.apps import apps

from puzzles.content.actions.publishing import publish_draft, restore_release
from puzzles.content.actions.reverting import revert_draft
from puzzles.content.models import Page, Release
from puzzles.content.queries.releases import live_release_id, rulebook_of, snapshot_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.formats.live_import import merge_facts
from puzzles.formats.typewriter.facts import FactValue
from puzzles.play.protocol.framing import Close
from puzzles.play.runtime import writer
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.servers import names, tasks
from puzzles.servers.actions import (
    add_server,
    register_server,
    remove_server,
    rename_server,
    revoke_token,
    server_named,
)
from puzzles.servers.models import GameServer, Stream
from stats.actions.moderation import merge_players, rebuild_standings
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest import sources
from stats.models import AuditRecord, Bucket, RankKey, Run, Source, Standing
from stats.rankings import rank_keys
from stats.rankings.definitions import MOST_SOLVES, Scope
from stats.rankings.reading import ScopedRanking
from tests.puzzles.play.turns import Socket
from tests.stats.plays import ALEX, DUCK, STEVE, counted, listed, on, play, read
from tests.stats.rankings.test_standings import assert_a_rebuild_changes_nothing
from tests.support.draft import ACTOR, draft, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, levers, lock
from tests.support.events import click, clicks, join, texts
from tests.support.hub import eventually

pytestmark = pytest.mark.django_db
DONE = "<green>Puzzle completed!"


def server(name):
    return register_server(name, actor=ACTOR)


def rename(old, new):
    rename_server(server(old), new, actor=ACTOR)


def puzzles_on(name):
    return {puzzle.id for puzzle in rulebook_of(live_release_id(), name).all(Puzzle)}


def ranked_on(name):
    page = ScopedRanking(MOST_SOLVES, Scope("vault", "", name)).after(b"", 50)
    return [row.solves for row in page.rows]


def test_every_column_that_may_hold_a_servers_name_is_renamed():
    found = {
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if field.get_internal_type() in ("CharField", "TextField")
        if re.search("server|source|origin", field.name)
    }
    hold_something_else = {"stats.SiteSettings.server_address"}
    assert found - hold_something_else == set(names.COLUMNS) - {"stats.Source.name"}


def test_a_name_is_taken_in_any_case():
    add_server("Écluse", actor=ACTOR)
    assert server("éCLUSE").name == server("E\u0301cluse").name == "Écluse"
    with pytest.raises(RefusedError, match="The server Écluse exists already"):
        add_server("écluse", actor=ACTOR)
    with pytest.raises(RefusedError, match="Another server is named Écluse"):
        rename("lobby", "ÉCLUSE")
    rename("Écluse", "écluse")
    assert {each.name for each in GameServer.objects.all()} == {"lobby", "écluse"}


def test_older_servers_whose_names_differ_only_by_case_stay_apart():
    lower, upper = (GameServer.objects.create(name=name) for name in ("lobby", "Lobby"))
    assert (server("lobby"), server("Lobby")) == (lower, upper)
    with pytest.raises(RefusedError, match="Give the exact name"):
        server_named("LOBBY")
    rename("Lobby", "hall")
    assert server_named("LOBBY") == lower


@pytest.mark.parametrize("name", ["", " lobby", "a\nb", "x" * 65, "old (removed)", "imported"])
def test_a_bad_name_changes_nothing(name):
    read("", (STEVE, 3, 1, 900))
    with pytest.raises(RefusedError):
        rename("survival", name)
    assert GameServer.objects.get().name == "survival"


def test_rankings_follow_and_are_what_a_rebuild_gives(monkeypatch):
    monkeypatch.setattr(rank_keys, "BUCKET_SIZE", 8)
    listed("vault")
    play(STEVE)
    play(ALEX, server="lobby")
    read("survival", *((UUID(int=n), 9, n, 900) for n in range(2, 30)))
    before = ranked_on("survival")
    rename("survival", "Skyblock")
    assert (ranked_on("Skyblock"), ranked_on("survival")) == (before, [])
    assert before == list(range(29, 0, -1))
    prefix = MOST_SOLVES.prefix(Scope("vault", "", "Skyblock"))
    assert rank_keys.count_before([end := rank_keys.end_of(prefix)]) == {end: 29}
    assert read("Skyblock", (UUID(int=2), 9, 2, 900)) == 0

    def derived():
        places = set(map(bytes, RankKey.objects.values_list("key", flat=True)))
        assert sum(Bucket.objects.values_list("size", flat=True)) == len(places)
        return places, set(Standing.in_every_scope.values_list())

    moved = derived()
    rebuild_standings(actor=ACTOR)
    assert derived() == moved


def test_a_large_rename_follows_in_slices_and_counts_nothing_twice_meanwhile(monkeypatch):
    def facts(name, value):
        with writing():
            return merge_facts(name, [FactValue("gate", str(STEVE), value, 1_700_000_000)])

    listed("vault")
    play(STEVE), play(ALEX), play(DUCK), facts("survival", 1)
    read("survival", (STEVE, 3, 1, 900), (ALEX, 3, 1, 900))
    monkeypatch.setattr(names, "BRIEF", 0)
    rename("survival", "hall")
    for refused in (lambda: server("survival"), lambda: rename("hall", "yard")):
        with pytest.raises(RefusedError, match="survival are still being moved to hall"):
            refused()
    assert (read("hall", (STEVE, 3, 1, 900), reread=True), facts("hall", 1)) == (0, 0)
    play(ALEX, server="hall")
    merge_players(DUCK, ALEX, actor=ACTOR)
    tasks.finish_renames()
    assert (ranked_on("hall"), ranked_on("survival")) == ([4, 2], [])
    names.check_unused("survival")
    assert_a_rebuild_changes_nothing()
    assert server("survival").name == "survival"


def test_pages_follow_in_every_release_and_nothing_is_left_to_publish():
    publish(levers(), servers=["lobby", "survival"])
    publish(lock(), servers=["survival"])
    stored = list(Release.objects.values_list("content", "digest"))
    rename("survival", "adventure")
    server("survival")
    assert (puzzles_on("adventure"), puzzles_on("survival")) == ({"door", "lock"}, set())
    assert live_release_id().digest == Snapshot.of_draft().digest
    assert not publish_draft(actor=ACTOR).is_new
    assert list(Release.objects.values_list("content", "digest")) == stored

    first = Release.objects.get(number=1)
    restore_release(first, actor=ACTOR)
    assert (puzzles_on("adventure"), puzzles_on("survival")) == ({"door"}, set())
    revert_draft(first, actor=ACTOR)
    assert [page.servers for page in Snapshot.of_draft().pages] == [["adventure", "lobby"]]
    record = AuditRecord.objects.get(action="rename_server")
    assert (record.before, record.after) == ({"name": "survival"}, {"name": "adventure"})


def test_two_servers_can_swap_names():
    draft(lock(), servers=["lobby"])
    publish(levers(), servers=["survival"])
    for old, new in (("lobby", "spare"), ("survival", "lobby"), ("spare", "survival")):
        rename(old, new)
    assert (puzzles_on("lobby"), puzzles_on("survival")) == ({"door"}, {"lock"})


def test_a_trial_follows_its_server():
    server("lobby"), server("survival")
    publish(levers())
    draft(lock())
    publish_draft(actor=ACTOR, trial_server="survival")
    trial = Release.objects.get(number=2)
    publish_draft(actor=ACTOR)
    rename("survival", "test")
    rename("lobby", "survival")
    restore_release(trial, actor=ACTOR)
    assert (puzzles_on("test"), puzzles_on("survival")) == ({"door", "lock"}, {"door"})
    assert Release.objects.latest("number").trial_server == "test"


def test_a_removed_servers_statistics_stay_and_a_namesake_inherits_nothing():
    publish(levers(), servers=["survival"])
    listed("vault")
    play(STEVE)
    gone = server("survival")
    assert remove_server(gone, actor=ACTOR) == "survival (removed)"
    again = server("survival")
    assert (ranked_on(""), ranked_on("survival (removed)"), ranked_on("survival")) == ([1], [1], [])
    assert Source.objects.get().name == "survival (removed)"
    assert [page.servers for page in snapshot_of(live_release_id()).pages] == [[]]
    revert_draft(Release.objects.get(), actor=ACTOR)
    assert (Page.objects.live().count(), again.pages.count()) == (1, 0)
    assert not publish_draft(actor=ACTOR).is_new
    assert remove_server(again, actor=ACTOR) == "survival (removed 2)"
    with pytest.raises(RefusedError, match="has been removed"):
        rename_server(gone, "back", actor=ACTOR)


@pytest.mark.parametrize("ending", ["removed", "revoked", "hosted"])
def test_boards_wait_for_no_server_that_has_stopped_being_linked(ending, client):
    socket = Socket()
    Stream.objects.update(features=["link"])
    listed("vault")
    with on(2026, 3, 9):
        read("survival", (STEVE, 3, 1, 5000))
        sources.note_checked("survival")
    assert "last heard from" in client.get("/puzzles/vault/").text

    if ending == "hosted":
        socket.hello()
    else:
        (remove_server if ending == "removed" else revoke_token)(socket.server, actor=ACTOR)

    page = client.get("/puzzles/vault/").text
    assert "last heard from" not in page
    assert "5.000 s" in page


def test_removing_a_server_ends_its_runs_and_its_socket():
    publish(levers())
    socket = Socket()
    socket.send(join("Steve", NEAR_LEVERS), click("Steve", LEVERS[0]))
    remove_server(socket.server, actor=ACTOR)
    socket.job.arrivals, socket.job.batches = [], []
    writer.commit([socket.job])
    assert socket.job.hang_up.close == Close.REVOKED
    assert list(counted(Run).values_list("server", "ending")) == [
        ("survival (removed)", "abandoned")
    ]


@pytest.mark.django_db(transaction=True)
def test_play_in_another_process_carries_on_over_the_same_socket(hub):
    token = add_server("survival", actor=ACTOR)
    publish(levers(), servers=["survival"])
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS), click("Steve", LEVERS[0]))
    rename("survival", "adventure")
    namesake = hub.wire(add_server("survival", actor=ACTOR))
    assert DONE in texts(wire.send(*clicks("Steve", LEVERS[1:])))
    solve = join("Alex", NEAR_LEVERS), *clicks("Alex", LEVERS)
    assert namesake.send(*solve) == []
    wire.socket.close()
    eventually(lambda: not Stream.objects.get(server__name="adventure").connected)
    assert DONE in texts(wire.hello().send(*solve))
    assert set(counted(Run).values_list("server", "ending")) == {("adventure", "solved")}
    board = hub.get("/api/v1/leaderboards/door/", params={"server": "adventure"}).json()
    assert len(board["results"]) == 2
