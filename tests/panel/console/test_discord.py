"""Every webhook here points at a mock on this machine."""

import json
import logging
import re
from datetime import timedelta
from uuid import UUID

import pytest
from django.utils import timezone

from panel.console.discord.delivery import deliver
from panel.console.discord.webhooks import is_webhook_address
from panel.console.models import Webhook
from puzzles.link.models import Link
from puzzles.play.models import HubHeartbeat
from stats.actions.moderation import hide_player, void_run
from stats.models import Solve
from tests.stats.plays import ALEX, DUCK, STEVE, listed, name, play, read
from tests.support.discord import SECRET, said, subscribe, time_passes
from tests.support.hub import eventually
from tests.support.staff import words

HANG_UP = None


def waits():
    return [(each.due_at - timezone.now()).total_seconds() for each in Webhook.objects.all()]


def test_the_worker_sends_a_test_and_then_first_solves_and_records(idle_hub, discord, owner):
    idle_hub.env["no_proxy"] = "127.0.0.1"
    form = {"name": "#records", "url": discord.url, "records": "on", "first_solves": "on"}
    owner.post("/console/discord/", form)
    play(STEVE, 5000)
    play(ALEX, 6000)
    play(ALEX, 4321)

    idle_hub.start()
    eventually(lambda: "Working" in words(owner.get("/console/discord/")))

    (post,) = discord.posts
    assert post["path"] == f"/api/webhooks/1/{SECRET}?wait=true"
    assert re.fullmatch(r"DiscordBot \(http\S+, [\d.]+\)", post["agent"])
    assert post["content"] == "Puzzlehub can post here."
    assert said(discord) == [
        "First solve: **Steve** solved **Vault** in 5.000 s.",
        "New record: **Alex** solved **Vault** in 4.321 s.",
    ]
    pages = owner.get("/console/discord/").text + owner.get("/console/audit/").text
    assert SECRET not in pages + idle_hub.output


def test_only_the_chosen_news_since_the_webhook_was_added_is_sent_and_only_once(discord):
    play(STEVE, 5000)
    listed("vault", "maze")
    subscribe(discord.url, records=False)
    play(ALEX, 4000)
    play(ALEX, 4000, entry="maze")
    deliver()
    deliver()
    assert said(discord) == ["First solve: **Alex** solved **Maze** in 4.000 s."]


def test_nothing_hidden_void_unlisted_suspect_or_stale_is_announced(discord):
    subscribe(discord.url)
    play(ALEX, 9000)
    Solve.objects.update(at=timezone.now() - timedelta(days=2))
    play(STEVE, 8000, entry="secret")
    play(DUCK, 8000)
    hide_player(DUCK, actor="test")
    void_run(play(STEVE, 7000), actor="test")
    play(STEVE, 10)
    deliver()
    assert discord.posts == []
    assert Webhook.objects.get().cursor == Solve.objects.latest("pk").pk


def test_a_link_that_stays_down_is_told_of_once_and_so_is_its_return(discord, folder, host):
    def told():
        server.sync()
        assert server.status
        time_passes()
        deliver()
        return said(discord)

    subscribe(discord.url)
    subscribe(f"{discord.url}2", outages=False)
    server = folder("*survival").connect()
    assert told() == []
    host.stop()
    assert told() == []
    Link.objects.update(down_since=(then := timezone.now() - timedelta(minutes=6)))
    HubHeartbeat.objects.update(up_since=then)
    (alert,) = told()
    assert r"\*survival" in alert
    assert str(host.port) not in json.dumps(discord.posts)
    assert told() == [alert]
    host.start()
    assert len(told()) == len(told()) == 2


def test_a_linked_servers_record_is_announced_unless_it_is_impossible(discord):
    subscribe(discord.url, first_solves=False)
    play(DUCK, 9000)
    read("lobby", (STEVE, 3, 1, 4000), reread=True)
    read("lobby", (ALEX, 3, 1, 40), reread=True)
    deliver()
    assert said(discord)[1:] == ["New record: **Steve** solved **Vault** in 4.000 s."]


def test_a_name_can_neither_mention_nor_format(discord):
    subscribe(f"{discord.url}?thread_id=7")
    name({STEVE: "*@everyone <@1> [a](b)"})
    play(STEVE)
    deliver()
    assert discord.posts[0]["allowed_mentions"] == {"parse": []}
    assert discord.posts[0]["path"].endswith("?thread_id=7&wait=true")
    assert r"**\*\@everyone \<\@1\> \[a\]\(b\)**" in said(discord)[0]


