"""The form that sets a competition up, or changes one."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.text import slugify

from panel.console.competitions.fields import MomentField, PlayersField, by_page, explained
from stats.competitions import fairness, servers
from stats.competitions.models import SLUG_LENGTH, TITLE_LENGTH, Competition, Prize
from stats.competitions.servers import Choice
from stats.competitions.terms import (
    COMMAND_LENGTH,
    DESCRIPTION_LENGTH,
    LABEL_LENGTH,
    LAST_PRIZE_RANK,
    MOST_PRIZES,
    Terms,
    fixed_fields,
)
from stats.core.errors import RefusedError
from stats.web.competitions.wording import RANKINGS

_PAYMENTS: dict[str, tuple[str, str]] = {
    Competition.Payment.AUTOMATIC: (
        "By itself",
        "The result is final, and prizes are paid, as soon as no flagged run is left to review.",
    ),
    Competition.Payment.CONFIRMED: (
        "When staff confirm it",
        "Nothing is final or paid until you have looked at the standings and confirmed them.",
    ),
}
_PODIUM = [{"from_rank": rank} for rank in (1, 2, 3)]


class PrizeForm(forms.Form):
    """A row with no command and no label is no prize."""

    from_rank = forms.IntegerField(min_value=1, max_value=LAST_PRIZE_RANK, required=False)
    to_rank = forms.IntegerField(min_value=1, max_value=LAST_PRIZE_RANK, required=False)
    command = forms.CharField(
        label="Console command",
        max_length=COMMAND_LENGTH,
        required=False,
        widget=forms.TextInput({"autocapitalize": "off", "spellcheck": "false"}),
    )
    label = forms.CharField(label="Shown to players", max_length=LABEL_LENGTH, required=False)

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if self.errors or not (values["command"] or values["label"]):
            return values
        if not values["command"]:
            self.add_error("command", "Give the command that pays this prize.")
        elif not values["from_rank"]:
            self.add_error("from_rank", "Give the rank that wins this prize.")
        elif (last := values["to_rank"] or values["from_rank"]) < values["from_rank"]:
            self.add_error("to_rank", "Put the better rank first, as in 4 to 10.")
        else:
            values["prize"] = Prize(values["from_rank"], last, values["command"], values["label"])
        return values

    def has_changed(self) -> bool:
        """So that a formset cleans every row."""
        return True


PrizeForms = forms.formset_factory(
    PrizeForm, extra=0, max_num=MOST_PRIZES, validate_max=True, absolute_max=MOST_PRIZES + 1
)


class CompetitionForm(forms.Form):
    """Its fields are named as those of ``Terms``. The prizes are a formset within it."""

    title = forms.CharField(max_length=TITLE_LENGTH)
    description = forms.CharField(
        required=False,
        max_length=DESCRIPTION_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        help_text="Optional. Tell players what it is about, and where to find the puzzles.",
    )
    slug = forms.CharField(
        label="Address",
        required=False,
        widget=forms.TextInput({"autocapitalize": "off", "spellcheck": "false"}),
        help_text=(
            "The end of its page's address, such as christmas-dungeon. "
            "Leave it empty to have it made from the title."
        ),
    )
    entries = forms.MultipleChoiceField(
        label="Puzzles, chains and areas",
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": "Tick at least one puzzle, chain or area.",
            "invalid_choice": "%(value)s is no longer in the draft. Choose again.",
        },
    )
    starts_at = MomentField(label="Start")
    ends_at = MomentField(label="End")
    repeat = forms.ChoiceField(
        label="How often",
        choices=Competition.Repeat.choices,
        help_text="Each further round has these puzzles and prizes, and starts from nothing.",
    )
    ranking = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices=[(each, explained(each.label, RANKINGS[each])) for each in Competition.Ranking],
    )
    payment = forms.ChoiceField(
        label="The result becomes final",
        widget=forms.RadioSelect,
        choices=[(value, explained(*words)) for value, words in _PAYMENTS.items()],
    )
    excluded_players = PlayersField(
        label="Players who are not ranked",
        required=False,
        show_hidden_initial=True,
        help_text="Such as your builders. Put commas between their names.",
    )
    excluded_servers = forms.MultipleChoiceField(
        label="Servers whose play does not count",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Such as a builders' server.",
    )

    def __init__(
        self, data: QueryDict | None, competition: Competition | None, *, may_publish: bool
    ) -> None:
        self.stored = Terms.of(competition) if competition else None
        self.fixed = fixed_fields(competition) if competition else frozenset()
        self.may_publish, self.zone = may_publish, timezone.get_current_timezone_name()
        super().__init__(data, initial=_initial(self.stored), label_suffix="")
        self.game_servers = servers.game_servers()
        for name in self.fixed & self.fields.keys():
            # A change from a page that was opened before the start is refused, and not dropped.
            self.fields[name].disabled = data is None or name not in data
        if competition:
            self.fields["slug"].help_text = "The end of its page's address."
        self._offer_choices(competition)
        rows = [prize._asdict() for prize in self.stored.prizes] if self.stored else []
        has_rows = data is not None and "prizes-TOTAL_FORMS" in data
        self.prizes = PrizeForms(
            data if has_rows else None,
            initial=[*rows, {}][:MOST_PRIZES] if rows else _PODIUM,
            prefix="prizes",
            form_kwargs={"label_suffix": ""},
        )
        #: A refusal of the prizes as a whole.
        self.prize_refusal = ""

    def _offer_choices(self, competition: Competition | None) -> None:
        kept = {each.id: Choice(*each) for each in competition.entries} if competition else {}
        existing = servers.choices()
        known = kept | existing
        lost = () if "entries" in self.fixed else kept.keys() - existing.keys()
        self._deleted = {key: kept[key].title for key in lost}
        offered = [known[entry] for entry in (kept if self.fields["entries"].disabled else known)]
        names = {server.name for server in self.game_servers}
        names.update(self.stored.excluded_servers if self.stored else ())
        self.fields["entries"].choices = by_page(offered)  # type: ignore[attr-defined]
        self.fields["excluded_servers"].choices = [(each, each) for each in sorted(names)]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if self.data.get("zone", self.zone) != self.zone:
            self.add_error(
                "starts_at",
                f"The time zone has changed to {self.zone}. Check both times, and save again.",
            )
        for entry in self.cleaned_data.get("entries", ()):
            if entry in self._deleted:
                self.add_error("entries", f"{self._deleted[entry]} has been deleted. Untick it.")
        if twin := self._twin():
            self.add_error(
                "title",
                f"{twin} exists already, with this start. You will find it under Competitions. "
                "To have a second one, give this another title or an address of its own.",
            )
        return self.cleaned_data

    def _twin(self) -> Competition | None:
        """What this form made before, if it is sent again after Back. It would pay twice."""
        values = self.cleaned_data
        if self.stored or values.get("slug") or not {"title", "starts_at"} <= values.keys():
            return None
        alike = Competition.objects.filter(title=values["title"], starts_at=values["starts_at"])
        return alike.exclude(state=Competition.State.CANCELLED).first()

    def is_valid(self) -> bool:
        are_prizes_valid = not self.prizes.is_bound or self.prizes.is_valid()
        return super().is_valid() and are_prizes_valid

    def terms(self) -> Terms:
        values, stored = dict(self.cleaned_data), self.stored
        values["description"] = values["description"].replace("\r\n", "\n")
        values["slug"] = values["slug"] or (stored.slug if stored else _free_slug(values["title"]))
        if self.prizes.is_bound:
            values["prizes"] = [row["prize"] for row in self.prizes.cleaned_data if "prize" in row]
        if values.get("prizes") and not self.may_publish:
            raise RefusedError("Prizes are console commands, so they need the power to publish.")
        if stored is None:
            return Terms(**values)
        # The form holds neither the puzzles' order nor parts of a second.
        if set(values["entries"]) == set(stored.entries):
            del values["entries"]
        for name in ("starts_at", "ends_at"):
            if values[name].timestamp() == int(getattr(stored, name).timestamp()):
                del values[name]
        # Somebody may have been disqualified while the form was open.
        if "excluded_players" not in self.changed_data:
            del values["excluded_players"]
        return replace(stored, **values)

    def refuse(self, refusal: RefusedError) -> None:
        """Show it at the field that it is about."""
        field = getattr(refusal, "field", None)
        if field == "prizes":
            self.prize_refusal = str(refusal)
        else:
            self.add_error(field if field in self.fields else None, str(refusal))

    def advice(self) -> fairness.Advice:
        """On what is chosen so far, whatever else is missing."""
        if "entries" in self.fixed or not (self.is_bound or self.stored):
            return fairness.Advice([], [])
        # Asking for the errors also fills in the cleaned data.
        said = " ".join(str(message) for messages in self.errors.values() for message in messages)
        chosen = self.cleaned_data if self.is_bound else vars(self.stored)
        entries, known = chosen.get("entries") or self["entries"].value() or (), servers.choices()
        found = fairness.advise(
            # One that is deleted stands under "No longer in the draft", by name.
            [entry for entry in entries if entry in known],
            chosen.get("ranking", ""),
            repeat=chosen.get("repeat", Competition.Repeat.NONE),
            excluded_players=chosen.get("excluded_players", ()),
            excluded_servers=chosen.get("excluded_servers", ()),
        )
        return found._replace(refusals=[each for each in found.refusals if each not in said])


def _initial(stored: Terms | None) -> dict[str, Any]:
    if stored:
        return vars(stored) | {"excluded_players": PlayersField.text_of(stored.excluded_players)}
    next_hour = timezone.localtime() + timedelta(hours=1)
    start: datetime = next_hour.replace(minute=0, second=0, microsecond=0)
    return {
        "starts_at": start,
        "ends_at": start + timedelta(weeks=1),
        "ranking": Competition.Ranking.MOST_PUZZLES,
        "payment": Competition.Payment.AUTOMATIC,
    }


def _free_slug(title: str) -> str:
    """Next year's Christmas dungeon gets a number."""
    words = slugify(title.replace("_", " "))[: SLUG_LENGTH - 5].strip("-") or "competition"
    taken = Competition.objects.filter(slug__startswith=words).values_list("slug", "series")
    used = {"new", *(slug for pair in taken for slug in pair)}
    options = (words, *(f"{words}-{number}" for number in range(2, len(used) + 2)))
    return next(slug for slug in options if slug not in used)
