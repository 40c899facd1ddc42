"""Hosted play for one socket. All of it runs on the writer's thread, inside its transaction."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar, cast

from django.db import Error as DatabaseError
from django.utils import timezone

from puzzles.content.queries import releases
from puzzles.play.actions import capture
from puzzles.play.models import Fact
from puzzles.play.protocol import framing
from puzzles.play.protocol.framing import CaptureClick, Event, Hello, Received
from puzzles.play.runtime import clock
from puzzles.play.runtime.commits import Commit, attach_store, is_playable, load_server_state
from puzzles.play.runtime.faults import Faults, RulesFaultError
from puzzles.play.runtime.roll_call import RollCall
from puzzles.play.storage import outbox, states
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.effects import DURABLE
from puzzles.rules.engine import dispatch, outages, presence
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.entries.facts import SessionFact, Written
from puzzles.rules.events import BadEventError, Captured, Join, Move, Undelivered
from puzzles.rules.notices import FactChanged, Notice, PlayerChanged
from puzzles.servers import notice_batches
from puzzles.servers.encoding import to_json
from puzzles.servers.models import GameServer, Stream
from stats.ingest.sources import note_unlinked

logger = logging.getLogger(__name__)
T = TypeVar("T")

#: How long after its hello a server that did not say what it holds may take to resend it.
RESEND_TIME = 1000
#: How long one that did say may pause. After a restore, it no longer has what the hub lacks.
RESEND_PAUSE = 10_000
#: A turn ends with the step that brings its work to this, each event and effect counting as one.
#: That is about a quarter of a tick, so that no server keeps the others waiting.
MOST_WORK = 3000
_FAILED = "The hub failed on this event, and undid it. Its log says why."


class ServerRunner:
    def __init__(self, server: GameServer, hello: Hello, faults: Faults, commit: Commit) -> None:
        """Take a server's stream over from whichever socket had it."""
        self.server, self._faults = server, faults
        #: Its last turn was rolled back, so what it has in memory is wrong.
        self.is_stale = False
        #: Its last turn was cut short, and these batches are left for the next.
        self.is_behind = False
        self.unfinished: Sequence[Received] = ()
        self.stream = stream = Stream.objects.get_or_create(server=server)[0]
        if stream.is_linked:
            note_unlinked(server.name)
        self._roll_call, had_lapsed = RollCall(stream, hello, commit.date), stream.lapsed
        stream.epoch += 1
        stream.features = hello.features
        stream.last_effect = max(stream.last_effect, hello.applied)
        stream.applied, stream.connected, stream.lapsed = 0, True, False
        stream.save()
        commit.has_hello = True
        if faults.drops_players:
            states.drop_players(server.pk)
        if stream.release in faults.releases:
            stream.release = 0
        try:
            self.server_state, self._stored = load_server_state(server, stream, commit)
            if hello.stream != stream.name:
                self._begin_stream(hello.stream, commit)
            elif had_lapsed:
                outages.resume(self.server_state)
            self._roll_call.on_hello(stream, self.server_state)
            self._frames: list[str] = []
            self._send_away_notice()
            self._try_encoding()
        except Exception as cause:
            if isinstance(cause, DatabaseError) or (faults.drops_players and not stream.release):
                raise
            raise self._give_up_on_stored() from cause
        if not self.server_state.players and not self.server_state.delays:
            stream.cursor = notice_batches.head()

        self._held = hello.sent
        self._resend_until = commit.date + RESEND_TIME
        self._heard_date = commit.date
        self._first_ack, self._first_clock = stream.ack, clock.read(stream, commit.date)
        away, self._frames = self._frames, [framing.welcome(stream.ack)]
        if resent := outbox.unapplied(stream, hello.applied):
            self._frames += framing.effects(resent, stream.ack, stream.ack)
        self._frames += away

    def reload(self, commit: Commit) -> None:
        """Go back to the last commit. The server has been sent all that is drawn as of then."""
        self.stream, before = Stream.objects.get(server=self.server), self.server_state
        self.server_state, self._stored = load_server_state(self.server, self.stream, commit)
        self.server_state.effects = [e for e in self.server_state.effects if e["type"] in DURABLE]
        presence.keep_positions(self.server_state, before.players)
        self._frames, self.is_stale = [], False

    def has_notices(self, head: int) -> bool:
        return head > self.stream.cursor and not (self._awaits_batches() or self.stream.calls_roll)

    def has_timer_due(self, date: int) -> bool:
        timers = self.server_state.timers
        due = bool(timers) and timers[0].due_at <= clock.read(self.stream, date)
        return due and not (self._resending(date) or self._awaits_joins(date))

    def in_order(self, batches: Sequence[Received]) -> int:
        """How many of these leave no gap. Only a socket's first new batch may jump ahead."""
        ack = self.stream.ack
        for index, received in enumerate(batches):
            seq = received.batch.seq
            if seq > ack + 1 and ack != self._first_ack:
                return index
            ack = max(ack, seq)
        return len(batches)

    def take_turn(self, batches: Sequence[Received], commit: Commit) -> list[str]:
        """Apply what has arrived and what is due. Returns the frames to send after the commit."""
        stream, server_state = self.stream, self.server_state
        attach_store(server_state, self.server, stream, commit)
        if batches:
            self._heard_date = commit.date
        elif self._held is not None and commit.date - self._heard_date > RESEND_PAUSE:
            if stream.restored and self._awaits_batches():
                self._roll_call.begin(stream, server_state)
            self._held = 0
        server_state.work, self.unfinished = 0, ()
        for index, received in enumerate(batches):
            if (index and self._is_spent()) or not self._apply_batch(received, commit):
                self.unfinished = batches[index:]
                break
        server_state.date = commit.date
        waits = not batches and self._awaits_joins(commit.date)
        if not (batches or waits or self._resending(commit.date)):
            self._roll_call.on_caught_up(stream, server_state, commit.date)
            now = clock.read(stream, commit.date)
            self._advance(now, clock.jump_after(server_state.now, now))
        if not (self.unfinished or waits):
            self._hear_notices(commit)
        self.is_behind = bool(self.unfinished) or self._is_spent()
        if server_state.effects:
            self._send_effects(stream.ack, commit)
        try:
            commit.changes.take_from(server_state, self._stored)
        except Exception as cause:
            raise self._unencodable() from cause
        stream.players, stream.seen_at = len(server_state.players), timezone.now()
        while server_state.warnings:
            logger.warning("%s: %s", self.server.name, server_state.warnings.pop())
        frames, self._frames = self._frames, []
        return frames

    def _is_spent(self) -> bool:
        return self.server_state.work_done >= MOST_WORK

    def _awaits_batches(self) -> bool:
        return self._held is not None and self.stream.ack < self._held

    def _resending(self, date: int) -> bool:
        """Whether batches from before this socket may still come. Deadlines wait for those."""
        return date < self._resend_until if self._held is None else self._awaits_batches()

    def _awaits_joins(self, date: int) -> bool:
        """Whether a batch may yet show that the server ran through a gap in which timers fell."""
        if date >= self._heard_date + RESEND_TIME or not (timers := self.server_state.timers):
            return False
        return clock.read(self.stream, date) - timers[0].due_at > clock.JUMP

    def _begin_stream(self, name: str, commit: Commit) -> None:
        stream, server_state = self.stream, self.server_state
        dispatch.vacate(server_state)
        server_state.effects = [effect for effect in server_state.effects if "player" not in effect]
        stream.name, stream.ack, stream.events_done, stream.clock_at = name, 0, 0, None
        stream.calls_roll = False
        session_facts = [fact.id for fact in server_state.rulebook.all(SessionFact)]
        written = Fact.objects.filter(entry__in=session_facts, origin=self.server.name)
        for fact, group in written.exclude(value=0).values_list("entry", "group"):
            commit.store.set_fact(fact, group, Written(0, commit.date))
            commit.store.announce(FactChanged(fact, group))

    def _apply_batch(self, received: Received, commit: Commit) -> bool:
        """False if the turn's work ran out first. The stream then says where to go on."""
        stream, batch = self.stream, received.batch
        if batch.seq <= stream.ack:
            self._frames += framing.effects([], stream.ack, stream.ack)
            return True
        earlier = stream.ack
        start = stream.events_done if batch.seq == earlier + 1 else 0
        if not self._prepare_for(received, commit, is_begun=bool(start)):
            return False
        end = self._apply_events(received, start, commit)
        if end < len(received.events):
            stream.ack, stream.events_done = batch.seq - 1, end
            return False
        stream.ack, stream.events_done = batch.seq, 0
        commit.outbox.confirm(stream, batch.applied)
        self._send_effects(earlier, commit)
        return True

    def _prepare_for(self, received: Received, commit: Commit, *, is_begun: bool) -> bool:
        """Bring the play up to a batch's time. False if the turn's work ran out first."""
        stream, server_state = self.stream, self.server_state
        held = self._held
        saved = self._resending(received.date) if held is None else received.batch.seq <= held
        if not is_begun:
            clock.step(stream, int(received.batch.at), received.date, buffered=saved)
        server_state.date = clock.date_of_batch(stream) if saved else commit.date
        awaited_joins = stream.calls_roll
        self._roll_call.on_batch(stream, server_state, received, saved=saved)
        if is_begun:
            return True
        # A stream that began while the hub was away can be checked only against the date.
        is_new = saved and held is not None and not self._first_ack
        known = stream.clock if is_new and received.batch.at <= commit.date else self._first_clock
        jump_at = clock.jump_after(max(known, server_state.now), stream.clock)
        if not self._advance(stream.clock, jump_at):
            return False
        # Until this batch's joins are played, a new release would seat players where they were.
        if not awaited_joins:
            self._hear_notices(commit)
        return True

    def _apply_events(self, received: Received, start: int, commit: Commit) -> int:
        """Play as many as the turn has room for, and one at least. Returns the next one's index."""
        server_state, batch = self.server_state, received.batch
        skipped, checks = self._faults.steps, self._faults.checks_each_step
        events = received.events[start : start + max(1, MOST_WORK - server_state.work)]
        for index, event in enumerate(events, start):
            if skipped and (batch.seq, index) in skipped:
                self._frames.append(framing.bad_event(batch.seq, index, _FAILED, "internal"))
                continue
            try:
                if type(event) is not Move:
                    self._apply_event(event, received, commit)
                elif not dispatch.move(server_state, event):
                    continue
                if checks:
                    self._try_encoding()
            except BadEventError as bad:
                self._frames.append(framing.bad_event(batch.seq, index, str(bad)))
            except DatabaseError:
                raise
            except Exception as cause:
                skipped.add((batch.seq, index))
                raise self._fault(event) from cause
            if server_state.work + len(server_state.effects) >= MOST_WORK:
                return index + 1
        server_state.work += len(events)
        return start + len(events)

    def _apply_event(
        self, event: Event | BadEventError, received: Received, commit: Commit
    ) -> None:
        if isinstance(event, BadEventError):
            raise event
        if isinstance(event, Undelivered):
            if effect := outbox.withdraw(self.stream, event.id):
                joins = [each.player for each in received.events if isinstance(each, Join)]
                rejoined = effect.get("player") in joins
                dispatch.return_undelivered(self.server_state, effect, rejoined=rejoined)
            return
        if isinstance(event, Captured):
            capture.answer(event.request, event.player, event.block)
            return
        if isinstance(event, Join):
            commit.store.record_join(event.player, event.name)
        dispatch.apply(self.server_state, event)

    def _advance(self, now: int, jump_at: int) -> bool:
        """False if the turn's work ran out first."""
        server_state, faults = self.server_state, self._faults
        if faults.timers_wait:
            server_state.now = now
            return True
        server_state.last_timer = None
        try:
            if not faults.checks_each_step:
                return dispatch.advance(server_state, now, faults.timers, MOST_WORK, jump_at)
            # One timer at a time, so that the right one is blamed.
            while not dispatch.advance(server_state, now, faults.timers, 0, jump_at):
                self._try_encoding()
                if self._is_spent():
                    return False
        except DatabaseError:
            raise
        except Exception as cause:
            faults.timers_wait = True
            faults.timers.update(filter(None, [server_state.last_timer]))
            raise self._fault(server_state.last_timer) from cause
        return True

    def _hear_notices(self, commit: Commit) -> None:
        """Take up the live release and others' notices; buffered batches predate both."""
        stream, server_state, faults = self.stream, self.server_state, self._faults
        if stream.calls_roll or (self._awaits_batches() and (server_state.players or stream.ack)):
            return
        if (number := commit.release.number) != stream.release and number not in faults.releases:
            stream.release = commit.store.release = number
            with self._step(number, faults.releases):
                rulebook = releases.rulebook_of(commit.release, self.server.name)
                dispatch.switch(server_state, rulebook, number)
                self._send_away_notice()
        if not commit.notices or commit.notices[-1].id <= stream.cursor:
            return
        heard, own, stream.cursor = stream.cursor, self.server.pk, commit.notices[-1].id
        fresh = [batch for batch in commit.notices if batch.id > heard and batch.origin != own]
        notices = [notice for batch in fresh for notice in batch.notices]
        here = {notice.address for notice in dispatch.concerning(server_state, notices)}
        for batch in fresh if here else ():
            for notice in batch.notices:
                if notice.address in here:
                    self._hear(notice)
            if self._is_spent():
                stream.cursor = batch.id
                return

    def _hear(self, notice: Notice | notice_batches.CaptureAsked) -> None:
        if isinstance(notice, PlayerChanged):
            # They may have been erased, and their row with them.
            self._stored.lifespans.pop(notice.player, None)
        if notice not in self._faults.steps:
            with self._step(notice, self._faults.steps):
                if isinstance(notice, notice_batches.CaptureAsked):
                    self._ask_for_click(notice)
                else:
                    dispatch.hear(self.server_state, notice)

    @contextmanager
    def _step(self, step: T, skipped: set[T]) -> Iterator[None]:
        try:
            yield
            if self._faults.checks_each_step:
                self._try_encoding()
        except DatabaseError:
            raise
        except Exception as cause:
            skipped.add(step)
            raise self._fault(step) from cause

    def _fault(self, step: object) -> RulesFaultError:
        logger.error(
            "%s: the rules failed on %r, which is undone.",
            self.server.name,
            step,
            exc_info=True,  # noqa: LOG014 - only handlers call this
        )
        return RulesFaultError(self.server.pk)

    def _give_up_on_stored(self) -> RulesFaultError:
        """The next try at its hello does without its release, if that fails, or its players."""
        faults, number = self._faults, self.stream.release
        if faults.drops_players or not is_playable(number, self.server):
            faults.releases.add(number)
            return self._fault(f"release {number}")
        faults.drops_players = True
        return self._fault("its stored players")

    def _try_encoding(self) -> None:
        state = self.server_state
        to_json([
            state.effects,
            [state.players.get(key) for key in state.changed_players],
            [state.delays.get(key) for key in state.changed_delays],
            [state.areas.get(key) for key in state.changed_areas],
            cast("DatabaseStore", state.store).unwritten(),
        ])  # fmt: skip

    def _unencodable(self) -> Exception:
        if self._faults.checks_each_step:
            return ValueError(f"{self.server.name} has something that cannot be encoded.")
        self._faults.checks_each_step = True
        return RulesFaultError(self.server.pk)

    def _ask_for_click(self, asked: notice_batches.CaptureAsked) -> None:
        player = self.server_state.players.get(asked.player)
        if player and "capture" in self.server_state.features:
            PlayerMessenger(self.server_state, player).reply("play.capture_prompt")
            ask: CaptureClick = {
                "type": "capture",
                "player": asked.player,
                "request": asked.request,
            }
            self._frames += framing.effects([ask], self.stream.ack, self.stream.ack)

    def _send_away_notice(self) -> None:
        text = self.server_state.rulebook.snippets["play.hub_away"]
        self._frames += framing.away_notice(text, self.server_state.features, self.stream.ack)

    def _send_effects(self, earlier_ack: int, commit: Commit) -> None:
        effects, self.server_state.effects = self.server_state.effects, []
        self.server_state.work += len(effects)
        try:
            numbered = commit.outbox.number(self.stream, effects)
            self._frames += framing.effects(numbered, self.stream.ack, earlier_ack)
        except Exception as cause:
            raise self._unencodable() from cause
