"""A stand-in for Discord's webhooks, on loopback."""

import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from django.utils import timezone

from panel.console.discord.webhooks import Topics, add_webhook
from panel.console.models import Webhook

SECRET = "s3cret-Part_of-it"


class _Request(BaseHTTPRequestHandler):
    """It gives the test's ``answers`` first. One that is None hangs up."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append({"path": self.path, "agent": self.headers["User-Agent"], **body})
        if answer := self.server.answers.pop(0) if self.server.answers else self._store(body):
            status, headers, text = answer
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(text.encode())

    def do_PATCH(self):
        self.do_POST()

    def _store(self, body):
        number, messages = str(len(self.server.posts)), self.server.messages
        if any(len(embed["description"]) > 4096 for embed in body["embeds"]):
            return 400, {}, '{"message": "Invalid Form Body", "code": 50035}'
        if self.command == "PATCH":
            number = re.search(r"/messages/(\d+)", self.path)[1]
            if number not in messages:
                return 404, {}, '{"message": "Unknown Message", "code": 10008}'
        messages[number] = body
        return 200, {}, json.dumps({"id": number})

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    """``posts`` has every request, and ``messages`` what the channel now shows, by id."""
    with HTTPServer(("127.0.0.1", 0), _Request) as mock:
        mock.posts, mock.answers, mock.messages = [], [], {}
        mock.origin = f"http://127.0.0.1:{mock.server_port}"
        mock.url = f"{mock.origin}/api/webhooks/1/{SECRET}"
        Thread(target=mock.serve_forever, args=[0.01]).start()
        try:
            yield mock
        finally:
            mock.shutdown()


def subscribe(url, **topics):
    add_webhook("#records", url, Topics(**topics), actor="test")
    Webhook.objects.update(wants_test=False)


def said(discord):
    return [f"{e['title']}: {e['description']}" for post in discord.posts for e in post["embeds"]]


def time_passes():
    Webhook.objects.update(due_at=timezone.now())
