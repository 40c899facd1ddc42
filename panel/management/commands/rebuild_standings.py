from typing import Any

from rich.progress import Progress

from panel.management.hub_command import HubCommand
from stats.actions.moderation import rebuild_standings
from stats.core.audit import COMMAND_LINE
from stats.models import Player


class Command(HubCommand):
    help = "Works all standings out afresh from runs and imported totals, while play goes on."

    def handle(self, **options: Any) -> None:
        players = Player.objects.count()
        with Progress(transient=True) as progress:
            task = progress.add_task("Rebuilding", total=players)
            rebuild_standings(actor=COMMAND_LINE, progress=lambda n: progress.advance(task, n))
        self.stdout.write(f"Rebuilt the standings of {players:,} players.")
