"""The pages that show a new token or link. Reloading one must not make another."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

View = Callable[..., HttpResponse]

_SENT, _REMEMBERED = "secret_forms", 20
_AGAIN = (
    "That form was sent before, so nothing was changed. What you copied then still works, "
    "and cannot be shown again. If you did not copy it, make a new one."
)


def makes_secret(*, back_to: str) -> Callable[[View], View]:
    """For a view that ends in ``show_secret``. A form that is sent again leads ``back_to``."""

    def guard(view: View) -> View:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            if _digest(request) in request.session.get(_SENT, ()):
                messages.warning(request, _AGAIN)
                return redirect(back_to)
            return view(request, *args, **kwargs)

        return guarded

    return guard


def show_secret(request: HttpRequest, kind: str, secret: str, **context: object) -> HttpResponse:
    if "csrfmiddlewaretoken" in request.POST:
        request.session[_SENT] = [*request.session.get(_SENT, ()), _digest(request)][-_REMEMBERED:]
    return render(request, f"console/secrets/{kind}.html", {"secret": secret, **context})


def _digest(request: HttpRequest) -> str:
    """Django masks its CSRF token anew for each page, so only a repeat has the same fields."""
    return sha256(f"{request.path}?{request.POST.urlencode()}".encode()).hexdigest()
