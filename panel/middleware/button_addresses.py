"""A page in place of Django's empty answer to someone who opens a button's address."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin


class ExplainButtonAddress(MiddlewareMixin):
    """A form with a mistake is shown at that address, so people bookmark it and come back to it."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_refused = response.status_code == HTTPStatus.METHOD_NOT_ALLOWED
        if is_refused and request.method == "GET" and not response.content:
            response.content = render_to_string("405.html")
        return response
