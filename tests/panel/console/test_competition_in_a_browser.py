"""A whole competition in a browser, over a linked and a hosted server."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from puzzles.link.connections import add_linked_server
from puzzles.play.models import PrizePayment
from puzzles.servers.actions import add_server
from stats.competitions.models import Competition
from stats.models import TotalsSource
from tests.support.draft import ACTOR, publish
from tests.support.editor import serious_faults
from tests.support.entries import FAR, LEVERS, NEAR_LEVERS, levers
from tests.support.events import clicks, event, join, of_type
from tests.support.hub import PATIENCE, eventually
from tests.support.linking import connection_to
from tests.support.paper import ALEX, NEWCOMER, STEVE, PaperServer
from tests.support.staff import sign_in

PRIZES = "diamond", "emerald", "cake"


class Hosted:
    """A hosted server, which runs the commands that it is sent."""

    def __init__(self, hub, token):
        self.wire, self.commands = hub.wire(token, sent=0), []

    def send(self, *events):
        for effect in of_type(self.wire.send(*events), "command"):
            if effect["id"] > self.wire.applied:
                self.wire.applied = effect["id"]
                self.commands.append(effect["line"])

    def solve(self, name, *, seconds):
        first, *rest = clicks(name, LEVERS)
        begin, finish = [join(name, NEAR_LEVERS), first], [*rest, event("quit", name)]
        if seconds:
            self.send(*begin)
            time.sleep(seconds)
        self.send(*finish if seconds else begin + finish)

    def runs_until(self, check):
        eventually(lambda: (self.send(), time.sleep(0.2), check())[-1])


def create(page, hub):
    page.goto(f"{hub.url}/console/competitions/")
    page.get_by_role("link", name="New competition").click()
    page.get_by_label("Title").fill("Winter Cup")
    start = timezone.localtime() - timedelta(minutes=1)
    page.get_by_label("Start", exact=True).fill(f"{start:%Y-%m-%dT%H:%M}")
    for puzzle in ("DoorLevers", "door"):
        page.locator(f"[name=entries][value={puzzle}]").check()
    page.get_by_label("Most solves").check()
    for row, item in zip(page.get_by_role("group", name="Prize").all(), PRIZES, strict=True):
        row.get_by_label("Console command").fill(f"give %player_name% {item} 1")
        row.get_by_label("Shown to players").fill(f"One {item}")
    expect(page.get_by_label("Advice")).to_contain_text("The hub reads totals from survival")
    page.get_by_role("button", name="Create competition").click()
    expect(page.get_by_label("State")).to_contain_text("Running")


def standings(hub):
    answer = hub.get("/api/v1/competitions/winter-cup/standings/").json()
    return answer["final"], [(row["player"]["name"], row["solves"]) for row in answer["results"]]


def paid():
    return PrizePayment.objects.filter(state="paid").count()


@pytest.mark.timeout(6 * PATIENCE)
def test_through_a_restart_and_a_cheat_to_three_prizes_paid_once(hub, host, page, tmp_path):
    linked = PaperServer(tmp_path / "survival")
    linked.name(Steve=STEVE, Alex=ALEX, Newcomer=NEWCOMER)
    add_linked_server("survival", connection_to(linked, host, "panel"), actor=ACTOR)
    hosted = Hosted(hub, add_server("lobby", actor=ACTOR))
    eventually(TotalsSource.objects.exclude(checked_at=None).exists)
    publish(levers(), servers=["lobby"])
    sign_in(page, hub)
    create(page, hub)

    # Steve's two solves and Alex's one from before the start do not count.
    linked.play(STEVE, 2 + 3, 20, 9400)
    for name, solves, seconds in (("Kai", 2, 0.5), ("Cheat", 4, 0)):
        for _ in range(solves):
            hosted.solve(name, seconds=seconds)
    hosted.runs_until(lambda: standings(hub) == (False, [("Cheat", 4), ("Steve", 3), ("Kai", 2)]))

    # The end comes while the hub is down, just after one more solve.
    assert hub.stop() == 0
    linked.play(NEWCOMER, 1, 3, 8000)
    Competition.objects.update(ends_at=timezone.now())
    hub.start()
    page.reload()
    expect(page.locator("#waiting")).to_contain_text("lobby is not connected")
    hosted.wire.hello(sent=hosted.wire.seq)
    hosted.solve("Kai", seconds=0.5)  # Too late to count.
    hosted.send(join("Kai", FAR), join("Cheat", FAR))
    linked.join("Steve", STEVE)
    hosted.runs_until(Competition.objects.filter(state="review").exists)

    page.reload()
    for left in (4, 3, 2, 1):
        runs = page.locator("#review tbody tr")
        expect(runs).to_have_count(left)
        assert (standings(hub)[0], linked.given, hosted.commands) == (False, [], [])
        runs.first.get_by_role("button", name="Void").click()
        with page.expect_navigation():
            page.get_by_role("dialog").get_by_role("button", name="Void").click()

    hosted.runs_until(lambda: paid() == 2)
    assert standings(hub) == (True, [("Steve", 3), ("Kai", 2), ("Newcomer", 1)])
    prizes = page.locator("#prizes tbody tr")
    expect(prizes).to_contain_text(["ran on survival", "ran on lobby", "Newcomer is next online"])
    assert serious_faults(page) == []

    linked.join("Newcomer", NEWCOMER)
    hosted.runs_until(lambda: paid() == 3)
    expect(prizes.locator(".state")).to_have_text(["Paid"] * 3)
    back = {"Steve": STEVE, "Newcomer": NEWCOMER}
    hosted.send(*(join(name, FAR) | {"player": uuid} for name, uuid in back.items()))
    hosted.send(event("quit", "Kai"), join("Kai", FAR))
    assert linked.given == [("Steve", "diamond", 1), ("Newcomer", "cake", 1)]
    assert hosted.commands == ["give Kai emerald 1"]

    page.get_by_role("link", name="Public page").click()
    expect(page.locator(".podium li")).to_contain_text(["Steve", "Kai", "Newcomer"])