def test_a_burst_goes_ten_to_a_message_in_order(discord):
    subscribe(discord.url)
    for number in range(12):
        play(UUID(int=number + 1), 20_000 - 1000 * number)
    deliver()
    deliver()
    assert [len(post["embeds"]) for post in discord.posts] == [10, 2]
    assert said(discord)[-1].endswith("9.000 s.")


@pytest.mark.parametrize("failure", [(502, {}, ""), HANG_UP])
def test_a_failure_is_retried_ever_later_and_logs_no_address(discord, failure, caplog):
    caplog.set_level(logging.INFO)
    subscribe(discord.url)
    play(STEVE)
    discord.answers += [failure] * 7
    for _ in range(7):
        time_passes()
        deliver()
    deliver()
    assert (len(discord.posts), waits()) == (7, [pytest.approx(320, abs=60)])
    assert SECRET not in caplog.text + Webhook.objects.get().problem

    time_passes()
    deliver()
    assert discord.posts[7] == discord.posts[0]
    assert Webhook.objects.get().problem == ""


@pytest.mark.parametrize(
    ("answer", "resent"),
    [
        ((429, {}, '{"retry_after": 900.5}'), True),
        ((429, {"Retry-After": "900"}, "<html>"), True),
        ((429, {"Retry-After": "900"}, '{"retry_after": "nan"}'), True),
        ((200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "900"}, ""), False),
    ],
)
def test_discords_rate_limit_is_kept(discord, answer, resent):
    subscribe(discord.url)
    play(STEVE, 5000)
    discord.answers.append(answer)
    deliver()
    play(ALEX, 4000)
    deliver()
    assert (len(discord.posts), waits()) == (1, [pytest.approx(900, abs=60)])

    time_passes()
    deliver()
    assert len(discord.posts[1]["embeds"]) == 1 + resent


def test_a_global_limit_holds_back_every_webhook(discord):
    subscribe(discord.url)
    subscribe(f"{discord.url}2")
    play(STEVE)
    discord.answers.append((429, {"X-RateLimit-Global": "true"}, '{"retry_after": 900}'))
    deliver()
    assert (len(discord.posts), waits()) == (1, [pytest.approx(900, abs=60)] * 2)


def test_a_refused_message_does_not_block_the_next(discord):
    subscribe(discord.url)
    discord.answers.append((400, {}, ""))
    for time_ms in (5000, 4000):
        play(STEVE, time_ms)
        deliver()
    assert [len(post["embeds"]) for post in discord.posts] == [1, 1]


def test_a_deleted_webhook_stops_until_the_owner_tests_or_removes_it(discord, owner):
    subscribe(discord.url)
    play(STEVE)
    discord.answers.append((404, {}, ""))
    deliver()
    deliver()
    assert len(discord.posts) == 1
    assert "Stopped Discord no longer accepts" in words(owner.get("/console/discord/"))

    webhook = f"/console/discord/{Webhook.objects.get().pk}"
    owner.post(f"{webhook}/test/")
    deliver()
    assert len(discord.posts) == 2
    owner.post(f"{webhook}/remove/")
    assert not Webhook.objects.exists()


def test_a_bad_webhook_is_explained(discord, owner, settings):
    def add(**fields):
        return words(owner.post("/console/discord/", {"name": "a", "url": discord.url} | fields))

    assert "Choose at least one thing" in add()
    subscribe(discord.url)
    assert "here already, as #records" in add(records="on")
    settings.WEBHOOK_ORIGINS = []
    assert "not a webhook URL" in add(records="on")


@pytest.mark.parametrize(
    ("origin", "accepted"),
    [
        ("https://discord.com", True),
        ("https://canary.discordapp.com", True),
        ("http://discord.com", False),
        ("https://discord.com.example.org", False),
        ("https://discord.com@example.org", False),
        ("https://discord.com/other", False),
    ],
)
def test_only_discords_own_addresses_read_as_webhooks(origin, accepted):
    assert is_webhook_address(f"{origin}/api/webhooks/1/{SECRET}") == accepted


def test_a_webhook_can_be_limited_to_chosen_puzzles(discord, owner):
    listed("vault", "maze")
    subscribe(discord.url)
    page = f"/console/discord/{Webhook.objects.get().pk}/topics/"
    assert "Choose at least one thing" in words(owner.post(page, {"entries": "maze"}))
    saved = owner.post(page, {"first_solves": "on", "entries": "maze"}, follow=True)
    assert "First solves; only 1 puzzle" in words(saved)
    play(STEVE)
    play(ALEX, entry="maze")
    deliver()
    assert said(discord) == ["First solve: **Alex** solved **Maze** in 5.000 s."]
    listed("vault")
    assert re.search(r'value="maze"[^>]* checked', owner.get(page).text)
