"""Telling the user what came of a write."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from stats.core.errors import RefusedError


@contextmanager
def reported(request: HttpRequest, done: str = "") -> Iterator[None]:
    """The next page says ``done``, or why the write was refused."""
    try:
        yield
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    else:
        if done:
            messages.success(request, done)


@contextmanager
def refusal_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """A refusal becomes an error of the form, which keeps what was typed."""
    try:
        yield
    except RefusedError as refusal:
        form.add_error(field, str(refusal))


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The values of a form that has no page of its own to show errors on."""
    if not form.is_valid():
        faults = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        raise RefusedError(" ".join(faults))
    return form.cleaned_data


def redirect_back(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the button was on."""
    back = request.POST.get("next", "")
    ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if ours else otherwise)
