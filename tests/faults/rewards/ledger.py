"""What each player has earned, by the manual's rules. It uses none of the hub's code or data.

It is told what players did, in the order in which the hub acknowledges it. Its copy is a backup.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.faults.rewards.content import LOCKS, PARTIES, ROUND, has_parcel, person

IN_ROOM = "room", "plate"


@dataclass
class Stay:
    #: None after lost batches, until they are next seen.
    place: str | None = None
    #: All of the code but its last digit has been entered.
    is_ready: bool = False
    has_lapsed: bool = False
    solved: set = field(default_factory=set)


@dataclass
class Server:
    stream: str = ""
    ack: int = 0
    version: int = 0
    stays: dict = field(default_factory=dict)
    #: Who has been paid for the room since it was last empty.
    winners: set = field(default_factory=set)
    #: Batches were lost, and these have not been heard of since. None if none were lost.
    unheard: set | None = None


class Ledger:
    def __init__(self):
        #: By person, reward and version. The two differ only where a count cannot be known.
        self.least, self.most = Counter(), Counter()
        self.version = 0
        self.servers = defaultdict(Server)
        self.is_merged = False
        self.for_good = defaultdict(set)
        #: Each account's place in the chain ``round``.
        self.steps = {}

    def hello(self, name, stream):
        if self.servers[name].stream != stream:
            self.servers[name] = Server(stream)
        if not self.servers[name].ack:
            self.catch_up(name)

    def catch_up(self, name):
        self.servers[name].version = self.version

    def lapse(self, name):
        for stay in self.servers[name].stays.values():
            stay.has_lapsed = True

    def lose_batches(self, name):
        server = self.servers[name]
        server.winners, server.unheard = set(), set(server.stays) or None
        for stay in server.stays.values():
            if stay.place not in LOCKS:
                stay.place = None

    def call_roll(self, name):
        server = self.servers[name]
        for account in server.unheard or ():
            server.stays.pop(account, None)
        server.unheard = None

    def play(self, name, seq, deeds, *, is_saved):
        server = self.servers[name]
        if seq <= server.ack:
            return
        if seq > server.ack + 1:
            self.lose_batches(name)
        server.ack = seq
        if server.unheard is not None:
            server.unheard -= {account for account, *_ in deeds}
            if not is_saved and any(deed == "join" for _, deed, *_ in deeds):
                self.call_roll(name)
        if server.unheard is None and not is_saved:
            self.catch_up(name)
        for account, deed, *details in deeds:
            if deed in ("join", "word") or account in server.stays:
                getattr(self, f"_{deed}")(server, account, *details)

    def merge(self):
        had_toured = self._has_toured("Cy") or self._has_toured("Cy2")
        self.for_good["Cy"] |= self.for_good.pop("Cy2", set())
        if "Cy2" in self.steps:
            self.steps["Cy"] = self.steps.pop("Cy2")
        self.is_merged = True
        self.most["Cy", "tour", 1] += self._has_toured("Cy") and not had_toured

    def restored(self, backup, paid_at_backup, paid):
        """The ledger after a restore. What was earned since the backup stands if it was paid."""
        for key in {*self.most}:
            earned_since = self.most[key] - backup.most[key]
            paid_since = paid[key] - paid_at_backup[key]
            # This chain pays when it is started, which a player may do again after a restore.
            if key[1] == "tour":
                earned_since = paid_since
            backup.least[key] = max(backup.least[key], paid[key])
            backup.most[key] += min(earned_since, paid_since)
        return backup

    def start_every_tour(self):
        for account in filter(self._has_toured, PARTIES):
            key = person(account), "tour", 1
            self.least[key] = max(self.least[key], 1)

    def _who(self, account):
        return person(account) if self.is_merged else account

    def _has_toured(self, account):
        return {"gate", "vault"} <= self.for_good[self._who(account)]

    def _earn(self, account, reward, version=1):
        self.least[person(account), reward, version] += 1
        self.most[person(account), reward, version] += 1

    def _earn_once(self, account, reward):
        if reward not in self.for_good[self._who(account)]:
            self.for_good[self._who(account)].add(reward)
            self._earn(account, reward)
            if reward in ("gate", "vault") and self._has_toured(account):
                self.most[person(account), "tour", 1] += 1

    def _join(self, server, account, place):
        stay = server.stays.setdefault(account, Stay())
        if stay.has_lapsed:
            stay.is_ready = stay.has_lapsed = False
        self._go(server, account, place)

    def _quit(self, server, account):
        del server.stays[account]
        self._reset_room(server)

    def _die(self, server, account):
        server.stays[account] = Stay("far")
        self.steps.pop(self._who(account), None)
        self._reset_room(server)

    def _go(self, server, account, place):
        stay = server.stays[account]
        if stay.place == place:
            return
        if stay.place == "shrine":
            self._earn_once(account, "shrine")
        if stay.place in IN_ROOM and place not in IN_ROOM:
            is_held = any(each.place == "plate" for each in server.stays.values())
            if is_held and self._who(account) not in map(self._who, server.winners):
                server.winners.add(account)
                self._earn(account, "room")
                self._solve_for_now(stay, account, "room")
        stay.place, stay.is_ready, stay.has_lapsed = place, False, False
        self._reset_room(server)

    def _reset_room(self, server):
        if not any(each.place in IN_ROOM for each in server.stays.values()):
            server.winners = set()

    def _begin_code(self, server, account):
        server.stays[account].is_ready = True

    def _end_code(self, server, account, key, is_right):
        stay = server.stays[account]
        if stay.place != key or key in stay.solved:
            return
        is_solved, stay.is_ready, stay.has_lapsed = stay.is_ready and is_right, False, False
        if not is_solved:
            if self.steps.get(self._who(account)) == key:
                del self.steps[self._who(account)]
        elif key == "door":
            self._earn(account, "door", server.version)
            self._solve_for_now(stay, account, "door")
        elif key == "hall" and PARTIES[account]:
            for member in (each for each, party in PARTIES.items() if party == PARTIES[account]):
                self._earn_once(member, "hall")
        else:
            self._earn_once(account, key)

    def _solve_for_now(self, stay, account, key):
        stay.solved.add(key)
        who = self._who(account)
        if self.steps.get(who) == key:
            del self.steps[who]
            if left := [each for each in ROUND[ROUND.index(key) :] if each not in stay.solved]:
                self.steps[who] = left[0]
            else:
                self._earn(account, "round")

    def _start(self, server, account, chain):
        solved, who = server.stays[account].solved, self._who(account)
        left = [each for each in ROUND if each not in solved]
        if chain == "round" and left and self.steps.get(who) not in left:
            self.steps[who] = left[0]

    def _order(self, server, account):
        if has_parcel(server.version):
            self._earn(account, "parcel", server.version)

    def _word(self, server, account):
        self._earn(account, "word")

    def _strike(self, server, account):
        """A word counts only once its blocks are gone."""
