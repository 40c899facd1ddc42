from argparse import ArgumentParser
from typing import Any

from django.db.models import Q

from panel.management.hub_command import HubCommand
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Page
from stats.core.audit import COMMAND_LINE
from stats.core.errors import RefusedError


class Command(HubCommand):
    help = "Validates the draft, or chosen pages of it, and makes that the live release."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--note", default="", help="what changed, for the release history")
        parser.add_argument(
            "--page",
            action="append",
            help="publish only this page, with what it needs; a name, id or number; repeatable",
        )
        parser.add_argument(
            "--snippet", action="append", help="publish only the snippet with this key; repeatable"
        )

    def handle(
        self, *, note: str, page: list[str] | None, snippet: list[str] | None, **options: Any
    ) -> None:
        pages = [_page_called(name).pk for name in page] if page else None
        published = publish_draft(actor=COMMAND_LINE, note=note, pages=pages, snippets=snippet)
        self.stdout.write(str(published))


def _page_called(name: str) -> Page:
    """A deleted page counts if no other has the name, so that its removal can be published."""
    named = Page.objects.filter(Q(name=name) | Q(key=name)).order_by("pk")
    found = list(named.live() or named or Page.objects.filter(pk=name if name.isdecimal() else 0))
    if not found:
        raise RefusedError(f"There is no page called {name}.")
    if len(found) > 1:
        numbers = ", ".join(str(page.pk) for page in found)
        raise RefusedError(f"Several pages are called {name}. Give one's number: {numbers}.")
    return found[0]
