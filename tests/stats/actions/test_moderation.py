import json
from functools import partial
from uuid import UUID, uuid4

import pytest
from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from stats.actions import moderation, strikes
from stats.core.errors import RefusedError
from stats.models import AuditRecord, Player, Strike
from stats.rankings import feed, overview, reading, visible
from tests.stats.plays import (
    ALEX,
    DUCK,
    NAMES,
    STAFF,
    STEVE,
    board,
    chained,
    name,
    on,
    play,
    read,
    record,
    report,
)  # fmt: skip

pytestmark = pytest.mark.usefixtures("vault")


def actions():
    return list(AuditRecord.objects.order_by("pk").values_list("actor", "action"))


def test_voiding_a_run_brings_the_previous_best_back_until_it_is_restored():
    play(STEVE, 9000)
    cheat = play(STEVE, 1000)
    moderation.void_run(cheat, actor=STAFF, reason="macro")
    assert board() == [("Steve", 1, 9000)]
    assert [solve.time_ms for solve in feed.after(0)] == [9000]
    moderation.restore_run(cheat, actor=STAFF)
    assert board() == [("Steve", 2, 1000)]
    assert actions() == [(STAFF, "void run"), (STAFF, "restore run")]


def test_ranks_close_up_behind_a_hidden_player_whose_play_still_counts():
    play(STEVE, 1000)
    play(ALEX, 2000)
    moderation.hide_player(STEVE, actor=STAFF)
    play(STEVE, 500)
    assert (reading.row_of("vault", ALEX).rank, reading.row_of("vault", STEVE).rank) == (1, 0)
    assert [solve.solver.name for solve in feed.after(0)] == ["Alex"]
    moderation.unhide_player(STEVE, actor=STAFF)
    assert board() == [("Steve", 2, 500), ("Alex", 1, 2000)]


def test_a_merged_uuid_counts_for_the_other_until_it_is_unmerged():
    play(STEVE, 4000)
    play(DUCK, 3000)
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    play(DUCK, 2000)
    read("lobby", (DUCK, 3, 1, 8000))
    assert board() == [("Steve", 4, 2000)]
    assert reading.row_of("vault", DUCK).uuid == STEVE
    assert {solve.solver.name for solve in feed.after(0)} == {"Steve"}
    moderation.unmerge_players(DUCK, actor=STAFF)
    assert board() == [(".Rock_Duck_84", 3, 2000), ("Steve", 1, 4000)]


def test_an_export_holds_runs_and_totals_of_merged_uuids_too():
    play(STEVE, 4000)
    play(ALEX)
    read("lobby", (DUCK, 3, 1, 8000))
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    text = json.dumps(moderation.export_player(STEVE, actor=STAFF), cls=DjangoJSONEncoder)
    data = json.loads(text)
    assert [run["time_ms"] for run in data["runs"]] == [4000]
    assert [total["source"] for total in data["imported_totals"]] == ["lobby"]
    assert str(ALEX) not in text
    assert actions()[-1] == (STAFF, "export player")


def test_an_erased_player_leaves_no_trace_and_is_not_brought_back():
    resent = report(STEVE)
    record(resent)
    play(DUCK)
    play(ALEX)
    read("lobby", (STEVE, 3, 1, 8000), reread=True)
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    heard = []

    def hear(player, **_):
        heard.append(player)

    moderation.player_erased.connect(hear)
    moderation.erase_player(STEVE, actor=STAFF)
    name(NAMES)
    record(resent)
    assert read("lobby", (STEVE, 6, 2, 8000), (DUCK, 3, 1, 8000)) == 0

    assert heard == [STEVE, DUCK]
    assert board() == [("Alex", 1, 5000)]
    models = apps.get_app_config("stats").get_models()
    stored = str([list(model._base_manager.values_list()) for model in models])
    assert not [trace for trace in ("Steve", "Duck", str(STEVE), str(DUCK)) if trace in stored]


def test_a_readmitted_player_starts_afresh():
    play(STEVE, 1000)
    moderation.erase_player(STEVE, actor=STAFF)
    moderation.readmit_player(STEVE, actor=STAFF)
    play(STEVE, 7000)
    assert board() == [("11111111", 1, 7000)]


def test_an_impossibly_fast_run_is_flagged_until_someone_deals_with_it():
    fair, voided = play(STEVE, 299), play(ALEX, 0)
    play(DUCK, 300)
    play(DUCK, 10, ending="abandoned")
    assert {run.pk for run in moderation.flagged_runs()} == {fair, voided}
    moderation.flag_run(fair, False, actor=STAFF)
    moderation.void_run(voided, actor=STAFF)
    assert not moderation.flagged_runs()


def test_a_refusal_names_its_cause_and_changes_nothing():
    playing = report(ALEX, ending="open")
    record(playing)
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    for write, arguments, cause in [
        (moderation.void_run, [UUID(playing.id)], "still being played"),
        (moderation.void_run, [uuid4()], "no run"),
        (moderation.restore_run, [play(ALEX)], "not void"),
        (moderation.hide_player, [uuid4()], "No player"),
        (moderation.hide_player, [DUCK], "merged into Steve"),
        (moderation.unhide_player, [ALEX], "not hidden"),
        (moderation.merge_players, [ALEX, ALEX], "themselves"),
        (moderation.merge_players, [STEVE, DUCK], "merged into Steve"),
        (moderation.merge_players, [STEVE, ALEX], "Unmerge them first"),
        (moderation.unmerge_players, [ALEX], "not merged"),
        (moderation.readmit_player, [ALEX], "has been erased"),
    ]:
        with pytest.raises(RefusedError, match=cause):
            write(*arguments, actor=STAFF)
    assert len(actions()) == 1
    assert Player.objects.exclude(merged_into=None).get().pk == DUCK


