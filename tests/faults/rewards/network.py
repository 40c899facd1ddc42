"""Players, game servers and staff, each of whose steps is chosen by a seed."""

from collections import Counter
from copy import deepcopy
from itertools import count
from random import Random
from uuid import UUID

from django.db import transaction

from puzzles.content.actions.publishing import publish_draft, restore_release
from puzzles.content.models import Release
from puzzles.play.actions import withheld
from puzzles.play.models import WithheldReward
from puzzles.play.runtime.resends import RESEND_PAUSE
from puzzles.words import vocabulary
from stats.actions.moderation import merge_players
from stats.ingest.projector import drain
from stats.models import Player
from tests.faults.rewards import content
from tests.faults.rewards.content import CODE, LOCKS, PARTIES, PLACES, digit, person
from tests.faults.rewards.ledger import Ledger
from tests.faults.rewards.server import ACCOUNTS, Server
from tests.puzzles.play.turns import lapse
from tests.support.draft import ACTOR
from tests.support.entries import at
from tests.support.events import click, command, event, move, uuid_of
from tests.support.words import row, strike

DAY = 86_400_000
#: How often each step is taken, relative to the others.
STEPS = {
    "log_in": 8, "log_out": 3, "die": 1, "begin_code": 5, "end_code": 8, "solve": 10, "walk": 12,
    "start_chain": 5, "order_parcel": 4, "spell": 3, "earn_and_leave": 3,
    "cut": 2, "go_deaf": 1, "lose_answer": 1, "connect": 6, "connect_briefly": 1, "lapse": 3,
    "restart_server": 1, "restart_hub": 1, "set_clock": 1, "wait": 3,
    "publish": 1, "roll_back": 1, "merge": 1, "back_up": 2, "restore": 2,
    "play_through_lapse": 2, "leave_plate_before_restore": 1,
}  # fmt: skip


