import hashlib
import json
from io import BytesIO
from uuid import UUID, uuid4
from zipfile import ZipFile

import pytest
from django.db import IntegrityError

from puzzles.play.actions.gifts import give_blocks
from puzzles.rules.words.catalogue import ITEMS
from puzzles.servers.actions import add_server
from puzzles.words import vocabulary
from puzzles.words.models import Guess, ListPart, Structure
from stats.actions.moderation import erase_player
from stats.core.errors import RefusedError
from tests.support import events
from tests.support.draft import publish
from tests.support.words import arrive, dropped, row, strike, taken, word_game


def score(client, word, same_color="true"):
    return client.get("/api/v1/words/score/", {"word": word, "same_color": same_color}).json()


def test_the_score_api_follows_the_published_game(db, client):
    iron, gold = {"material": "IRON_INGOT", "amount": 3}, {"material": "GOLD_NUGGET", "amount": 1}
    assert score(client, "Cat") == {"valid": True, "score": 395.61, "rewards": [iron, gold]}
    for miss in (("cat", "false"), ("xqzt",), ("c4t",), ("",)):
        assert score(client, *miss) == {"valid": False, "score": 0, "rewards": []}
    publish(word_game(arithmetic="CHARMEDCHARS"))
    assert [each["amount"] for each in score(client, "cat")["rewards"]] == [4, 2]


def test_each_server_is_scored_by_its_own_game(db, client):
    for name, length in (("east", 3), ("west", 4)):
        publish(word_game(id=name, sameColorLength=length), servers=[name])
    for name, valid in (("east", True), ("west", False)):
        answer = client.get(f"/api/v1/words/score/?word=cat&same_color=true&server={name}")
        assert answer.json()["valid"] is valid


def test_staff_change_the_dictionary(db, client):
    vocabulary.rule_on_words("cat", False, actor="test")
    vocabulary.rule_on_words("Zzyzx", True, actor="test")
    listed = "Éléphant\r\nchat/S\r\ncat\r\n\r\narc-en-ciel\r\n".encode("utf-16")
    assert vocabulary.upload_list("fr.txt", listed, actor="test") == (3, 1)
    tried = ("cat", "dog", "zzyzx", "éléphant", "chat")
    assert [word for word in tried if score(client, word)["valid"]] == list(tried[2:])
    with pytest.raises(RefusedError, match="one word"):
        vocabulary.upload_list("a.png", b"\x89PNG\r\n\x1a\n", actor="test")
    vocabulary.use_built_in_list(actor="test")
    vocabulary.rule_on_words("cat", None, actor="test")
    assert all(score(client, word)["valid"] for word in tried[:3])


@pytest.mark.parametrize(
    "line", ["{}. {}", "{} {}", "{},{},9", '"{}";"{}"', "{}\t0.5\t{}", "  {}) {}"]
)
def test_a_list_may_have_numbers_before_its_words(db, line):
    listed = "\n".join(line.format(*each) for each in enumerate(["cat", "door", "lever"], 1))
    assert vocabulary.upload_list("ranks.csv", f"{listed}\n3d".encode(), actor="test") == (3, 1)
    assert bytes(ListPart.objects.get().lines).split() == [b"cat", b"door", b"lever"]


def test_the_pack_has_a_picture_of_its_own_for_each_item(db, client):
    response = client.get("/words/pack.zip")
    assert response["ETag"] == f'"{hashlib.sha1(response.content).hexdigest()}"'
    pack, pictures = ZipFile(BytesIO(response.content)), set()

    def read(folder, address, suffix):
        return pack.read(f"assets/{address.replace(':', f'/{folder}/')}.{suffix}")

    for item in ITEMS:
        model = json.loads(read("items", item, "json"))["model"]["model"]
        (texture,) = json.loads(read("models", model, "json"))["textures"].values()
        pictures.add(read("textures", texture, "png"))
    assert len(pictures) == len(ITEMS)


def test_a_jackpot_is_paid_once_when_two_right_guesses_race(hub):
    publish(word_game())
    wire, names = hub.wire(add_server("nether", actor="test"), features=["words"]), ("Al", "Bo")
    for name in names:
        wire.send(events.join(name, (0, 64, 0)), arrive(name, "nether", "fortress"))
    code = str(Structure.objects.get().code)
    asked = wire.send(*(strike(n, row(code, start=(0, 64, z))) for z, n in enumerate(names)))
    paid = dropped(wire.send(*map(taken, events.of_type(asked, "take_blocks"))))
    assert paid == [("BLAZE_ROD", 12), *((f"cyan_{digit}", 1) for digit in code)]
    win = Guess.objects.get(outcome="correct")
    assert (str(win.player), Guess.objects.count()) == (events.uuid_of("Al"), 2)
    assert hub.get("/api/v1/leaderboards/words/?board=codes").json()["results"][0]["codes"] == 1
    win.id = uuid4()
    with pytest.raises(IntegrityError):
        win.save()

    erase_player(win.player, actor="test")
    assert (Structure.objects.get().claimed, Guess.objects.count()) == (True, 1)
    give_blocks(UUID(events.uuid_of("Bo")), "yellow", "q", actor="test")
    assert wire.await_effect(type="give_item")[-1]["item"]["id"] == "charmedchars:yellow_q"
    wire.send(events.command("Bo", "structuredb purge all", "charmedchars.blocks"))
    assert (Structure.objects.count(), wire.errors) == (0, [])
