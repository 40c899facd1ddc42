"""Staff's actions and the hub's housekeeping, each at its largest, in an order that works."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

from django.utils import timezone

from benchmarks.editor import write_pages
from benchmarks.staff_work.history import PUZZLES, REGULAR, RIVAL, SERVER
from benchmarks.staff_work.holds import Action
from panel.api.entries import MAX_ENTRIES
from panel.console.personal_data import erase_everything, export_everything
from puzzles.content.actions.edits import add_entries, edit_entries
from puzzles.content.actions.publishing import publish_draft, restore_release
from puzzles.content.actions.reverting import revert_draft
from puzzles.content.models import Entry, Release
from puzzles.formats.importing import import_typewriter
from puzzles.play.actions.resets import reset_puzzle
from puzzles.play.runtime.deadlines import prune_notices
from puzzles.servers.actions import remove_server, rename_server
from puzzles.servers.models import GameServer, NoticeBatch
from puzzles.servers.names import finish_renames
from puzzles.words.actions import purge_structures
from puzzles.words.models import Structure
from stats import tasks
from stats.actions import moderation, strikes
from stats.ingest import sources
from stats.models import Run, Strike
from stats.rankings import period_rankings, recounts
from stats.rankings.periods import Period


def each(folder: Path) -> Iterator[Action]:
    yield from on_content(folder)
    yield from on_players()
    yield from on_boards()
    yield from housekeeping()
    yield from on_servers()


def on_content(folder: Path) -> Iterator[Action]:
    write_pages(folder / "Typewriter")
    yield "Import 2,000 entries", _staff(import_typewriter, folder / "Typewriter")
    yield "Publish 2,000 entries", _staff(publish_draft)
    first = Release.objects.get()
    for number, rows in enumerate(_batches(), 1):
        edits = [{"id": e.pk, "version": e.version, "data": e.data | {"name": "new"}} for e in rows]
        if number == 1:
            yield f"Save {len(edits)} entries at once", _staff(edit_entries, edits)
        else:
            _staff(edit_entries, edits)()
    yield "Publish them to one server", _staff(publish_draft, trial_server=SERVER)
    yield "Publish them to all", _staff(publish_draft)
    yield "Restore a release", _staff(restore_release, first)
    yield "Restore a trial", _staff(restore_release, Release.objects.get(number=2))
    yield "Discard changes to 2,000 entries", _staff(revert_draft, first)
    for _ in range(2):
        edits = [
            {"id": e.pk, "version": e.version, "enabled": not e.enabled} for e in next(_batches())
        ]
        yield f"Switch {len(edits)} entries off or on", _staff(edit_entries, edits)
    pasted = [{"page": e.page_id, "data": e.data | {"id": f"{e.key}_"}} for e in next(_batches())]
    yield f"Paste {len(pasted)} entries", _staff(add_entries, pasted)


def on_players() -> Iterator[Action]:
    run = Run.objects.filter(player=REGULAR, leaderboard=PUZZLES[0], ending="solved")[0]
    yield "Void a run", _staff(moderation.void_run, run.pk)
    yield "Hide a player with 5,000 runs", _staff(moderation.hide_player, REGULAR)
    yield "Unhide them", _staff(moderation.unhide_player, REGULAR)
    yield "Strike their score", _staff(strikes.strike_score, REGULAR, PUZZLES[0])
    yield "Undo that", _staff(strikes.undo_strike, Strike.objects.get().pk)
    yield "Merge two such players", _staff(moderation.merge_players, RIVAL, REGULAR)
    yield "Unmerge them", _staff(moderation.unmerge_players, RIVAL)
    yield "Reset a puzzle for a group", _staff(reset_puzzle, PUZZLES[0], REGULAR, "everyone")
    yield "Export a player", _staff(export_everything, RIVAL)
    yield "Erase a player", _staff(erase_everything, RIVAL)


def on_boards() -> Iterator[Action]:
    yield "Clear a board", _recounted(strikes.clear_board, PUZZLES[0])
    yield "Undo that", _recounted(strikes.undo_strike, Strike.objects.get().pk)
    yield "Remove a source", _recounted(sources.remove_source, SERVER)
    yield "Rebuild the standings", _staff(moderation.rebuild_standings)


def housekeeping() -> Iterator[Action]:
    period_rankings.ask(PUZZLES[0], Period.parse("month").name)
    yield "Store this month's ranking", tasks.rank_asked_periods
    with mock.patch.object(timezone, "now", return_value=timezone.now() + timedelta(days=40)):
        yield "Drop it", tasks.drop_unasked_periods
    yield "Count the untried runs", tasks.count_untried_runs
    old = timezone.now() - timedelta(days=1)
    NoticeBatch.objects.bulk_create(
        NoticeBatch(notices="[]", created_at=old) for _ in range(50_000)
    )
    yield "Prune 50,000 notices", prune_notices


def on_servers() -> Iterator[Action]:
    server = GameServer.objects.get()
    yield "Rename the server", _staff(rename_server, server, "adventure")
    yield "Move its rows", finish_renames
    yield "Remove the server", _staff(remove_server, server)
    yield "Purge 5,000 structures", _staff(purge_structures, Structure.objects.all())


def _batches() -> Iterator[list[Entry]]:
    rows = list(Entry.objects.live())
    return (rows[first : first + MAX_ENTRIES] for first in range(0, len(rows), MAX_ENTRIES))


def _staff(action: Callable[..., object], *arguments: Any, **options: Any) -> Callable[[], object]:
    return partial(action, *arguments, actor="benchmark", **options)


def _recounted(action: Callable[..., object], *arguments: Any) -> Callable[[], object]:
    return lambda: (_staff(action, *arguments)(), recounts.carry_on(3600))
