from dataclasses import fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from panel.accounts.access import Power, acting_user, needs
from panel.console.competitions.fields import by_page
from panel.console.discord.webhooks import (
    Topics,
    add_webhook,
    choose_topics,
    remove_webhook,
    request_test,
)
from panel.console.models import Webhook
from panel.console.refusals import refusal_on, reported
from stats.competitions.servers import Choice, choices


def _topic(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, label_suffix="", required=False, initial=True)


class TopicsForm(forms.Form):
    records = _topic("Announce records")
    first_solves = _topic("Announce first solves")
    competitions = _topic("Announce competitions, with a top ten that is kept up to date")
    outages = _topic("Alert when a server's link stays down")
    entries = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: QueryDict | None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        # One that has left the draft stays ticked, or saving would lift the limit.
        kept = {key: Choice(key, key, "Deleted") for key in self.initial.get("entries", ())}
        self.fields["entries"].choices = by_page((kept | choices()).values())  # type: ignore[attr-defined]

    def topics(self) -> Topics:
        return Topics(**{each.name: self.cleaned_data[each.name] for each in fields(Topics)})


class WebhookForm(TopicsForm):
    name = forms.CharField(max_length=100, help_text="A reminder for this page, such as #records.")
    url = forms.CharField(
        label="Webhook URL",
        max_length=500,
        widget=forms.URLInput({"autocomplete": "off"}),
        help_text="From the channel's settings, under Integrations. It is not shown again.",
    )
    field_order = ("name", "url")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@sensitive_post_parameters("url")
@needs(Power.ADMINISTER)
def discord(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            name, url = form.cleaned_data["name"], form.cleaned_data["url"]
            add_webhook(name, url, form.topics(), actor=acting_user(request))
            messages.success(request, "The webhook is added. A test message is on its way.")
            return redirect("console:discord")
    context = {"webhooks": Webhook.objects.defer("url"), "form": form}
    return render(request, "console/discord.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Power.ADMINISTER)
def topics(request: HttpRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook.objects.defer("url"), pk=pk)
    chosen = {each.name: getattr(webhook, each.name) for each in fields(Topics)}
    form = TopicsForm(request.POST if request.method == "POST" else None, chosen)
    if form.is_valid():
        with refusal_on(form):
            choose_topics(webhook, form.topics(), actor=acting_user(request))
            messages.success(request, f"Saved what is posted to {webhook}.")
            return redirect("console:discord")
    return render(request, "console/webhook.html", {"webhook": webhook, "form": form})


@require_POST
@needs(Power.ADMINISTER)
def send_test(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "A test message is on its way."):
        request_test(get_object_or_404(Webhook, pk=pk), actor=acting_user(request))
    return redirect("console:discord")


@require_POST
@needs(Power.ADMINISTER)
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "The webhook is removed."):
        remove_webhook(get_object_or_404(Webhook, pk=pk), actor=acting_user(request))
    return redirect("console:discord")
