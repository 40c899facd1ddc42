"""Hosted play for one socket. All of it runs on the writer's thread, inside its transaction."""

import logging
from collections.abc import Sequence

from django.utils import timezone

from puzzles.content.queries import releases
from puzzles.play.actions import capture
from puzzles.play.models import Fact
from puzzles.play.protocol import framing
from puzzles.play.protocol.framing import CaptureClick, Event, Hello, Received
from puzzles.play.runtime import clock
from puzzles.play.runtime.commits import Commit, attach_store, load_server_state
from puzzles.play.runtime.fault_handler import FaultHandler, try_encoding
from puzzles.play.runtime.faults import Faults
from puzzles.play.runtime.resends import Resends
from puzzles.play.runtime.roll_call import RollCall
from puzzles.play.storage import outbox, states
from puzzles.play.storage.erased_names import keep_names
from puzzles.rules.effects import DURABLE
from puzzles.rules.engine import dispatch, outages, presence
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.entries.facts import SessionFact, Written
from puzzles.rules.events import BadEventError, Captured, Join, Move, Undelivered
from puzzles.rules.notices import FactChanged, Notice, PlayerChanged
from puzzles.servers import notice_batches
from puzzles.servers.models import GameServer, Stream
from stats.ingest.renames import former_names
from stats.ingest.sources import note_unlinked

logger = logging.getLogger(__name__)

#: A turn ends with the step that brings its work to this, each event and effect counting as one.
#: That is about a quarter of a tick, so that no server keeps the others waiting.
MOST_WORK = 3000
_FAILED = "The hub failed on this event, and undid it. Its log says why."


