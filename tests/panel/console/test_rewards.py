import pytest

from puzzles.play.models import HeldReward, SentEffect, WithheldReward
from puzzles.rules.texts.rewards import summary_of
from puzzles.servers.actions import register_server
from stats.models import AuditRecord
from tests.stats.plays import ALEX, NAMES, STEVE, name
from tests.support.staff import audited, signed_in, words

EMERALDS = {"type": "give_item", "item": {"material": "EMERALD", "amount": 2}}
TIMES = "\N{MULTIPLICATION SIGN}"


def withhold(player, effect=EMERALDS):
    return WithheldReward.objects.create(player=player, effect=effect | {"player": str(player)}).pk


def decide(staff, decision, first, last):
    answer = staff.post(
        f"/console/rewards/{decision}/", {"first": first, "last": last}, follow=True
    )
    return words(answer)


def test_staff_are_told_of_rewards_on_hold_and_decide_on_each_once(moderator):
    assert "on hold" not in words(moderator.get("/console/"))
    name(NAMES)
    steves = withhold(STEVE)
    alexs = withhold(ALEX, {"type": "command", "as": "console", "line": "say <b>hi</b>"})
    assert "2 rewards are on hold" in words(moderator.get("/console/"))
    page = signed_in("viewer").get("/console/rewards/")
    assert f"Steve Give 2 {TIMES} Emerald" in words(page)
    assert ("<b>" in page.text, 'action="/console/' in page.text) == (False, False)

    assert "Released 1 reward." in decide(moderator, "release", steves, steves)
    assert "no longer on hold" in decide(moderator, "release", steves, steves)
    assert "No reward is on hold" in decide(moderator, "discard", alexs, alexs)
    assert [each.player for each in HeldReward.objects.all()] == [STEVE]
    assert audited() == [
        ("moderator", "release_rewards", str(STEVE)),
        ("moderator", "discard_rewards", str(ALEX)),
    ]
    assert AuditRecord.objects.earliest("pk").before == {"rewards": [f"Give 2 {TIMES} Emerald"]}


def test_all_leaves_out_what_was_withheld_after_the_page_was_shown(moderator):
    withhold(STEVE), withhold(ALEX)
    last = moderator.get("/console/rewards/").context["last"]
    later = withhold(STEVE)
    assert "Discarded 2 rewards." in decide(moderator, "discard", 0, last)
    assert WithheldReward.objects.get().pk == later


def test_a_players_page_lists_the_rewards_that_wait_for_them(moderator):
    name(NAMES)
    command = {"type": "command", "as": "console", "line": "eco give Steve 5"}
    for effect in (EMERALDS, command, EMERALDS):
        HeldReward.objects.create(player=STEVE, effect=effect)
    listed = f"next join Give 2 {TIMES} Emerald (2 times) Run “/eco give Steve 5” as the server's"
    assert listed in words(moderator.get(f"/console/players/{STEVE}/"))
    assert "next join" not in words(moderator.get(f"/console/players/{ALEX}/"))


def test_half_an_emoji_that_an_older_version_stored_is_shown_and_can_be_discarded(moderator):
    broken = withhold(STEVE, {"type": "command", "as": "player", "line": "me won \ud83d"})
    assert "Run “/me won \ufffd”" in words(moderator.get("/console/rewards/"))
    assert "Discarded 1 reward." in decide(moderator, "discard", broken, broken)


def test_removing_a_server_says_that_its_unconfirmed_rewards_are_put_on_hold(owner):
    server = register_server("survival", actor="test")
    SentEffect.objects.create(server_id=server.pk, number=1, effect=EMERALDS)
    page = owner.get(f"/console/servers/{server.pk}/settings/")
    assert "Players' rewards are put on hold" in words(page)


@pytest.mark.parametrize(
    ("effect", "summary"),
    [
        ({"type": "potion", "potion": "night_vision"}, "Give the potion effect Night Vision"),
        ({"type": "run_entry", "entry": {"id": "x", "name": "intro"}}, "Run the entry “intro”"),
        ({"type": "command", "as": "player", "line": "kit"}, "Run “/kit” as the player"),
        (
            {"type": "remove_item", "item": {"material": "STICK", "amount": 2**31 - 1}},
            "Take away every Stick",
        ),
        (
            {"type": "drop_item", "item": {"material": "X", "id": "a:cyan_c", "name": "<red>C"}},
            f"Drop 1 {TIMES} Cyan C, named “C”",
        ),
    ],
)
def test_each_kind_of_reward_is_put_in_words(effect, summary):
    assert summary_of(effect) == summary
