"""The word game's public pages."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import etag, require_safe

from puzzles.words.pack import resource_pack


@require_safe
@etag(lambda _: resource_pack().sha1)
def pack(request: HttpRequest) -> HttpResponse:
    return HttpResponse(resource_pack().content, content_type="application/zip")
