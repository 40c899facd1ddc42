"""What a request is told when it fails, and whether a full disk or the database is why."""

import errno
import sys
from http import HTTPStatus

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

RETRY_AFTER = 30
#: SQLite's name and PostgreSQL's code for it.
_FULL = {"SQLITE_FULL", "53100"}


def outage_behind(fault: BaseException | None) -> str | None:
    """The words for a fault that comes from the hub's surroundings, and so may pass."""
    if _is_disk_full(fault):
        return "The hub's disk is full, so it cannot do this until some space is freed."
    if isinstance(fault, OperationalError | InterfaceError):
        return "The hub cannot use its database at the moment."
    return None


def _is_disk_full(fault: BaseException | None) -> bool:
    if isinstance(fault, OSError):
        return fault.errno in (errno.ENOSPC, errno.EDQUOT)
    drivers = fault and fault.__cause__
    return any(getattr(drivers, code, None) in _FULL for code in ("sqlite_errorname", "sqlstate"))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the fault, which it then logs."""
    cause = outage_behind(sys.exception())
    if cause is None:
        return defaults.server_error(request)
    status, headers = HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": RETRY_AFTER}
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status, headers=headers)
    page = render_to_string("503.html", {"cause": cause})
    return HttpResponse(page, status=status, headers=headers)
