"""What each release stored opens whole, and its play carries on."""

import json
import shutil
from zipfile import ZipFile

import pytest
from django.db import connection

from puzzles.play.actions.withheld import release_rewards
from puzzles.play.models import WithheldReward
from tests.releases.making import DELAY, FEATURES, OUT_OF_ROOM, SAMPLES, paper_server
from tests.support import entries, events, words
from tests.support.hub import Hub, Wire, eventually
from tests.support.paper import STEVE

RELEASES = sorted(folder.name for folder in SAMPLES.iterdir())


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_data_folder_opens(fresh_hub, release):
    with ZipFile(SAMPLES / release / "data.zip") as archive:
        archive.extractall(fresh_hub.data)
    carry_on(fresh_hub.start(), release)
    assert list(fresh_hub.data.glob("backups/before-upgrade-*"))


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_backup_restores(idle_hub, release):
    connection.close()
    backup = shutil.copy(SAMPLES / release / "backup.zip", idle_hub.folder)
    assert "1 reward was waiting" in idle_hub.run("restore", backup).stdout
    assert release_rewards(WithheldReward.objects.all(), actor="test") == 1
    carry_on(idle_hub.start(), release)


def carry_on(hub, release):
    game = json.loads((SAMPLES / release / "game.json").read_text())
    wire = Wire(hub, game["tokens"]["hosted"])
    wire.seq, wire.applied = game["seq"], game["applied"]
    # Until it has these three batches, the hub runs no timer by its own clock, which is years on.
    wire.hello(features=FEATURES, sent=wire.seq + 3)

    def send(*sent, after=0):
        game["at"] += 1000 * after
        effects = wire.send(*sent, at=game["at"])
        wire.applied = max(wire.applied, *(each.get("id", 0) for each in effects), 0)
        return effects

    def given(effects):
        names = {events.uuid_of(name): name for name in ("Noor", "Kai", "Ari", "Sam")}
        return [
            (names[e["player"]], e["item"]["material"])
            for e in events.of_type(effects, "give_item")
        ]

    def board(entry, *figures, slug=""):
        rows = hub.get(f"/api/v1/leaderboards/{entry}/?board={slug}").json()["results"]
        return {row["player"]["name"]: [row[each] for each in figures] for row in rows}

    assert given(send(events.move("Ren", OUT_OF_ROOM))) == [("Sam", "EMERALD")]
    assert given(send(after=DELAY - 60)) == []
    assert given(send(after=60)) == [("Ari", "APPLE")]
    assert given(send(events.join("Noor", entries.FAR))) == [("Noor", "EMERALD")]

    solved = send(events.click("Kai", entries.LEVERS[2]))
    assert given(solved) == [("Kai", "EMERALD")]
    assert "finished" in events.texts(solved)
    assert board("door", "solves", "attempts") == {n: [1, 3] for n in ("Noor", "Sam", "Kai")}
    again = events.clicks("Kai", [entries.DIGITS[digit] for digit in (2, 0, 3)])
    rejoin = events.event("quit", "Kai"), events.join("Kai", entries.NEAR_DIGITS)
    assert given(send(*rejoin, *again)) == []

    assert board("room", "most_bonuses", "best_time_ms", slug="bonuses") == {"Ren": [1, 10_000]}

    asked = send(words.strike("Ari", words.row(str(game["code"]))))
    paid = send(*map(words.taken, events.of_type(asked, "take_blocks")))
    assert ("BLAZE_ROD", 12) in words.dropped(paid)
    assert board("words", "best_word", "words") == {"Ari": ["CAT", 1]}
    assert wire.errors == []

    # The linked server's history is there, and is not counted again.
    assert board("DoorLevers", "solves") == {"Steve": [3], "Alex": [1]}
    paper = paper_server(hub.folder / "paper")
    paper.play(STEVE, 4, 13, 5000)
    files = paper.files()
    with Hub(hub.folder / "agent", PUZZLEHUB_TOKEN=game["tokens"]["paper"]) as agent:
        agent.launch("link", str(paper.path), "--hub", hub.url)
        eventually(lambda: board("DoorLevers", "solves") == {"Steve": [4], "Alex": [1]})
    assert paper.files() == files
