"""The fields of a competition's form that Django does not have."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django import forms
from django.utils.html import format_html

from puzzles.content.models import Entry
from stats.competitions.servers import Choice
from stats.models import Player
from stats.rankings.reading import players_named

_MOST_PLAYERS = 500


class MomentField(forms.DateTimeField):
    """A date and a time in the site's time zone. It shows seconds only where there are any."""

    widget = forms.TextInput({"type": "datetime-local", "step": "any"})
    default_error_messages = {  # noqa: RUF012 - Django declares it as a dict
        "invalid": "Give a date and a time, such as 2026-12-24 18:00.",
    }

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise forms.ValidationError(
                "The clocks change then, so that time is skipped or comes twice. "
                "Choose one that is an hour earlier or later."
            ) from error

    def prepare_value(self, value: Any) -> Any:
        local = super().prepare_value(value)
        if not isinstance(local, datetime):
            return local
        return local.isoformat(timespec="seconds" if local.second else "minutes")


class PlayersField(forms.CharField):
    """Names or UUIDs, with commas or new lines between them."""

    widget = forms.Textarea({"rows": 2, "autocapitalize": "off", "spellcheck": "false"})

    def clean(self, value: Any) -> list[UUID]:
        typed = {each.strip() for each in re.split(r"[,\n]", super().clean(value))} - {""}
        if len(typed) > _MOST_PLAYERS:
            raise forms.ValidationError(f"Leave out {_MOST_PLAYERS} players at most.")
        return sorted({_player_called(each) for each in sorted(typed)})

    @staticmethod
    def text_of(players: Iterable[UUID]) -> str:
        """A UUID stands for a player whose name would not find them again."""
        return ", ".join(
            player.name if _is_found_by_name(player) else str(player.pk)
            for player in Player.objects.filter(pk__in=players).order_by("folded_name", "pk")
        )


def by_page(choices: Iterable[Choice]) -> list[tuple[str, list[tuple[str, str]]]]:
    """Options for puzzles, chains and areas, under the names of their pages in the editor."""
    pages = dict(Entry.objects.live().values_list("key", "page__name"))
    groups = defaultdict(list)
    for choice in choices:
        detail = choice.kind if choice.published else f"{choice.kind}, not published"
        groups[pages.get(choice.id, "No longer in the draft")].append(
            (choice.id, explained(choice.title, detail))
        )
    return sorted(groups.items(), key=lambda group: group[0].casefold())


def explained(label: str, detail: str) -> str:
    return format_html("<span>{} <small>{}</small></span>", label, detail)


def _is_found_by_name(player: Player) -> bool:
    is_plain = re.fullmatch(r"[^,\s]+( [^,\s]+)*", player.name)
    return bool(is_plain) and players_named(player.name).count() == 1


def _player_called(text: str) -> UUID:
    try:
        found = Player.objects.filter(pk=UUID(text))
    except ValueError:
        found = players_named(text)
    match list(found.values_list("pk", flat=True)[:5]):
        case []:
            raise forms.ValidationError(
                f"No player found for “{text}”. The hub knows a player once they have played."
            )
        case [only]:
            return only
        case several:
            uuids = ", ".join(map(str, several))
            raise forms.ValidationError(f"Several players are called {text}. Give a UUID: {uuids}.")