def finish_temple(hour, time_ms):
    """Steve's runs of its two puzzles, and of the chain."""
    with on(2026, 3, 9, hour, 0):
        chain = report(STEVE, time_ms, "temple")
    with on(2026, 3, 9, hour, 1):
        first = play(STEVE)
    with on(2026, 3, 9, hour, 2):
        record(last := report(STEVE, entry="maze"), chain)
    return first, UUID(last.id), UUID(chain.id)


def test_a_chains_run_is_void_while_any_run_in_it_is():
    chained("vault", "maze")
    finish_temple(8, 90_000)
    first, last, _ = finish_temple(9, 20_000)
    for change, run, best in [
        (moderation.void_run, last, (1, 90_000)),
        (moderation.void_run, first, (1, 90_000)),
        (moderation.restore_run, last, (1, 90_000)),
        (moderation.restore_run, first, (2, 20_000)),
    ]:
        change(run, actor=STAFF)
        assert board("temple") == [("Steve", *best)]


@pytest.mark.parametrize("finisher", [STEVE, DUCK])
def test_a_chain_that_ends_after_a_run_in_it_was_voided_is_void_too(finisher):
    chained("vault", "maze")
    earlier, _, _ = finish_temple(7, 70_000)
    moderation.void_run(earlier, actor=STAFF)
    finish_temple(8, 90_000)
    with on(2026, 3, 9, 9, 0):
        chain = report(finisher, 20_000, "temple")
        others = report(ALEX, 95_000, "temple")
        play(DUCK, entry="other")
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    with on(2026, 3, 9, 9, 1):
        first = play(STEVE)
    moderation.void_run(first, actor=STAFF)
    head = feed.head()
    with on(2026, 3, 9, 9, 2):
        record(chain, others)
    assert board("temple") == [("Steve", 1, 90_000), ("Alex", 1, 95_000)]
    assert [solve.player_id for solve in feed.after(head)] == [ALEX]
    moderation.restore_run(first, actor=STAFF)
    assert board("temple")[0] == ("Steve", 2, 20_000)


def test_a_chains_run_that_staff_voided_themselves_stays_void():
    chained("vault", "maze")
    first, _, chain = finish_temple(9, 20_000)
    moderation.void_run(chain, actor=STAFF)
    moderation.void_run(first, actor=STAFF)
    moderation.restore_run(first, actor=STAFF)
    assert board("temple") == []


def test_a_merge_does_not_publish_a_hidden_players_runs():
    play(DUCK, 1000)
    play(STEVE, 9000)
    moderation.hide_player(DUCK, actor=STAFF)
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    assert (board(), list(feed.after(0))) == ([], [])
    moderation.unhide_player(STEVE, actor=STAFF)
    assert board() == [("Steve", 2, 1000)]


@pytest.mark.parametrize("text", [".rock_duck_84", "duck", str(DUCK)])
def test_a_merged_player_is_found_by_their_other_name_unless_hidden(text):
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    assert [each.pk for each in overview.search(text, 5)] == [STEVE]
    moderation.hide_player(STEVE, actor=STAFF)
    assert overview.search(text, 5) == []


STRIKING = pytest.mark.parametrize(
    "strike", [partial(strikes.strike_score, STEVE), strikes.clear_board], ids=["score", "board"]
)


def temples_in_the_feed():
    return visible.solves().filter(leaderboard="temple").count()


@STRIKING
def test_a_chains_run_is_struck_with_a_solve_in_it_until_that_is_undone(strike):
    chained("vault", "maze")
    with on(2026, 3, 9, 7, 0):
        play(STEVE, 95_000, "temple")  # It skipped the vault.
    finish_temple(8, 20_000)
    with on(2026, 3, 9, 8, 30):
        strike("vault", actor=STAFF)
    finish_temple(9, 90_000)
    assert (board("temple"), temples_in_the_feed()) == ([("Steve", 2, 90_000)], 2)
    chained("maze")
    strikes.undo_strike(Strike.objects.get().pk, actor=STAFF)
    assert (board("temple"), temples_in_the_feed()) == ([("Steve", 3, 20_000)], 3)


@STRIKING
def test_a_chain_that_ends_after_a_solve_in_it_was_struck_is_struck_too(strike):
    chained("vault", "maze")
    with on(2026, 3, 9, 9, 0):
        chains = report(STEVE, 20_000, "temple"), report(ALEX, 95_000, "temple")
        play(STEVE)
    with on(2026, 3, 9, 9, 1):
        strike("vault", actor=STAFF)
    with on(2026, 3, 9, 9, 2):
        record(report(ALEX), *chains)
    assert (board("temple"), temples_in_the_feed()) == ([("Alex", 1, 95_000)], 1)


def test_a_strike_from_an_older_hub_leaves_a_chains_runs_as_they_were():
    chained("vault", "maze")
    finish_temple(8, 20_000)
    Strike.objects.create(leaderboard_id="vault", at=timezone.now()).chains.set(["temple"])
    moderation.rebuild_standings(actor=STAFF)
    assert (board(), board("temple")) == ([], [("Steve", 1, 20_000)])
