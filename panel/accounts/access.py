"""What each role may do, and how a view or a socket declares what it needs.

A route with no rule of its own is public, unless it is part of the API.
"""

from collections.abc import Callable
from enum import StrEnum, auto
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from panel.accounts.limits import Limits
from panel.accounts.models import Role, User
from stats.ingest.projector import drain_for_reading

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Power(StrEnum):
    #: See the draft, the releases and the console.
    VIEW = auto()
    #: Change any part of the draft. An editor with limits lacks this.
    EDIT = auto()
    #: Change what runs on the game servers.
    PUBLISH = auto()
    #: Change players' facts, runs and standings.
    MODERATE = auto()
    #: Accounts, game servers' tokens and the site's settings.
    ADMINISTER = auto()


POWERS: dict[str, frozenset[Power]] = {
    Role.OWNER: frozenset(Power),
    Role.PUBLISHER: frozenset({Power.VIEW, Power.EDIT, Power.PUBLISH}),
    Role.EDITOR: frozenset({Power.VIEW, Power.EDIT}),
    Role.MODERATOR: frozenset({Power.VIEW, Power.MODERATE}),
    Role.VIEWER: frozenset({Power.VIEW}),
}


def powers_of(user: object) -> frozenset[Power]:
    if not (isinstance(user, User) and user.is_active):
        return frozenset()
    return POWERS[user.role] - {Power.EDIT} if user.limits else POWERS[user.role]


def limits_of(user: object) -> Limits | None:
    return user.limits if isinstance(user, User) and user.is_active else None


def _refusal(user: object, power: Power | None) -> str:
    if power is Power.EDIT and (limits := limits_of(user)):
        return limits.refusal("This changes more than that.")
    return f"Your role may not {power or 'do this'}."


def powers_in_templates(request: HttpRequest) -> dict[str, Any]:
    """Gives templates ``{% if "moderate" in powers %}``. Lazy, so public pages read no session."""
    return {"powers": SimpleLazyObject(lambda: powers_of(request.user))}


def acting_user(request: HttpRequest | Request) -> User:
    """The user of a request that has passed its access rule."""
    return cast("User", request.user)


def needs(power: Power) -> Callable[[View], View]:
    """The access rule of a Django view. The view then sees all the play that is acknowledged."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return _to_sign_in(request)
            if power not in powers_of(request.user):
                raise PermissionDenied(_refusal(request.user, power))
            drain_for_reading()
            return view(request, *args, **kwargs)

        guarded.access = power  # type: ignore[attr-defined]
        return cast("View", guarded)

    return guard


def _to_sign_in(request: HttpRequest) -> HttpResponseBase:
    """A button's address is no page to come back to, so that leads to the page that had it."""
    if request.method in SAFE_METHODS:
        return redirect_to_login(request.get_full_path())
    messages.warning(request, "You were signed out, so that was not done. Sign in and try again.")
    # The sign-in page refuses to lead to another site.
    return redirect_to_login(request.headers.get("Referer") or reverse("console:overview"))


class HasPower(BasePermission):
    """The API's default. Reading needs VIEW; writing, the view's ``access``, or else is refused.

    An editor with limits may write only where a view says that it ``checks_limits``.
    """

    def has_permission(self, request: Request, view: Any) -> bool:
        needed = Power.VIEW if request.method in SAFE_METHODS else getattr(view, "access", None)
        self.message = _refusal(request.user, needed)
        is_admitted = getattr(view, "checks_limits", False) and limits_of(request.user) is not None
        return is_admitted or needed in powers_of(request.user)
