import json
from functools import cache
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from panel.accounts.access import Power, needs
from panel.environment import ASSETS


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
@never_cache
@needs(Power.VIEW)
@ensure_csrf_cookie
def editor(request: HttpRequest, route: str = "") -> HttpResponse:
    """The editor's one page; its script reads the rest of the address."""
    try:
        bundle = _editor_bundle()
    except FileNotFoundError:
        advice = "The editor is not built. Run scripts/setup, then start the hub again.\n"
        return HttpResponse(advice, "text/plain", status=503)
    return render(request, "editor.html", bundle)


@cache
def _editor_bundle() -> dict[str, Any]:
    manifest = json.loads((ASSETS / "static" / "editor" / "manifest.json").read_text())
    main = manifest["src/main.tsx"]
    return {"script": f"editor/{main['file']}", "styles": [f"editor/{css}" for css in main["css"]]}
