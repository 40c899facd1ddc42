from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from panel.accounts.access import Power, needs


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database cannot be reached.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@require_safe
@needs(Power.VIEW)
@ensure_csrf_cookie
def editor(request: HttpRequest, route: str = "") -> HttpResponse:
    """The editor's one page; its script reads the rest of the address."""
    return render(request, "editor.html")
