"""What a copy of a server shares with its original counts once."""

from itertools import count
from uuid import UUID

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from stats.actions import moderation
from stats.ingest import sources
from stats.models import Solve, Standing
from stats.rankings import reading, standings
from stats.rankings.definitions import MOST_SOLVES, Scope
from stats.rankings.reading import ScopedRanking
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, board, on, read

pytestmark = pytest.mark.usefixtures("vault")
ID = "5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913"
PLAYED = (STEVE, 15, 5, 7932), (ALEX, 4, 1, 9100)
ONCE = [("Steve", 5, 7932), ("Alex", 1, 9100)]
FIGURES = "player", "period", "server", "solves", "attempts", "best_time_ms"
TWICE = [("Steve", 10, 7932), ("Alex", 2, 9100)]


def board_of(server):
    rows = ScopedRanking(MOST_SOLVES, Scope("vault", server=server)).after(b"", 10).rows
    return [(row.name, row.solves, row.best_time_ms) for row in rows]


def test_a_copy_adds_nothing_to_the_network_and_has_a_board_of_its_own():
    for source in ("survival", "clone", "third"):
        read(source, *PLAYED, artifact=ID)
        assert board() == board_of(source) == ONCE
    assert not Solve.objects.exists()


def test_the_same_figures_under_another_artifact_id_add_up():
    read("survival", *PLAYED, artifact=ID)
    read("lobby", *PLAYED, artifact="another")
    assert board() == TWICE


def test_servers_that_share_only_their_pages_add_up():
    read("survival", *PLAYED, artifact=ID)
    read("lobby", (STEVE, 6, 2, 8400), (ALEX, 4, 1, 9101), (DUCK, 3, 1, 9900), artifact=ID)
    assert board() == [("Steve", 7, 7932), ("Alex", 2, 9100), (".Rock_Duck_84", 1, 9900)]
    assert sources.notes_on("lobby") == []


def test_clones_that_are_played_apart_each_add_what_grew():
    for source in ("survival", "clone"):
        read(source, *PLAYED, artifact=ID)
    for source, time_ms in (("survival", 9900), ("clone", 9901)):
        read(source, (STEVE, 18, 6, 7932), (DUCK, 3, 1, time_ms), artifact=ID, reread=True)
    read("clone", (STEVE, 24, 8, 7000), artifact=ID, reread=True)

    assert board() == [("Steve", 9, 7000), (".Rock_Duck_84", 2, 9900), ("Alex", 1, 9100)]
    assert board_of("survival")[0] == ("Steve", 6, 7932)
    assert board_of("clone")[0] == ("Steve", 8, 7000)
    feed = Solve.objects.filter(player=STEVE).order_by("pk").values_list("server", "count")
    assert list(feed) == [("survival", 1), ("clone", 1), ("clone", 2)]


def test_a_clones_later_play_is_counted_without_reading_the_other_clones(monkeypatch):
    for source in ("survival", "clone"):
        read(source, *PLAYED, artifact=ID)
    read("survival", (STEVE, 18, 6, 7932), artifact=ID, reread=True)
    monkeypatch.delattr(standings, "restate")
    read("survival", (STEVE, 21, 7, 7000), artifact=ID, reread=True)
    assert board()[0] == board_of("survival")[0] == ("Steve", 7, 7000)


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_copied_over_another_adds_nothing_and_play_goes_on_from_there(order):
    for source in ("survival", "clone"):
        read(source, *PLAYED, artifact=ID)
    original, copy = ("survival", "clone")[::order]
    read(copy, (STEVE, 18, 6, 7932), artifact=ID, reread=True)
    for source in (original, copy):
        read(source, (STEVE, 27, 9, 7932), (ALEX, 7, 2, 8000), artifact=ID, reread=True)
    assert board() == [("Steve", 10, 7932), ("Alex", 2, 8000)]
    assert board_of(copy) == [("Steve", 9, 7932), ("Alex", 2, 8000)]
    assert list(Solve.objects.values_list("server", flat=True)) == [copy, original, original]
    read(copy, (ALEX, 10, 3, 8000), artifact=ID, reread=True)
    assert board()[1] == ("Alex", 3, 8000)


@pytest.mark.parametrize("copy", ["clone", ID])
def test_a_copy_that_is_read_before_its_originals_last_save_does_not_lose_that_play(copy):
    read("survival", *PLAYED, artifact=ID)
    for source in (copy, "survival"):
        read(source, (STEVE, 18, 6, 7000), PLAYED[1], artifact=ID)
    assert board() == [("Steve", 6, 7000), ONCE[1]]
    assert Solve.objects.get().server == "survival"


def test_imported_clones_add_up_when_only_some_of_their_growth_is_equal():
    for source in ("survival", "clone"):
        read(source, *PLAYED, artifact=ID, is_import=True)
    for source, alex in (("survival", (10, 3, 9100)), ("clone", (7, 2, 9100))):
        read(source, (STEVE, 18, 6, 7932), (ALEX, *alex), artifact=ID, reread=True, is_import=True)
    assert board() == [("Steve", 7, 7932), ("Alex", 4, 9100)]


def test_a_copy_that_was_played_before_it_was_linked_adds_only_that_play():
    read("survival", *PLAYED, artifact=ID)
    read("clone", (STEVE, 21, 7, 6500), PLAYED[1], (DUCK, 3, 1, 9900), artifact=ID)
    assert board() == [("Steve", 7, 6500), ("Alex", 1, 9100), (".Rock_Duck_84", 1, 9900)]


