"""Posting what is due. Safe to run twice at once; after a crash, a message may be repeated."""

import math
import re
import threading
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Any

import httpx
from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from panel import VERSION
from panel.console.discord import competitions, outages, wording
from panel.console.models import Webhook
from puzzles.link import status as server_status
from stats.core.transactions import writing
from stats.models import Run, Solve
from stats.rankings import feed, records

#: In seconds, as are the next three.
FIRST_RETRY = 5
LONGEST_WAIT = 3600
_TIMEOUT = 10
#: How long a worker has a webhook to itself.
_CLAIM = 60
#: What could not be delivered for this long is no longer news.
STALE = timedelta(days=1)
_DISOWNED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
#: Discord's code for a message that is gone, which it answers with a 404 as it does a webhook.
_UNKNOWN_MESSAGE = 10008
_delivering = threading.Lock()


def deliver() -> None:
    """Send each webhook one message at most."""
    # While Discord hangs, one of the worker's threads waits for it. Lifespans need the others.
    if _delivering.acquire(blocking=False):
        try:
            due = list(Webhook.objects.filter(due_at__lte=timezone.now()))
            servers = server_status.servers() if any(each.outages for each in due) else []
            for webhook in due:
                if not ((webhook.outages and _alert(webhook, servers)) or _announce(webhook)):
                    _catch_up(webhook, feed.head())
        finally:
            _delivering.release()


def _alert(webhook: Webhook, servers: list[server_status.Server]) -> bool:
    news = outages.news_for(webhook.known_down, servers)
    if (news.began or news.ended) and _claim(webhook):
        _send(webhook, wording.outage_message(news), {"known_down": news.known})
    return bool(news.began or news.ended)


def _announce(webhook: Webhook) -> bool:
    if webhook.wants_test or not webhook.competitions:
        return False
    due = competitions.next_for(webhook, stale_before=timezone.now() - STALE)
    if due and _claim(webhook) and (answer := _request(webhook, due.message, due.replaces)):
        # The post is noted first, while no other worker can have the webhook.
        if due.replaces and _field_of(answer, "code") == _UNKNOWN_MESSAGE:
            competitions.note_deleted(due)
            _note(webhook, _pause(answer))
            return True
        if answer.is_success:
            found = re.fullmatch(r"[0-9]{1,32}", str(_field_of(answer, "id")))
            competitions.note_sent(due, found[0] if found else "")
        elif _is_refused(answer):
            competitions.note_sent(due, None)
        _note_answer(webhook, answer, {})
    return due is not None


def _catch_up(webhook: Webhook, head: int) -> None:
    solves = _news(webhook, head)
    cursor = solves[-1].pk if len(solves) == wording.MOST_SOLVES else head
    if solves or webhook.wants_test:
        if _claim(webhook):
            told = {"cursor": cursor} | ({"wants_test": False} if webhook.wants_test else {})
            _send(webhook, wording.message(solves, test=webhook.wants_test), told)
    elif head > webhook.cursor:
        with writing():
            Webhook.objects.filter(pk=webhook.pk, cursor=webhook.cursor).update(cursor=head)


def _claim(webhook: Webhook) -> bool:
    untouched = Webhook.objects.filter(pk=webhook.pk, due_at=webhook.due_at)
    with writing():
        return bool(untouched.update(due_at=timezone.now() + timedelta(seconds=_CLAIM)))


def _news(webhook: Webhook, head: int) -> list[Solve]:
    if not (webhook.records or webhook.first_solves):
        return []
    wanted = Q(is_record=True) if webhook.records else Q()
    wanted |= Q(is_first=True) if webhook.first_solves else Q()
    suspect = Exists(Run.objects.filter(pk=OuterRef("run"), flagged=True))
    too_fast = records.too_fast().filter(
        player=OuterRef("player"),
        leaderboard=OuterRef("leaderboard"),
        best_time_ms=OuterRef("time_ms"),
    )
    fresh = feed.after(webhook.cursor).filter(pk__lte=head, at__gt=timezone.now() - STALE)
    if webhook.entries:
        fresh = fresh.filter(leaderboard__in=webhook.entries)
    return list(fresh.filter(wanted, ~suspect, ~Exists(too_fast))[: wording.MOST_SOLVES])