class Network:
    def __init__(self, seed):
        self.random, self.date = Random(seed), 1_790_000_000_000
        # Each seed has its own mix, so that rare steps meet one another.
        self.weights = [usual * self.random.choice((0.3, 1, 1, 4)) for usual in STEPS.values()]
        self.ledger, self.paid = Ledger(), Counter()
        self.log, self.backup, self.has_restored = [], None, False
        self.versions, self.new_versions, self.heights = {}, count(2), count()

    @property
    def unearned(self):
        return dict(self.paid - self.ledger.most)

    @property
    def unpaid(self):
        return dict(self.ledger.least - self.paid)

    def set_up(self):
        vocabulary.upload_list("words.txt", b"cat\n", actor=ACTOR)
        self.servers = [Server(name, self) for name in ("east", "west")]
        self.publish(None)
        for server in self.servers:
            server.connect()

    def step(self):
        (name,) = self.random.choices(list(STEPS), self.weights)
        server = self.random.choice(self.servers)
        self.log.append(f"{server.name}: {name}")
        self.date += 50
        getattr(self, name)(server)
        # Now and then, the next step comes before the hub has had its turn.
        if self.random.random() < 0.7 or name in ("publish", "roll_back"):
            self.settle()

    def settle(self):
        for server in self.servers:
            if server.is_up and server.saved:
                server.flush()
            elif server.job:
                server.turn()
                server.flush()

    def finish(self):
        """Everything comes back, everyone logs in, and staff ask who is still owed something."""
        for server in self.servers:
            server.connect()
        self.wait(None, RESEND_PAUSE + 1)
        self.wait(None, 1000 * content.WAIT + 1000)
        self._greet_everyone()
        self.ledger.start_every_tour()
        promised = self.paid.copy()
        for reward in WithheldReward.objects.order_by("pk"):
            assert self.has_restored
            key = person(ACCOUNTS[str(reward.player)]), *content.reward_in(reward.effect)
            is_owed = promised[key] < self.ledger.least[key]
            promised[key] += is_owed
            decide = withheld.release_rewards if is_owed else withheld.discard_rewards
            decide(WithheldReward.objects.filter(pk=reward.pk), actor=ACTOR)
        self._greet_everyone()

    def _greet_everyone(self):
        for account in PARTIES:
            self._log_in(self.servers[0], account)
            self._act(self.servers[0], account, [command(account, "puzzle chain tour")])
            self.settle()
            self.settle()

    # Players

    def log_in(self, server):
        self._log_in(server, self.random.choice(list(PARTIES)))

    def _log_in(self, server, account):
        for other in self.servers:
            for same in [each for each in other.places if person(each) == person(account)]:
                self._log_out(other, same)
        server.places[account] = "far"
        server.post_joins([account])
        self.log.append(f"  {account}")

    def log_out(self, server):
        if account := self._someone(server):
            self._log_out(server, account)

    def _log_out(self, server, account):
        self._act(server, account, [event("quit", account)], ("quit",))
        del server.places[account]

    def die(self, server):
        if account := self._someone(server):
            server.places[account] = "far"
            respawn = event("respawn", account, position=at(*PLACES["far"]))
            self._act(server, account, [event("death", account), respawn], ("die",))

    def walk(self, server):
        if account := self._someone(server):
            places = "room", "plate", "plate", "porch", "porch", "shrine"
            self._go(server, account, self.random.choice(places))

    def _go(self, server, account, place):
        server.places[account] = place
        self._act(server, account, [move(account, PLACES[place])], ("go", place))

    def begin_code(self, server, account=None):
        if account := account or self._someone(server):
            key = self.random.choice([*LOCKS, "door"])
            self._go(server, account, "far")
            self._go(server, account, key)
            # A party's board keeps its digits, so that code is always entered in one go.
            digits = CODE if key == "hall" else CODE[:-1]
            clicks = [click(account, digit(key, each)) for each in digits]
            ending = [("end_code", key, True)] * (key == "hall")
            self._act(server, account, clicks, ("begin_code",), *ending)

    def end_code(self, server, account=None):
        at_locks = [each for each, place in server.places.items() if place in LOCKS]
        account = account or (at_locks and self.random.choice(at_locks))
        if account and (key := server.places[account]) != "hall":
            is_right = self.random.random() < 0.85
            last = click(account, digit(key, CODE[-1] if is_right else content.WRONG))
            self._act(server, account, [last], ("end_code", key, is_right))

    def solve(self, server, account=None):
        if account := account or self._someone(server):
            self.begin_code(server, account)
            self.end_code(server, account)

    def earn_and_leave(self, server):
        if account := self._someone(server):
            self.solve(server, account)
            self.order_parcel(server, account)
            self._log_out(server, account)

    def start_chain(self, server):
        if account := self._someone(server):
            key = self.random.choice(["round", "round", "tour"])
            self._act(server, account, [command(account, f"puzzle chain {key}")], ("start", key))

    def order_parcel(self, server, account=None):
        if account := account or self._someone(server):
            self._act(server, account, [event("trigger", account, entry="parcel")], ("order",))

    def spell(self, server):
        if account := self._someone(server):
            server.words.add(height := next(self.heights))
            blow = strike(account, row("cat", start=(5000, height, 0)))
            self._act(server, account, [blow] * self.random.randint(1, 2), ("strike",))

    def _someone(self, server):
        return server.places and self.random.choice(list(server.places))

    def _act(self, server, account, events, *deeds):
        server.post(events, [(account, *deed) for deed in deeds])
        self.log.append(f"  {server.name} {server.seq}: {account} {deeds}")

    # Servers and the hub

    def cut(self, server):
        server.cut()

    def go_deaf(self, server):
        server.is_up = False

    def lose_answer(self, server):
        if server.is_up:
            self.earn_and_leave(server)
            server.is_up = False
            server.turn(server.saved)

    def connect(self, server):
        if not server.is_up:
            server.connect()

    def connect_briefly(self, server):
        server.connect(most=self.random.randrange(4))

    def lapse(self, server):
        server.cut()
        self.wait(server, 61_000)
        if lapse(server.row):
            self.ledger.lapse(server.name)

    def restart_server(self, server):
        server.restart()

    def restart_hub(self, _):
        for server in self.servers:
            server.cut()

    def set_clock(self, server):
        server.skew += self.random.choice([DAY, -DAY])

    def wait(self, _, milliseconds=None):
        self.settle()
        milliseconds = milliseconds or self.random.choice([2000, 20_000, 40_000])
        self.date += milliseconds
        for server in self.servers:
            if server.job and milliseconds > RESEND_PAUSE:
                self._give_up_on_batches(server)
        self.settle()

    def _give_up_on_batches(self, server):
        """The hub waits only so long for the batches and joins that a restore has lost."""
        server.turn()
        if self.ledger.servers[server.name].ack < server.job.hello.sent:
            self.ledger.lose_batches(server.name)
            server.job.hello.sent = 0
        self.ledger.call_roll(server.name)
        self.ledger.catch_up(server.name)

    # Staff

    def publish(self, _):
        self.ledger.version = next(self.new_versions) % 60 + 1
        content.draft_version(self.ledger.version)
        self.versions[publish_draft(actor=ACTOR).number] = self.ledger.version

    def roll_back(self, _):
        release = self.random.choice(Release.objects.order_by("number"))
        self.ledger.version = self.versions[release.number]
        self.versions[restore_release(release, actor=ACTOR).number] = self.ledger.version

    def merge(self, _):
        drain()
        uuids = [UUID(uuid_of(account)) for account in ("Cy2", "Cy")]
        is_known = Player.objects.filter(pk__in=uuids).count() == 2
        # The manual does not say which of two places in one chain is kept.
        if is_known and not (self.ledger.is_merged or {"Cy", "Cy2"} <= {*self.ledger.steps}):
            merge_players(*uuids, actor=ACTOR)
            self.ledger.merge()
            self.log.append("  merged")

    def back_up(self, _):
        """A savepoint holds every table as a backup does, in a thousandth of the time."""
        if not self.backup:
            self.backup = transaction.savepoint(), deepcopy(self.ledger), self.paid.copy()
            self.log.append("  backed up")

    def restore(self, _):
        if self.backup:
            (savepoint, ledger, paid), self.backup = self.backup, None
            self.restart_hub(None)
            transaction.savepoint_rollback(savepoint)
            withheld.withhold_after_restore()
            self.ledger, self.has_restored = self.ledger.restored(ledger, paid, self.paid), True
            self.log.append("  restored")

    # Sequences that chance alone would seldom make

    def play_through_lapse(self, server):
        self.connect(server)
        self.begin_code(server)
        self.lapse(server)
        self.end_code(server)

    def leave_plate_before_restore(self, server):
        self.connect(server)
        if len(server.places) > 1:
            leaver, other = self.random.sample(list(server.places), 2)
            self._go(server, leaver, "plate")
            self.settle()
            self.back_up(server)
            self._log_out(server, leaver)
            self.settle()
            self.restore(server)
            self._go(server, other, "room")
            self._go(server, other, "porch")