def test_an_old_backup_of_a_server_adds_nothing():
    read("survival", *PLAYED, artifact=ID)
    read("survival", (STEVE, 30, 9, 6000), artifact=ID, reread=True)
    read(ID, (STEVE, 9, 3, 8800), PLAYED[1], artifact=ID)
    assert board() == [("Steve", 9, 6000), ONCE[1]]


def test_a_server_that_is_linked_after_its_files_were_imported_adds_what_it_played_since():
    read(ID, *PLAYED, artifact=ID)
    read("survival", (STEVE, 18, 6, 7932), PLAYED[1], artifact=ID)
    assert board() == [("Steve", 6, 7932), ONCE[1]]
    read("survival", (STEVE, 21, 7, 7932), artifact=ID, reread=True)
    read(ID, (STEVE, 21, 7, 7932), artifact=ID, reread=True)
    assert board() == [("Steve", 7, 7932), ONCE[1]]
    assert Solve.objects.get().server == "survival"


def test_the_files_of_two_linked_clones_imported_with_no_name_add_nothing():
    since = {"survival": (STEVE, 24, 8, 7932), "clone": (STEVE, 18, 6, 7000)}
    for source in since:
        read(source, *PLAYED, artifact=ID)
    for source, row in since.items():
        read(source, row, artifact=ID, reread=True)
    for row in since.values():
        read(ID, row, PLAYED[1], artifact=ID)
    assert board() == [("Steve", 9, 7000), ONCE[1]]


def test_a_copy_is_known_by_a_later_slice_of_its_first_reading():
    read("survival", *PLAYED, artifact=ID)
    read("clone", (STEVE, 9, 3, 8800), artifact=ID)
    assert board()[0] == ("Steve", 8, 7932)
    read("clone", PLAYED[1], artifact=ID)
    assert board() == ONCE


def test_staff_can_say_that_a_source_is_separate_and_take_that_back():
    for source in ("survival", "clone"):
        read(source, *PLAYED, artifact=ID)
    assert "from survival too" in sources.notes_on("clone")[0]
    sources.separate_source("clone", actor=STAFF)
    assert (board(), sources.notes_on("clone")) == (TWICE, [])
    sources.rejoin_source("clone", actor=STAFF)
    assert board() == ONCE


def test_a_copy_counts_in_full_while_its_original_is_removed():
    for source in ("survival", "clone"):
        read(source, *PLAYED, artifact=ID)
    sources.remove_source("survival", actor=STAFF)
    assert (board(), board_of("survival")) == (ONCE, [])
    sources.restore_source("survival", actor=STAFF)
    assert board() == board_of("survival") == ONCE


def test_merged_players_count_once_each():
    read("survival", *PLAYED, artifact=ID)
    moderation.merge_players(ALEX, STEVE, actor=STAFF)
    read("clone", *PLAYED, artifact=ID)
    assert board() == [("Steve", 6, 7932)]
    moderation.unmerge_players(ALEX, actor=STAFF)
    assert board() == ONCE


def test_an_export_of_the_network_has_each_solve_once_and_a_clone_gets_its_own_back():
    for source in ("survival", "clone"):
        read(source, *PLAYED, artifact=ID)
    for server in (None, "clone"):
        assert [tuple(total)[1:] for total in reading.totals(server)] == list(PLAYED)


SERVER = st.integers(0, 3)
EVENT = st.one_of(
    st.tuples(st.just("solve"), SERVER, st.integers(1, 3), st.integers(2, 9)),
    st.tuples(st.sampled_from(["read", "clone", "import"]), SERVER),
)


@settings(max_examples=25)
@given(events=st.lists(EVENT, min_size=6, max_size=16))
def test_the_network_has_each_solve_once_however_servers_are_cloned_and_imported(events):
    """A server is read before it is copied, and the copy before it is played on."""
    files, solved, minutes = [{}], {}, count()

    def solve(server, player, seconds):
        attempts, solves, best = files[server].get(player, (0, 0, 10**6))
        # No two solves take the same time, to the millisecond.
        time_ms = 1000 * seconds + sum(solved.values())
        files[server][player] = attempts + seconds, solves + 1, min(best, time_ms)
        solved[player] = solved.get(player, 0) + 1

    def send(server, source=None, *, reread=True):
        rows = [(player, *figures) for player, figures in files[server].items()]
        with on(2026, 3, 9, 0, next(minutes)):
            read(source or f"server {server}", *rows, artifact=ID, reread=reread)

    with transaction.atomic():
        solve(0, UUID(int=1), 9)
        send(0, reread=False)
        is_imported = False
        for kind, number, *rest in events:
            server = number % len(files)
            if kind == "solve":
                solve(server, UUID(int=rest[0]), rest[1])
                continue
            send(server)
            if kind == "clone":
                files.append(dict(files[server]))
                send(len(files) - 1, reread=False)
            elif kind == "import":
                send(server, ID, reread=is_imported)
                is_imported = True
        for server in range(len(files)):
            send(server)

        assert dict(Standing.objects.values_list("player", "solves")) == solved
        stored = set(Standing.in_every_scope.values_list(*FIGURES))
        with on(2026, 3, 9, 0, next(minutes)):
            standings.restate(solved)
        assert set(Standing.in_every_scope.values_list(*FIGURES)) == stored
        transaction.set_rollback(True)