def _send(webhook: Webhook, message: dict[str, Any], told: dict[str, Any]) -> None:
    if answer := _request(webhook, message):
        _note_answer(webhook, answer, told)


def _request(
    webhook: Webhook, message: dict[str, Any], replaces: str | None = None
) -> httpx.Response | None:
    url = httpx.URL(webhook.url)
    if replaces:
        method, url = "PATCH", url.copy_with(path=f"{url.path}/messages/{replaces}")
    else:
        # Without ``wait``, Discord reports success before it has saved the message.
        method, url = "POST", url.copy_set_param("wait", "true")
    try:
        return httpx.request(method, url, json=message, headers=_headers(), timeout=_TIMEOUT)
    except httpx.HTTPError as cause:
        # Its text could hold the address.
        _retry(webhook, f"Discord cannot be reached ({type(cause).__name__}).")
        return None


def _is_refused(answer: httpx.Response) -> bool:
    """Whether the fault is in the message, so that sending it again cannot help."""
    passing = HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS
    return answer.is_client_error and answer.status_code not in (*passing, *_DISOWNED)


def _field_of(answer: httpx.Response, name: str) -> Any:
    with suppress(ValueError, KeyError, TypeError):
        return answer.json()[name]
    return None


def _note_answer(webhook: Webhook, answer: httpx.Response, told: dict[str, Any]) -> None:
    status = answer.status_code
    done = told | {"failures": 0}
    if answer.is_success:
        _note(webhook, _pause(answer), **done, problem="", sent_at=timezone.now())
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        _slow_down(webhook, answer)
    elif status in _DISOWNED:
        problem = f"Discord no longer accepts this webhook ({status})."
        _note(webhook, None, failures=webhook.failures + 1, problem=problem)
    elif _is_refused(answer):
        problem = f"Discord refused a message ({status}), which was skipped."
        _note(webhook, _pause(answer), **done, problem=problem)
    else:
        _retry(webhook, f"Discord answered with an error ({status}).")


def _headers() -> dict[str, str]:
    """Discord may block a sender that does not name itself in this form."""
    return {"User-Agent": f"DiscordBot ({settings.PUBLIC_URL or 'http://localhost'}, {VERSION})"}


def _retry(webhook: Webhook, problem: str) -> None:
    wait = min(FIRST_RETRY * 2**webhook.failures, LONGEST_WAIT)
    _note(webhook, wait, failures=webhook.failures + 1, problem=problem)


def _slow_down(webhook: Webhook, answer: httpx.Response) -> None:
    asked = answer.headers.get("Retry-After"), _field_of(answer, "retry_after")
    wait = max(map(_seconds, asked)) or FIRST_RETRY
    _note(webhook, wait)
    if answer.headers.get("X-RateLimit-Global"):
        until = timezone.now() + timedelta(seconds=wait)
        with writing():
            Webhook.objects.filter(due_at__lt=until).update(due_at=until)


def _pause(answer: httpx.Response) -> float:
    """How long until Discord's allowance for this webhook has room again."""
    spent = answer.headers.get("X-RateLimit-Remaining") == "0"
    return _seconds(answer.headers.get("X-RateLimit-Reset-After")) if spent else 0


def _seconds(value: Any) -> float:
    with suppress(ValueError, TypeError):
        if math.isfinite(seconds := float(value)):
            return min(max(seconds, 0), STALE.total_seconds())
    return 0


def _note(webhook: Webhook, wait: float | None, **fields: Any) -> None:
    due_at = None if wait is None else timezone.now() + timedelta(seconds=wait)
    with writing():
        Webhook.objects.filter(pk=webhook.pk).update(due_at=due_at, **fields)