class ServerRunner:
    def __init__(self, server: GameServer, hello: Hello, faults: Faults, commit: Commit) -> None:
        """Take a server's stream over from whichever socket had it."""
        self.server, self._faults = server, faults
        self._fault_handler = FaultHandler(server, faults)
        #: Its last turn was rolled back, so what it has in memory is wrong.
        self.is_stale = False
        #: Its last turn was cut short, and these batches are left for the next.
        self.is_behind = False
        self.unfinished: Sequence[Received] = ()
        self.stream = stream = Stream.objects.get_or_create(server=server)[0]
        if stream.is_linked:
            note_unlinked(server.name)
        self._roll_call = RollCall(stream, hello, commit.date, self._fault_handler)
        had_lapsed = stream.lapsed
        stream.epoch += 1
        stream.features = hello.features
        stream.last_effect = max(stream.last_effect, hello.applied)
        stream.applied, stream.connected, stream.lapsed = 0, True, False
        stream.save()
        commit.has_hello = True
        if stream.release in faults.releases:
            stream.release = 0
        with self._fault_handler.hello(stream.release):
            self._load(commit)
            if hello.stream != stream.name:
                self._begin_stream(hello.stream, commit)
            elif had_lapsed:
                outages.resume(self.server_state)
            self._roll_call.on_hello(stream, self.server_state)
            self._frames: list[str] = []
            self._send_away_notice()
            try_encoding(self.server_state)
        if not self.server_state.players and not self.server_state.delays:
            stream.cursor = notice_batches.head()

        self._resends = Resends(stream, hello, commit.date)
        away, self._frames = self._frames, [framing.welcome(stream.ack)]
        if resent := outbox.unapplied(stream, hello.applied):
            self._frames += framing.effects(resent, stream.ack, stream.ack)
        self._frames += away

    def reload(self, commit: Commit) -> None:
        """Go back to the last commit. The server has been sent all that is drawn as of then."""
        self.stream, before = Stream.objects.get(server=self.server), self.server_state
        self._load(commit)
        self.server_state.effects = [e for e in self.server_state.effects if e["type"] in DURABLE]
        presence.keep_positions(self.server_state, before.players)
        keep_names(self.server_state.players, before.players)
        self._frames, self.is_stale = [], False

    def has_notices(self, head: int) -> bool:
        stream = self.stream
        return head > stream.cursor and not (self._resends.are_awaited(stream) or stream.calls_roll)

    def has_timer_due(self, date: int) -> bool:
        timers = self.server_state.timers
        due = bool(timers) and timers[0].due_at <= clock.read(self.stream, date)
        return due and not (self._resends.may_come(self.stream, date) or self._is_in_gap(date))

    def in_order(self, batches: Sequence[Received]) -> int:
        return self._resends.in_order(self.stream, batches)

    def take_turn(self, batches: Sequence[Received], commit: Commit) -> list[str]:
        """Apply what has arrived and what is due. Returns the frames to send after the commit."""
        stream, server_state = self.stream, self.server_state
        attach_store(server_state, self.server, stream, commit)
        if batches:
            self._resends.note_batches(commit.date)
        elif self._resends.give_up_if_silent(commit.date):
            self._roll_call.on_silence(stream, server_state)
        server_state.work, self.unfinished = 0, ()
        for index, received in enumerate(batches):
            if (index and self._is_spent()) or not self._apply_batch(received, commit):
                self.unfinished = batches[index:]
                break
        server_state.date = commit.date
        waits = not batches and self._is_in_gap(commit.date)
        if not (batches or waits or self._resends.may_come(stream, commit.date)):
            self._roll_call.on_caught_up(stream, server_state, commit.date)
            now = clock.read(stream, commit.date)
            self._advance(now, clock.jump_after(server_state.now, now))
        if not (self.unfinished or waits):
            self._hear_notices(commit)
        self.is_behind = bool(self.unfinished) or self._is_spent()
        if not (self.unfinished or self._resends.may_come(stream, commit.date)):
            # Batches that came after these may be waiting for a later turn.
            stream.delivered_date = batches[-1].date if batches else commit.date
        if server_state.effects:
            self._send_effects(stream.ack, commit)
        try:
            commit.changes.take_from(server_state, self._stored)
        except Exception as cause:
            raise self._fault_handler.unencodable() from cause
        stream.players, stream.seen_at = len(server_state.players), timezone.now()
        while server_state.warnings:
            logger.warning("%s: %s", self.server.name, server_state.warnings.pop())
        frames, self._frames = self._frames, []
        return frames

    def _is_spent(self) -> bool:
        return self.server_state.work_done >= MOST_WORK

    def _is_in_gap(self, date: int) -> bool:
        timers = self.server_state.timers
        return bool(timers) and self._resends.may_span(self.stream, timers[0].due_at, date)

    def _load(self, commit: Commit) -> None:
        if self._faults.drops_players:
            states.drop_players(self.server.pk)
        self.server_state, self._stored = load_server_state(self.server, self.stream, commit)

    def _begin_stream(self, name: str, commit: Commit) -> None:
        stream, server_state = self.stream, self.server_state
        dispatch.vacate(server_state)
        server_state.effects = [effect for effect in server_state.effects if "player" not in effect]
        stream.name, stream.ack, stream.events_done, stream.clock_at = name, 0, 0, None
        stream.calls_roll = False
        session_facts = [fact.id for fact in server_state.rulebook.all(SessionFact)]
        origins = self.server.name, *former_names(self.server.name)
        written = Fact.objects.filter(entry__in=session_facts, origin__in=origins)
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
        saved = self._resends.include(received)
        if not is_begun:
            clock.step(stream, int(received.batch.at), received.date, buffered=saved)
        server_state.date = clock.date_of_batch(stream) if saved else commit.date
        awaited_joins = stream.calls_roll
        self._roll_call.on_batch(stream, server_state, received, saved=saved)
        if is_begun:
            return True
        known = self._resends.time_known(stream, received, commit.date)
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

        def skip() -> str:
            skipped.add((batch.seq, index))
            return repr(event)

        with self._fault_handler.catching(skip):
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
                        try_encoding(server_state)
                except BadEventError as bad:
                    self._frames.append(framing.bad_event(batch.seq, index, str(bad)))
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
        with self._fault_handler.timers(server_state):
            if not faults.checks_each_step:
                return dispatch.advance(server_state, now, faults.timers, MOST_WORK, jump_at)
            # One timer at a time, so that the right one is blamed.
            while not dispatch.advance(server_state, now, faults.timers, 0, jump_at):
                try_encoding(server_state)
                if self._is_spent():
                    return False
        return True

    def _hear_notices(self, commit: Commit) -> None:
        """Take up the live release and others' notices; buffered batches predate both."""
        stream, server_state, faults = self.stream, self.server_state, self._faults
        awaits_batches = self._resends.are_awaited(stream) and (server_state.players or stream.ack)
        if stream.calls_roll or awaits_batches:
            return
        if (number := commit.release.number) != stream.release and number not in faults.releases:
            stream.release = commit.store.release = number
            with self._fault_handler.step(server_state, number, faults.releases):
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
            with self._fault_handler.step(self.server_state, notice, self._faults.steps):
                if isinstance(notice, notice_batches.CaptureAsked):
                    self._ask_for_click(notice)
                else:
                    dispatch.hear(self.server_state, notice)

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
            raise self._fault_handler.unencodable() from cause
