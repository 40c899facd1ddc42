from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import get_script_prefix
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.accounts.links import absolute
from panel.console import live
from panel.console.outcomes import refusal_on, reported
from puzzles.play.models import GameServer
from puzzles.play.servers import NAME_LENGTH, add_server, revoke_token, rotate_token


class ServerForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, help_text="Such as survival. It is shown on the leaderboards."
    )


@require_safe
@needs(Power.VIEW)
def servers(request: HttpRequest) -> HttpResponse:
    return _page(request, ServerForm())


@require_POST
@never_cache
@needs(Power.ADMINISTER)
def add(request: HttpRequest) -> HttpResponse:
    form = ServerForm(request.POST)
    if form.is_valid():
        name = form.cleaned_data["name"]
        with refusal_on(form, "name"):
            return _show_token(request, name, add_server(name, actor=acting_user(request)))
    return _page(request, form)


@require_POST
@never_cache
@needs(Power.ADMINISTER)
def rotate(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    return _show_token(request, server.name, rotate_token(server, actor=acting_user(request)))


@require_POST
@needs(Power.ADMINISTER)
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    with reported(request, f"{server} is cut off. Issue a token to let it back in."):
        revoke_token(server, actor=acting_user(request))
    return redirect("console:servers")


def _page(request: HttpRequest, form: ServerForm) -> HttpResponse:
    return render(request, "console/servers.html", {"servers": live.server_rows(), "form": form})


def _show_token(request: HttpRequest, name: str, token: str) -> HttpResponse:
    address = absolute(get_script_prefix(), request).rstrip("/")
    context = {"name": name, "secret": token, "address": address}
    return render(request, "console/secrets/server.html", context)
