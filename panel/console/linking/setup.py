"""Giving the hub a server's details: confirm the fingerprint, test, and link."""

import asyncio
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from panel.accounts.access import Power, acting_user, needs
from panel.console.linking.forms import ConnectionForm
from panel.console.refusals import refusal_on, reported
from puzzles.client.link.faults import Kind
from puzzles.link import connections
from puzzles.link.credentials import Credentials
from puzzles.link.models import Connection, Link
from puzzles.link.preview import Preview
from puzzles.link.probing import Probe
from puzzles.servers.models import GameServer


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@sensitive_post_parameters()
@needs(Power.ADMINISTER)
def connect(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    server = None if pk is None else get_object_or_404(GameServer.objects.real(), pk=pk)
    saved = Connection.objects.filter(pk=pk).first()
    data = request.POST if request.method == "POST" else None
    form = ConnectionForm(data, saved=saved, is_new=server is None)
    context: dict[str, Any] = {"form": form, "server": server, "saved": saved}
    context["is_lost"] = saved and not Credentials.unseal(saved.sealed)
    if saved and not form.is_bound:
        context["new_host_key"] = saved.link.trouble(Kind.HOST_KEY)
    if server is None and form.is_bound and "name" not in form.errors:
        with refusal_on(form, "name"):
            connections.check_new_name(form.cleaned_data["name"])
    if not form.is_valid():
        return render(request, "linking/connect.html", context)
    probe = context["probe"] = Probe(form.connection, form.credentials)
    asyncio.run(probe.run())
    if probe.unconfirmed_key:
        context["trusted_for"] = Connection.objects.filter(host_key=probe.unconfirmed_key).first()
    if probe.has_passed:
        with refusal_on(form):
            connections.check_not_linked(form.connection, server)
            is_other = bool(
                server and connections.is_another_folder(server, form.connection, probe.pages)
            )
            if "save" in request.POST and (not is_other or "other_folder" in request.POST):
                return _save(request, form, server, afresh=is_other)
            context |= {"may_save": True, "is_other": is_other}
            if is_other or not Link.objects.filter(pk=pk, adopted_at__isnull=False).exists():
                context["preview"] = Preview.of(probe.pages, probe.staged)
    return render(request, "linking/connect.html", context)


@require_POST
@needs(Power.ADMINISTER)
def disconnect(request: HttpRequest, pk: int) -> HttpResponse:
    server = get_object_or_404(GameServer, pk=pk)
    with reported(
        request, f"The hub has stopped the link of {server}, and forgotten its passwords."
    ):
        connections.disconnect_server(server, actor=acting_user(request))
    return redirect("console:server_settings", pk)


def _save(
    request: HttpRequest, form: ConnectionForm, server: GameServer | None, *, afresh: bool
) -> HttpResponse:
    actor = acting_user(request)
    if server:
        connections.connect_server(server, form.connection, afresh=afresh, actor=actor)
    else:
        name = form.cleaned_data["name"]
        server = connections.add_linked_server(name, form.connection, actor=actor)
    messages.success(request, f"Saved. From now on the hub keeps {server} in step by itself.")
    return redirect("linking:status", server.pk)
