import json

import pytest
from django.utils.html import escape

from puzzles.play.models import PrizePayment
from tests.stats.plays import ALEX, STEVE
from tests.support.prizes import seen, states, won
from tests.support.staff import audited, signed_in, words

pytestmark = pytest.mark.django_db
PAGE = "/console/prizes/"


def marks():
    return {"seen": " ".join(f"{pk}-{attempt}" for pk, attempt in seen().items())}


def doubt():
    PrizePayment.objects.update(state="unsure", doubt="restore")


def test_a_waiting_prize_says_why_no_server_pays_it(owner, folder):
    assert "Nobody has won a prize yet" in words(owner.get(PAGE))
    server = folder("survival").connect()
    server.sync()
    won(Steve=STEVE)
    text = words(owner.get(f"{PAGE}of/cup/"))
    assert "No server can pay prizes just now" in text
    assert "survival: The hub cannot use its console" in text
    server.connect("rcon").sync()
    text = words(owner.get(f"/console/players/{STEVE}/"))
    assert "It is paid when Steve is next online" in text
    assert "No server can" not in text
    server.join("Steve", STEVE)
    server.sync()
    assert "It ran on survival. Last answer: Gave 1 [Diamond] to Steve" in words(owner.get(PAGE))


def test_unsure_prizes_head_every_page_until_staff_have_decided(owner):
    won(Steve=STEVE, Alex=ALEX)
    doubt()
    assert "2 prizes may not have been paid" in words(owner.get("/console/audit/"))
    assert "A backup was restored" in words(owner.get(PAGE))
    answer = owner.post(f"{PAGE}paid/", marks() | {"next": "/console/servers/"}, follow=True)
    assert answer.redirect_chain == [("/console/servers/", 302)]
    assert "Marked 2 prizes as paid" in words(answer)
    assert "may not have been paid" not in words(answer)
    assert "Marked as paid by owner" in words(owner.get(PAGE))
    assert audited()[-1] == ("owner", "mark_prize_paid", f"Cup for Alex ({ALEX})")


def test_a_cancelled_prize_can_be_sent_again_with_another_command_but_not_twice(owner):
    won(Steve=STEVE)
    owner.post(f"{PAGE}cancel/", marks())
    assert "Cancelled by owner" in words(owner.get(PAGE))
    form = marks() | {"command": "say <b>%player_name%</b>"}
    assert escape(form["command"]) in owner.post(f"{PAGE}send/", form, follow=True).text
    doubt()
    assert "has moved on" in words(owner.post(f"{PAGE}send/", form, follow=True))
    assert states() == ["unsure"]


@pytest.mark.parametrize("command", ["say a\nop Steve", "/", "a\x01", "x" * 1001])
def test_a_bad_command_is_refused(owner, command):
    won(Steve=STEVE)
    doubt()
    answer = owner.post(f"{PAGE}send/", marks() | {"command": command}, follow=True)
    assert ("its command is one line" in words(answer), states()) == (True, ["unsure"])


def test_only_those_who_may_publish_decide(moderator):
    won(Steve=STEVE)
    doubt()
    assert f'action="{PAGE}' not in moderator.get(PAGE).text
    for step in ("send", "paid", "cancel"):
        assert moderator.post(f"{PAGE}{step}/", marks()).status_code == 403
    signed_in("publisher").post(f"{PAGE}send/", marks())
    assert states() == ["waiting"]


def test_an_export_has_the_players_prizes(owner):
    won(Steve=STEVE, Alex=ALEX)
    exported = json.loads(owner.post(f"/console/players/{ALEX}/export/").getvalue())
    (prize,) = exported["play"][str(ALEX)]["play_prizepayment"]
    assert (prize["rank"], prize["label"], prize["state"]) == (2, "A diamond", "waiting")


def test_a_stuck_prize_says_what_to_press_or_whom_to_ask(owner, moderator):
    won(Steve=STEVE)
    doubt()
    assert "If they have it, press Mark as paid" in words(owner.get(PAGE))
    text = words(moderator.get(PAGE))
    assert "A publisher or an owner can decide" in text
    assert "Mark as paid" not in text
    PrizePayment.objects.update(state="failed", doubt="")
    assert "Send again lets you correct the command" in words(owner.get(PAGE))
