import json
from datetime import date, datetime, time

from django import forms
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from panel.accounts.access import Power, needs
from puzzles.formats.typewriter.facts import UUID_TEXT
from stats.models import AuditRecord, Player

PAGE = 50


class SearchForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200)
    until = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))
    before = forms.IntegerField(required=False, min_value=0, max_value=2**62)


@require_safe
@needs(Power.VIEW)
def audit_log(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    records = list(_search(**form.cleaned_data)[: PAGE + 1]) if form.is_valid() else []
    older = records[PAGE - 1].pk if records[PAGE:] else None
    named = [found[0] for record in records for found in UUID_TEXT.finditer(record.subject)]
    players = Player.objects.in_bulk(named)
    context = {"form": form, "records": records[:PAGE], "older": older, "players": players}
    return render(request, "console/audit.html", context)


def _search(q: str, until: date | None, before: int | None) -> QuerySet[AuditRecord]:
    """Every word must be somewhere in a record."""
    records = AuditRecord.objects.alias(
        was=Cast("before", TextField()), became=Cast("after", TextField())
    ).order_by("-pk")
    for word in q.split():
        # Records name players by UUID, and their details are JSON, which escapes what is not ASCII.
        players = Player.objects.filter(folded_name=word.casefold()).values_list("pk", flat=True)
        spellings = {word, json.dumps(word)[1:-1], *map(str, players[:10])}
        fields = "actor", "action", "subject", "was", "became"
        found = (Q(**{f"{field}__icontains": text}) for field in fields for text in spellings)
        records = records.filter(Q(*found, _connector=Q.OR))
    if until and until < timezone.localdate():
        records = records.filter(at__lte=timezone.make_aware(datetime.combine(until, time.max)))
    return records.filter(pk__lt=before) if before else records
