import re
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from puzzles.content.models import Entry
from puzzles.play.models import HeldReward
from puzzles.servers.actions import register_server
from puzzles.servers.models import Stream
from puzzles.words.models import GlassingSwitch, Structure
from tests.stats.plays import name
from tests.support.draft import draft, publish
from tests.support.events import uuid_of
from tests.support.staff import signed_in
from tests.support.words import built_in_words, word_game


@pytest.fixture
def owner(db):
    built_in_words()
    return signed_in()


def post(client, path, **fields):
    return client.post(f"/console/words/{path}", fields, follow=True).text


def test_the_tester_reads_the_draft_and_the_calculator_the_release(owner, client):
    draft(word_game(wordRewards=[{"material": "DIAMOND", "base": 2}]))
    assert "2 Diamonds" in owner.get("/console/words/?word=cat").text
    public = client.get("/words/?word=cat").text
    assert all(part in public for part in ("395.61", "3 Iron Ingots", "at least 4 letters"))


def test_a_game_is_called_live_only_while_a_server_plays_it(owner, client):
    def standing():
        said = re.search(r"which is (.*?)\.", owner.get("/console/words/").text)[1]
        return said, "No server runs the word game" not in client.get("/words/").text

    draft(word_game())
    assert standing() == ("not published yet", False)
    publish()
    assert standing() == ("published, but no hosted server plays it", False)
    Stream.objects.create(server=register_server("nether", actor="test"), features=["words"])
    assert standing() == ("live", True)
    Entry.objects.update(enabled=False)
    assert standing() == ("switched off, but live until you publish", True)
    publish()
    assert standing() == ("switched off", False)


def test_the_dictionary(owner):
    listed = SimpleUploadedFile("de.txt", "Straße\nKatze\nad hoc\n".encode())
    assert "2 words. Left out 1" in post(owner, "dictionary/upload/", file=listed)
    assert "Blocked" in post(owner, "dictionary/rule/", words="katze", allowed="false")
    assert "not in the dictionary" in owner.get("/words/?word=Katze").text
    assert "None yet" in post(owner, "dictionary/rule/", words="katze")
    assert "274,137 words" in post(owner, "dictionary/reset/")


def test_structures_gifts_and_glassing(owner):
    name({uuid_of("Steve"): "Steve"})
    for kind, code in (("fortress", 731), ("bastion", 732)):
        last = Structure.objects.create(world="hell", kind=kind, chunk_x=1, chunk_z=2, code=code)
    last.claimed = True
    last.save()
    won = {"number": 732, "outcome": "correct", "made_at": timezone.now()}
    last.guesses.create(id=uuid4(), player=uuid_of("Steve"), **won)
    page = owner.get("/console/words/structures/?kind=bastion").text
    assert ("Won by Steve" in page, ">731<" in page) == (True, False)
    assert f'purge/?only={last.pk}"' in page
    assert 'purge/?kind=bastion"' in page
    assert "Nobody called Al" in post(owner, "structures/purge/?finder=Al")
    assert "Forgot 1 structure." in post(owner, "structures/purge/?kind=bastion")
    assert Structure.objects.get().code == 731
    assert "Sent Steve 3 blocks" in post(owner, "give/", player="steve", color="cyan", text="tot")
    assert [each.effect["item"]["amount"] for each in HeldReward.objects.order_by("pk")] == [2, 1]
    server = register_server("nether", actor="test")
    assert "Switched on" in post(owner, f"glassing/{server.pk}/", enabled="true")
    post(owner, f"glassing/{server.pk}/")
    assert not GlassingSwitch.objects.exists()
