"""Hosted play for one socket. All of it runs on the writer's thread, inside its transaction."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

from django.db import Error as DatabaseError
from django.utils import timezone

from puzzles.content.queries import releases
from puzzles.play.actions import capture
from puzzles.play.models import Fact
from puzzles.play.protocol import framing
from puzzles.play.protocol.framing import CaptureClick, Event, Hello, Received
from puzzles.play.runtime import clock
from puzzles.play.storage import outbox, states
from puzzles.play.storage.outbox import Outbox
from puzzles.play.storage.shared_store import DatabaseLedger
from puzzles.play.storage.states import Stored
from puzzles.rules.engine import dispatch
from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.server_state import Realm
from puzzles.rules.entries.facts import SessionFact, Written
from puzzles.rules.events import BadEventError, Captured, Join, Move, Undelivered
from puzzles.rules.notices import FactChanged, PlayerChanged
from puzzles.servers import notice_batches
from puzzles.servers.models import GameServer, Stream
from stats.ingest.sources import note_unlinked

logger = logging.getLogger(__name__)
T = TypeVar("T")
R = TypeVar("R")

#: How long after its hello a server that did not say what it holds may take to resend it.
RESEND_TIME = 1000
#: How long one that did say may pause. After a restore, it no longer has what the hub lacks.
RESEND_PAUSE = 10_000


@dataclass
class Commit:
    """What the hosts in one transaction read together, and write together."""

    date: int
    release: releases.Edition
    news: Sequence[notice_batches.News] = ()
    ledger: DatabaseLedger = field(default_factory=DatabaseLedger)
    outbox: Outbox = field(default_factory=Outbox)
    changes: states.Changes = field(default_factory=states.Changes)

    def write(self) -> None:
        # The ledger goes last, so that PostgreSQL writes these while statistics are worked out.
        self.changes.write()
        self.outbox.write()
        self.ledger.flush()


def load_realm(server: GameServer, stream: Stream, commit: Commit) -> tuple[Realm, Stored]:
    """A server's play as it was last committed, under the release that it was playing."""
    realm = Realm(
        releases.rulebook_of(releases.edition(stream.release), server.name),
        commit.ledger,
        Random(),  # noqa: S311 - it shuffles puzzles
        features=frozenset(stream.features),
        zone=timezone.get_default_timezone(),
    )
    realm.now = stream.clock
    lend_ledger(realm, server, stream, commit)
    return realm, states.load(realm, server.pk)


def lend_ledger(realm: Realm, server: GameServer, stream: Stream, commit: Commit) -> None:
    ledger = realm.ledger = commit.ledger
    ledger.server_id, ledger.server, ledger.release = server.pk, server.name, stream.release
    realm.date = commit.date


