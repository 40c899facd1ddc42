"""Every webhook here points at a stand-in on this machine."""

import json
from uuid import UUID

import pytest
from django.db.models import F
from django.utils import timezone

from panel.console.discord.competitions import LOOK, OPENING, REFRESH
from panel.console.discord.delivery import deliver
from panel.console.models import CompetitionPost, Webhook
from stats.actions.moderation import hide_player
from stats.competitions.actions import cancel_competition
from stats.competitions.models import Competition, Prize
from stats.models import Leaderboard
from tests.stats.plays import ALEX, STEVE, name
from tests.support.discord import SECRET, subscribe, time_passes
from tests.support.draft import draft
from tests.support.entries import levers
from tests.support.prizes import DIAMOND, finish, running, solve

START, TOP, RESULT = "A competition has begun", "Top ten", "The result"


def listen(url, **topics):
    subscribe(url, records=False, first_solves=False, **topics)


def shown(discord, after=LOOK):
    """What the channel has by title, once that long has passed and all that is due is sent."""
    CompetitionPost.objects.update(looked_at=F("looked_at") - after, sent_at=F("sent_at") - after)
    for _ in range(4):
        deliver()
    embeds = [message["embeds"][0] for message in discord.messages.values()]
    assert len({each["title"] for each in embeds}) == len(embeds)
    return {each["title"]: each["description"] for each in embeds}


def test_the_start_one_top_ten_that_is_edited_and_the_result(discord):
    listen(f"{discord.url}?thread_id=7")
    competition = running(Prize(1, 1, DIAMOND, "A diamond"), Prize(2, 3, "op %player_name%"))
    channel = shown(discord)
    assert list(channel) == [START, TOP]
    assert channel[START].endswith("**Puzzles**\nVault\n\n**Prizes**\n1st: A diamond")

    for player in (ALEX, STEVE, STEVE):
        solve(player)
    assert "Nobody is ranked" in shown(discord, after=LOOK / 2)[TOP]
    assert shown(discord)[TOP].endswith("**1.** Steve: 2 solves\n**2.** Alex: 1 solve")
    assert discord.posts[-1]["path"] == f"/api/webhooks/1/{SECRET}/messages/2?thread_id=7"
    shown(discord)
    assert len(discord.posts) == 3

    finish(competition)
    channel = shown(discord, after=0 * LOOK)
    assert "this is its result" in channel[TOP]
    assert channel[RESULT].endswith("Steve: 2 solves, and wins A diamond\n**2.** Alex: 1 solve")
    assert shown(discord, after=2 * REFRESH) == channel
    assert len(discord.posts) == 5
    assert "player_name" not in json.dumps(discord.posts).replace("\\", "")
    hide_player(STEVE, actor="test")
    assert "Steve" not in shown(discord)[TOP]


@pytest.mark.parametrize("has_changed", [True, False])
def test_a_deleted_top_ten_is_posted_again(discord, has_changed):
    listen(discord.url)
    running()
    shown(discord)
    del discord.messages["2"]
    if has_changed:
        solve(STEVE)
    assert list(shown(discord, after=LOOK if has_changed else REFRESH)) == [START, TOP]
    assert Webhook.objects.get().problem == ""


def test_an_edit_that_meets_the_rate_limit_waits_and_is_not_lost(discord):
    listen(discord.url)
    running()
    shown(discord)
    solve(STEVE)
    discord.answers.append((429, {}, '{"retry_after": 900, "code": 30046}'))
    assert ("Steve" in shown(discord)[TOP], len(discord.posts)) == (False, 3)
    time_passes()
    assert "Steve" in shown(discord, after=0 * LOOK)[TOP]


def test_a_webhook_that_is_deleted_is_not_taken_for_a_deleted_message(discord):
    listen(discord.url)
    running()
    shown(discord)
    discord.answers.append((404, {}, '{"message": "Unknown Webhook", "code": 10015}'))
    shown(discord, after=REFRESH)
    assert (len(discord.posts), Webhook.objects.get().due_at) == (3, None)


def test_a_relay_that_gives_no_id_gets_one_top_ten(discord):
    listen(discord.url)
    running()
    discord.answers += [(204, {}, "")] * 2
    shown(discord)
    solve(STEVE)
    shown(discord, after=REFRESH)
    assert len(discord.posts) == 2


def test_a_cancellation_is_told_only_to_those_who_heard_of_the_start(discord):
    listen(discord.url)
    running()
    shown(discord)
    running(slug="unheard")
    for slug in ("cup", "unheard"):
        cancel_competition(slug, actor="test")
    channel = shown(discord)
    assert channel[TOP] == "**Cup** was cancelled."
    assert list(channel) == [START, TOP, "A competition was cancelled"]


def test_only_chosen_competitions_since_the_webhook_was_added_are_told_of(discord):
    finish(running(slug="earlier", entry="maze"))
    listen(discord.url, entries=["maze"])
    listen(f"{discord.url}2", competitions=False)
    running()
    assert shown(discord) == {}
    finish(running(slug="brief", entry="maze"))
    assert shown(discord) == {RESULT: "**Brief** is over.\n\nNobody was ranked."}


def test_the_longest_texts_fit_and_can_neither_mention_nor_format(discord):
    listen(discord.url)
    competition = running(
        *(Prize(1, 10 + more, DIAMOND, "_" * 100) for more in range(50)),
        title="@everyone" + "*" * 91,
    )
    players = {UUID(int=number): "*" * 64 for number in range(1, 12)}
    name(players)
    for player in players:
        solve(player)
    shown(discord)
    finish(competition)
    channel = shown(discord)
    assert list(channel) == [START, TOP, RESULT]
    assert all(text.startswith(r"**\@everyone\*") for text in channel.values())
    assert all(post["allowed_mentions"] == {"parse": []} for post in discord.posts)


def test_the_start_names_no_puzzle_while_one_is_not_published(discord):
    listen(discord.url)
    draft(levers("surprise"))
    running(entry="surprise")
    Leaderboard.objects.filter(pk="surprise").delete()
    Competition.objects.update(starts_at=timezone.now())
    assert shown(discord) == {}
    Competition.objects.update(starts_at=timezone.now() - OPENING)
    assert "urprise" not in shown(discord)[START]
