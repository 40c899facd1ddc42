"""What a webhook has yet to hear of competitions. It is worked out from their rows."""

import json
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from panel.console.discord import competition_wording as wording
from panel.console.models import CompetitionPost, Webhook
from stats.competitions import reading
from stats.competitions.models import Competition
from stats.core.transactions import writing
from stats.web.competitions.showing import Shown

State = Competition.State
#: Between looks at the standings. Discord limits edits, above all of messages over an hour old.
LOOK = timedelta(minutes=1)
#: An unchanged top ten is sent again after this long, which shows whether it has been deleted.
REFRESH = timedelta(minutes=15)
#: The start's message waits this long for a scheduled publish, so that it can name the puzzles.
OPENING = timedelta(seconds=30)
_UNDER_WAY = State.RUNNING, State.CLOSING, State.REVIEW
_TOP = 10


class Due(NamedTuple):
    post: CompetitionPost
    message: dict[str, Any]
    #: The post's fields once Discord has it.
    told: dict[str, Any]
    is_top_ten: bool = False

    @property
    def replaces(self) -> str | None:
        return self.post.message_id if self.is_top_ten else None


def next_for(webhook: Webhook, *, stale_before: datetime) -> Due | None:
    posts = {post.competition_id: post for post in webhook.posts.all()}
    unfinished = [pk for pk, post in posts.items() if not post.told_result]
    found = Competition.objects.filter(
        Q(state__in=_UNDER_WAY)
        | Q(state=State.FINAL, frozen_at__gt=max(stale_before, webhook.added_at))
        | Q(pk__in=unfinished)
    )
    for competition in found.order_by("ends_at", "pk"):
        if webhook.covers(entry.id for entry in competition.entries):
            post = posts.get(competition.pk) or CompetitionPost(webhook=webhook)
            post.competition = competition
            if due := _due(post):
                return due
    return None


def note_sent(due: Due, message_id: str | None) -> None:
    """The id is blank if the answer had none, and None if the message was refused."""
    is_new = due.is_top_ten and not due.replaces
    _store(due.post, **due.told, **{"message_id": message_id} if is_new else {})


def note_deleted(due: Due) -> None:
    _store(due.post, message_id=None, digest="", looked_at=None)


def _due(post: CompetitionPost) -> Due | None:
    competition = post.competition
    if competition.state == State.RUNNING and not post.told_start:
        if timezone.now() < competition.starts_at + OPENING and Shown(competition).secrets:
            return None
        return Due(post, wording.start(competition), {"told_start": True})
    lacks_result = competition.state not in _UNDER_WAY and not post.told_result
    if due := _top_ten(post, at_once=lacks_result):
        return due
    if lacks_result:
        rows = reading.page(competition, count=_TOP).rows
        return Due(post, wording.result(competition, rows), {"told_result": True})
    return None


def _top_ten(post: CompetitionPost, *, at_once: bool) -> Due | None:
    competition, now = post.competition, timezone.now()
    is_under_way = competition.state in _UNDER_WAY
    if post.message_id == "" or not (post.message_id or is_under_way):
        return None
    if post.looked_at and now < post.looked_at + LOOK and not at_once:
        return None
    message = wording.top_ten(competition, reading.page(competition, count=_TOP))
    digest = sha256(json.dumps(message).encode()).hexdigest()
    if digest != post.digest or (is_under_way and post.sent_at and now > post.sent_at + REFRESH):
        told = {"digest": digest, "looked_at": now, "sent_at": now}
        return Due(post, message, told, is_top_ten=True)
    _store(post, looked_at=now)
    return None


def _store(post: CompetitionPost, **fields: Any) -> None:
    with writing():
        # Staff may have removed either while Discord was answering.
        if (
            Webhook.objects.filter(pk=post.webhook_id).exists()
            and Competition.objects.filter(pk=post.competition_id).exists()
        ):
            CompetitionPost.objects.update_or_create(
                webhook_id=post.webhook_id, competition_id=post.competition_id, defaults=fields
            )
