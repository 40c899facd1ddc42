from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from panel.accounts.access import Power, acting_user, needs
from panel.console.discord.webhooks import add_webhook, choose_outages, remove_webhook, request_test
from panel.console.models import Webhook
from panel.console.refusals import refusal_on, reported


class WebhookForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="A reminder for this page, such as #records.")
    url = forms.CharField(
        label="Webhook URL",
        max_length=500,
        widget=forms.URLInput({"autocomplete": "off"}),
        help_text="From the channel's settings, under Integrations. It is not shown again.",
    )
    records = forms.BooleanField(
        label="Announce records", label_suffix="", required=False, initial=True
    )
    first_solves = forms.BooleanField(
        label="Announce first solves", label_suffix="", required=False, initial=True
    )
    outages = forms.BooleanField(
        label="Alert when a server's link stays down", label_suffix="", required=False, initial=True
    )


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@sensitive_post_parameters("url")
@needs(Power.ADMINISTER)
def discord(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            add_webhook(**form.cleaned_data, actor=acting_user(request))
            messages.success(request, "The webhook is added. A test message is on its way.")
            return redirect("console:discord")
    context = {"webhooks": Webhook.objects.defer("url"), "form": form}
    return render(request, "console/discord.html", context)


@require_POST
@needs(Power.ADMINISTER)
def send_test(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "A test message is on its way."):
        request_test(get_object_or_404(Webhook, pk=pk), actor=acting_user(request))
    return redirect("console:discord")


@require_POST
@needs(Power.ADMINISTER)
def outages(request: HttpRequest, pk: int) -> HttpResponse:
    webhook, wanted = get_object_or_404(Webhook, pk=pk), "wanted" in request.POST
    with reported(request, f"{webhook} is {'now' if wanted else 'no longer'} told of outages."):
        choose_outages(webhook, wanted=wanted, actor=acting_user(request))
    return redirect("console:discord")


@require_POST
@needs(Power.ADMINISTER)
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    with reported(request, "The webhook is removed."):
        remove_webhook(get_object_or_404(Webhook, pk=pk), actor=acting_user(request))
    return redirect("console:discord")
