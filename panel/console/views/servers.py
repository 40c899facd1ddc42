from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import get_script_prefix
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from panel.accounts.access import Power, acting_user, needs
from panel.accounts.links import absolute
from panel.console.refusals import refusal_on, reported
from panel.console.secret_pages import makes_secret, show_secret
from panel.console.server_rows import server_rows
from puzzles.link.connections import add_server_for_agent
from puzzles.link.models import Link
from puzzles.servers.actions import (
    add_server,
    remove_server,
    rename_server,
    revoke_token,
    rotate_token,
)
from puzzles.servers.models import GameServer
from puzzles.servers.names import NAME_LENGTH
from stats.models import PendingRename


class NameForm(forms.Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, help_text="Such as survival. Players see it on the leaderboards."
    )


@require_safe
@needs(Power.VIEW)
def servers(request: HttpRequest) -> HttpResponse:
    return _list(request, NameForm())


@require_POST
@needs(Power.ADMINISTER)
@makes_secret(back_to="console:servers")
def add(request: HttpRequest) -> HttpResponse:
    """One that connects with a token. The link pages add those that the hub dials."""
    form = NameForm(request.POST)
    if form.is_valid():
        name, is_linked = form.cleaned_data["name"], request.POST.get("runs") == "link"
        with refusal_on(form, "name"):
            adding = add_server_for_agent if is_linked else add_server
            return _show_token(request, name, adding(name, actor=acting_user(request)))
    return _list(request, form)


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Power.ADMINISTER)
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    form = NameForm(request.POST if request.method == "POST" else None, initial=vars(server))
    if form.is_valid():
        with refusal_on(form, "name"):
            rename_server(server, form.cleaned_data["name"], actor=acting_user(request))
            moving = " Its statistics are following, which can take a few minutes."
            done = f"The server is now named {server}.{moving * PendingRename.objects.exists()}"
            messages.success(request, done)
            return redirect("console:server_settings", pk)
    context = {"row": server_rows(only=pk)[0], "form": form}
    return render(request, "console/server_settings.html", context)


@require_POST
@needs(Power.ADMINISTER)
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    with reported(request, f"{server} is removed from the hub. Its files were not touched."):
        remove_server(server, actor=acting_user(request))
    return redirect("console:servers")


@require_POST
@needs(Power.ADMINISTER)
@makes_secret(back_to="console:servers")
def rotate(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    return _show_token(request, server.name, rotate_token(server, actor=acting_user(request)))


@require_POST
@needs(Power.ADMINISTER)
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    with reported(request, f"{server} is cut off. Issue a token to let it back in."):
        revoke_token(server, actor=acting_user(request))
    return redirect("console:server_settings", pk)


def _list(request: HttpRequest, form: NameForm) -> HttpResponse:
    context = {"servers": server_rows(), "form": form, "runs": request.POST.get("runs", "hosted")}
    context["socket"] = f"{get_script_prefix()}ws/console/?servers"
    return render(request, "console/servers.html", context)


def _show_token(request: HttpRequest, name: str, token: str) -> HttpResponse:
    address = absolute(get_script_prefix(), request).rstrip("/")
    is_linked = Link.objects.current().filter(server__name=name).exists()
    return show_secret(request, "server", token, name=name, address=address, is_linked=is_linked)
