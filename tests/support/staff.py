"""Staff accounts, signed in without going through the form."""

import re
from html import unescape

from django.conf import settings
from django.test import Client
from django.utils.html import strip_tags

from panel.accounts.models import User
from stats.models import AuditRecord


def signed_in(role="owner", name=None):
    """A test client with a session for a new account."""
    client = Client()
    client.user = User.objects.create(username=name or role, role=role)
    client.force_login(client.user, settings.AUTHENTICATION_BACKENDS[-1])
    return client


def session_key(client):
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def sign_in(page, hub, role="owner", name=None):
    """Give a browser page the session of a new account."""
    client = signed_in(role, name)
    cookie = {"name": settings.SESSION_COOKIE_NAME, "value": session_key(client), "url": hub.url}
    page.context.add_cookies([cookie])
    return client.user


def cookie_of(client):
    return {"Cookie": f"{settings.SESSION_COOKIE_NAME}={session_key(client)}"}


def staff_socket(hub, path, client):
    return hub.socket(path, origin=hub.url, additional_headers=cookie_of(client))


def secret_in(response):
    """The token or link that a page shows once."""
    return re.search(r'id="secret">(.*?)<', response.text)[1]


def words(response):
    """A page's text, as one line."""
    return " ".join(unescape(strip_tags(response.text)).split())


def audited():
    return list(AuditRecord.objects.order_by("pk").values_list("actor", "action", "subject"))
