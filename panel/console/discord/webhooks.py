"""Staff's changes to webhooks."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.conf import settings
from django.utils import timezone

from panel.console.models import Webhook
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.rankings import feed

_ADDRESS = re.compile(
    r"(?P<origin>https?://[^/]+)/api(/v\d+)?/webhooks/\d+/[\w-]+(\?thread_id=\d+)?", re.ASCII
)
_DISCORD = re.compile(r"https://((ptb|canary)\.)?discord(app)?\.com")


@dataclass(frozen=True)
class Topics:
    """The fields of a ``Webhook`` that say what it is told of."""

    records: bool = True
    first_solves: bool = True
    competitions: bool = True
    outages: bool = True
    entries: Sequence[str] = ()

    def check(self) -> None:
        if not (self.records or self.first_solves or self.competitions or self.outages):
            raise RefusedError("Choose at least one thing to announce or to alert.")


def is_webhook_address(url: str) -> bool:
    """Any other address would have the hub post wherever an account tells it to."""
    found = _ADDRESS.fullmatch(url)
    origin = found["origin"] if found else None
    return bool(origin and (_DISCORD.fullmatch(origin) or origin in settings.WEBHOOK_ORIGINS))


def add_webhook(name: str, url: str, topics: Topics, *, actor: Actor) -> None:
    """It is sent a test message, and then only what happens from now on."""
    if not is_webhook_address(url):
        raise RefusedError(
            "That is not a webhook URL, which begins with https://discord.com/api/webhooks/."
        )
    topics.check()
    with writing():
        if twin := Webhook.objects.filter(url=url).first():
            raise RefusedError(f"That webhook is here already, as {twin}.")
        Webhook.objects.create(name=name, url=url, cursor=feed.head(), **asdict(topics))
        audit(actor, "add_webhook", name, after=asdict(topics))


def request_test(webhook: Webhook, *, actor: Actor) -> None:
    """This also gives a webhook that is failing or stopped another try."""
    retry = {"due_at": timezone.now(), "failures": 0} if webhook.failures else {}
    with writing():
        Webhook.objects.filter(pk=webhook.pk).update(wants_test=True, **retry)
        audit(actor, "test_webhook", webhook.name)


def choose_topics(webhook: Webhook, topics: Topics, *, actor: Actor) -> None:
    topics.check()
    forgotten: dict[str, list[int]] = {} if topics.outages else {"known_down": []}
    with writing():
        Webhook.objects.filter(pk=webhook.pk).update(**asdict(topics), **forgotten)
        audit(actor, "edit_webhook", webhook.name, after=asdict(topics))


def remove_webhook(webhook: Webhook, *, actor: Actor) -> None:
    with writing():
        if Webhook.objects.filter(pk=webhook.pk).delete()[0]:
            audit(actor, "remove_webhook", webhook.name)
