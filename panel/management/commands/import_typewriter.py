import gc
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

from panel.management.hub_command import HubCommand
from puzzles.content.actions.publishing import publish_draft
from puzzles.formats.importing import import_typewriter
from stats.core.audit import COMMAND_LINE


class Command(HubCommand):
    help = "Reads Typewriter's pages and snippets into the draft, and its facts and statistics."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            type=Path,
            help="plugins/Typewriter or a folder above it, a .zip or .tar.gz of that, or one file",
        )
        parser.add_argument("--server", metavar="NAME", help="the game server that they are from")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")
        parser.add_argument("--publish", action="store_true", help="publish the draft afterwards")
        parser.add_argument("--staging", action="store_true", help="read staging/, not pages/")
        parser.add_argument(
            "--pages-only", action="store_true", help="leave out statistics, facts and names"
        )

    def handle(self, *, path: Path, dry_run: bool, publish: bool, **options: Any) -> None:
        with _no_collecting(), _Bars() as bars:
            report = import_typewriter(
                path,
                actor=COMMAND_LINE,
                server=options["server"],
                dry_run=dry_run,
                staging=options["staging"],
                pages_only=options["pages_only"],
                progress=bars.show,
            )
        self.stdout.write(str(report))
        if publish and not dry_run:
            self.stdout.write(str(publish_draft(actor=COMMAND_LINE, note="Import from Typewriter")))


@contextmanager
def _no_collecting() -> Iterator[None]:
    """The cycle collector would walk a large file's millions of rows again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class _Bars(Progress):
    """Progress on stderr: bars on a terminal, and a line for each tenth in a log."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        super().__init__(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._reading = self.add_task("Reading", total=None)
        self._bars: dict[str, TaskID] = {}
        self._tenths: dict[str, int] = {}

    def stop(self) -> None:
        if not self.disable:
            super().stop()

    def show(self, what: str, done: int, total: int) -> None:
        if what not in self._bars:
            self.update(self._reading, visible=False)
            self._bars[what] = self.add_task(what)
        self.update(self._bars[what], completed=done, total=total)
        before, self._tenths[what] = self._tenths.get(what, 0), done * 10 // total
        if self.disable and before < self._tenths[what] and (before or done < total):
            self.console.print(f"{what}: {done:,} of {total:,} ({done / total:.0%})")