class Host:
    def __init__(self, server: GameServer, hello: Hello, commit: Commit) -> None:
        """Take a server's stream over from whichever socket had it."""
        self.server = server
        self.stream = stream = Stream.objects.get_or_create(server=server)[0]
        if stream.is_linked:
            note_unlinked(server.name)
        stream.epoch += 1
        stream.features = hello.features
        stream.last_effect = max(stream.last_effect, hello.applied)
        stream.applied, stream.connected, stream.lapsed = 0, True, False
        stream.save()
        head = notice_batches.nudge()
        self.realm, self._stored = load_realm(server, stream, commit)
        if hello.stream != stream.name:
            self._begin_stream(hello.stream, commit)
        if not self.realm.players and not self.realm.delays:
            stream.cursor = head

        self._held = hello.sent
        self._resend_until = commit.date + RESEND_TIME
        self._heard_date = commit.date
        self._may_jump = True
        self._frames = [framing.welcome(stream.ack)]
        if resent := outbox.unapplied(stream, hello.applied):
            self._frames += framing.effects(resent, stream.ack, stream.ack)
        self._send_away_notice()

    def has_news(self, head: int) -> bool:
        return head > self.stream.cursor and not self._awaits_batches()

    def has_timer_due(self, date: int) -> bool:
        timers = self.realm.timers
        due = bool(timers) and timers[0].due_at <= clock.read(self.stream, date)
        return due and not self._resending(date)

    def in_order(self, batches: Sequence[Received]) -> int:
        """How many of these leave no gap. Only a socket's first new batch may jump ahead."""
        ack = self.stream.ack
        for index, received in enumerate(batches):
            seq = received.batch.seq
            if seq > ack + 1 and not self._may_jump:
                return index
            if seq > ack:
                ack, self._may_jump = seq, False
        return len(batches)

    def take_turn(self, batches: Sequence[Received], commit: Commit) -> list[str]:
        """Apply what has arrived and what is due. Returns the frames to send after the commit."""
        stream, realm = self.stream, self.realm
        lend_ledger(realm, self.server, stream, commit)
        if batches:
            self._heard_date = commit.date
        elif self._held is not None and commit.date - self._heard_date > RESEND_PAUSE:
            self._held = 0
        for received in batches:
            self._apply_batch(received, commit)
        if not batches and not self._resending(commit.date):
            self._advance(clock.read(stream, commit.date))
        self._hear_news(commit)
        if realm.effects:
            self._send_effects(stream.ack, commit)
        commit.changes.take_from(realm, self._stored)
        stream.players, stream.seen_at = len(realm.players), timezone.now()
        while realm.warnings:
            logger.warning("%s: %s", self.server.name, realm.warnings.pop())
        frames, self._frames = self._frames, []
        return frames

    def _awaits_batches(self) -> bool:
        return self._held is not None and self.stream.ack < self._held

    def _resending(self, date: int) -> bool:
        """Whether batches from before this socket may still come. Deadlines wait for those."""
        return date < self._resend_until if self._held is None else self._awaits_batches()

    def _begin_stream(self, name: str, commit: Commit) -> None:
        stream, realm = self.stream, self.realm
        dispatch.vacate(realm)
        realm.effects = [effect for effect in realm.effects if "player" not in effect]
        stream.name, stream.ack, stream.clock_at = name, 0, None
        session_facts = [fact.id for fact in realm.rulebook.all(SessionFact)]
        written = Fact.objects.filter(entry__in=session_facts, origin=self.server.name)
        for fact, group in written.exclude(value=0).values_list("entry", "group"):
            commit.ledger.set_fact(fact, group, Written(0, commit.date))
            commit.ledger.announce(FactChanged(fact, group))

    def _apply_batch(self, received: Received, commit: Commit) -> None:
        stream, realm, batch = self.stream, self.realm, received.batch
        if batch.seq <= stream.ack:
            self._frames += framing.effects([], stream.ack, stream.ack)
            return
        buffered = self._resending(received.date)
        self._advance(clock.step(stream, int(batch.at), received.date, buffered=buffered))
        self._hear_news(commit)
        for index, event in enumerate(received.events):
            try:
                if type(event) is Move:
                    dispatch.move(realm, event)
                else:
                    self._apply_event(event, received, commit)
            except BadEventError as bad:
                self._frames.append(framing.bad_event(batch.seq, index, str(bad)))
            except DatabaseError:
                raise
            except Exception:
                # Failing the batch would only have the server resend it for ever.
                logger.exception("%s: an event could not be applied: %r", self.server.name, event)
                message = "The hub failed on this event; its log says why."
                self._frames.append(framing.bad_event(batch.seq, index, message, "internal"))
        earlier, stream.ack = stream.ack, batch.seq
        commit.outbox.confirm(stream, batch.applied)
        self._send_effects(earlier, commit)

    def _apply_event(
        self, event: Event | BadEventError, received: Received, commit: Commit
    ) -> None:
        if isinstance(event, BadEventError):
            raise event
        if isinstance(event, Undelivered):
            if effect := outbox.withdraw(self.stream, event.id):
                joins = [each.player for each in received.events if isinstance(each, Join)]
                rejoined = effect.get("player") in joins
                dispatch.return_undelivered(self.realm, effect, rejoined=rejoined)
            return
        if isinstance(event, Captured):
            capture.answer(event.request, event.player, event.block)
            return
        if isinstance(event, Join):
            commit.ledger.names[event.player] = event.name
        dispatch.apply(self.realm, event)

    def _advance(self, now: int) -> None:
        self._survive(dispatch.advance, now)
        self.realm.now = now

    def _survive(self, step: Callable[[Realm, T], R], cause: T) -> R | None:
        """Log a fault in the rules. Failing the commit would bring it back at every resume."""
        try:
            return step(self.realm, cause)
        except DatabaseError:
            raise
        except Exception:
            logger.exception("%s: the rules failed on %r", self.server.name, cause)
            return None

    def _hear_news(self, commit: Commit) -> None:
        """Take up the live release and others' notices; buffered batches predate both."""
        stream, realm = self.stream, self.realm
        if self._awaits_batches() and realm.players:
            return
        if stream.release != commit.release.number:
            stream.release = commit.ledger.release = commit.release.number
            dispatch.switch(realm, releases.rulebook_of(commit.release, self.server.name))
            self._send_away_notice()
        if not commit.news or commit.news[-1].id <= stream.cursor:
            return
        heard, own, stream.cursor = stream.cursor, self.server.pk, commit.news[-1].id
        fresh = [
            notice
            for news in commit.news
            if news.id > heard and news.origin != own
            for notice in news.notices
        ]
        for notice in self._survive(dispatch.concerning, fresh) or ():
            if isinstance(notice, PlayerChanged):
                # They may have been erased, and their row with them.
                self._stored.lifespans.pop(notice.player, None)
            if isinstance(notice, notice_batches.CaptureAsked):
                self._ask_for_click(notice)
            else:
                self._survive(dispatch.hear, notice)

    def _ask_for_click(self, asked: notice_batches.CaptureAsked) -> None:
        player = self.realm.players.get(asked.player)
        if player and "capture" in self.realm.features:
            Voice(self.realm, player).reply("play.capture_prompt")
            ask: CaptureClick = {
                "type": "capture",
                "player": asked.player,
                "request": asked.request,
            }
            self._frames += framing.effects([ask], self.stream.ack, self.stream.ack)

    def _send_away_notice(self) -> None:
        text = self.realm.rulebook.snippets["play.hub_away"]
        self._frames += framing.away_notice(text, self.realm.features, self.stream.ack)

    def _send_effects(self, earlier_ack: int, commit: Commit) -> None:
        effects, self.realm.effects = self.realm.effects, []
        numbered = commit.outbox.number(self.stream, effects)
        self._frames += framing.effects(numbered, self.stream.ack, earlier_ack)
