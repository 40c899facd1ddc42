from unittest import mock
from uuid import UUID, uuid4

from puzzles.servers.models import GameServer, Stream
from puzzles.words import calculator
from stats.actions import moderation
from stats.ingest.outcomes import append_word
from stats.models import RankKey, Standing
from stats.rankings.results import RunReport, WordResult
from stats.rankings.standings import restate
from tests.stats.plays import name
from tests.support.draft import publish
from tests.support.events import uuid_of
from tests.support.staff import signed_in
from tests.support.words import word_game

STEVE, ALEX = UUID(uuid_of("Steve")), UUID(uuid_of("Alex"))


def spell(player, *spelling):
    run = uuid4()
    append_word(RunReport(str(run), "words", str(player), "a", 1, 0, WordResult(*spelling)))
    return run


def everything():
    return set(Standing.in_every_scope.values_list()), {str(each) for each in RankKey.objects.all()}


def test_the_boards_follow_play_and_moderation(db, client):
    def board(slug, figure):
        rows = client.get(f"/api/v1/leaderboards/words/?board={slug}").json()["results"]
        return [(row["player"]["name"], row[figure]) for row in rows]

    publish(word_game(), servers=["a"])
    name({str(STEVE): "Steve", str(ALEX): "Alex"})
    spell(STEVE, "CAT", 39561)
    spell(STEVE, "ACT", 39561)
    spell(STEVE)
    best = spell(ALEX, "QUARTZ", 59484)
    spell(ALEX, "CATS", 17110)
    assert board("best-word", "best_score") == [("Alex", 594.84), ("Steve", 395.61)]
    assert board("score", "total_score") == [("Steve", 791.22), ("Alex", 765.94)]
    assert board("codes", "codes") == [("Steve", 1)]
    assert "QUARTZ 594.84" in client.get(f"/players/{ALEX}/").text
    assert "594.84,QUARTZ" in client.get("/csv/words/").getvalue().decode()
    for page in (f"players/{ALEX}", "puzzles/words"):
        assert "QUARTZ 594.84" in signed_in(name=page[:7]).get(f"/console/{page}/").text
    assert "spelt QUARTZ 594.84" in signed_in(name="watcher").get("/console/").text
    kept = everything()
    restate([STEVE, ALEX])
    assert everything() == kept

    moderation.void_run(best, actor="test")
    assert board("best-word", "best_word")[1] == ("Alex", "CATS")
    assert "QUARTZ" not in client.get(f"/players/{ALEX}/").text
    moderation.merge_players(ALEX, STEVE, actor="test")
    assert board("score", "total_score") == [("Steve", 962.32)]
    moderation.unmerge_players(ALEX, actor="test")
    moderation.hide_player(STEVE, actor="test")
    assert board("score", "words") == [("Alex", 1)]
    moderation.erase_player(ALEX, actor="test")
    spell(ALEX, "CAT", 39561)
    assert board("score", "words") == []


def test_a_game_is_listed_only_if_a_server_runs_it(db, client):
    def listed():
        return {'href="/puzzles/words/"' in client.get(path).text for path in ("/", "/puzzles/")}

    publish(word_game(), servers=["a"])
    assert listed() == {False}
    stream = Stream.objects.create(server=GameServer.objects.get(name="a"))
    assert listed() == {False}
    assert client.get("/puzzles/words/").status_code == 200
    stream.features = ["words"]
    stream.save()
    assert listed() == {True}
    with mock.patch.object(calculator, "rulebook_of", side_effect=KeyError):
        assert client.get("/").status_code == 200
