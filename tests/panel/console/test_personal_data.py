import json
from uuid import UUID

import pytest
from django.apps import apps
from django.utils import timezone

from puzzles.formats.importing import import_typewriter
from puzzles.formats.kept import Packed, unpack
from puzzles.formats.models import ImportedFact, KeptFile
from puzzles.play import models
from puzzles.play.personal_data import COLUMNS
from puzzles.rules.events import Point
from puzzles.rules.state import Delay, Player
from puzzles.servers.encoding import to_json
from puzzles.servers.models import NoticeBatch
from stats.actions.moderation import merge_players
from stats.actions.strikes import strike_score
from tests.stats.plays import ALEX, DUCK, NAMES, STEVE, board, chained, name, play, read
from tests.support.hub import ROOT
from tests.support.staff import words
from tests.support.stored import put_on

#: Models that name players, and that an erasure reaches by code of their own, or by pruning.
ERASED_OTHERWISE = {
    "formats.KeptFile",
    "play.JournalPage",
    "play.SentEffect",
    "servers.NoticeBatch",
}
#: By app, the models that hold nothing of a player.
IMPERSONAL = {
    "content": "Entry Page PageRevision Release Renaming Revision Schedule Snippet SnippetRevision",
    "formats": "ExportedArtifact",
    "link": "Arrival Conflict Connection Link ServerFile",
    "play": "AreaRecord CommitTurn HubHeartbeat Restore",
    "servers": "GameServer ItemFrame PaintedBlock PlacedSchematic Stream TerrainColumn "
    "BlocksVersion ExtensionFile ViewedChunk World WorldChunk WorldRefresh",
    "words": "GlassingSwitch ListPart Structure Vocabulary",
}


def test_every_model_is_listed_for_erasure_or_known_to_need_none():
    ours = {
        each._meta.label: each
        for each in apps.get_models()
        if each.__module__.startswith("puzzles.")
    }
    impersonal = [f"{app}.{name}" for app, names in IMPERSONAL.items() for name in names.split()]
    assert sorted(ours) == sorted([*COLUMNS, *ERASED_OTHERWISE, *impersonal])
    for label, model in ours.items():
        telltale = {"player", "group"} & {field.name for field in model._meta.concrete_fields}
        assert label in ERASED_OTHERWISE or telltale <= set(COLUMNS.get(label, ())), label


def leave_traces(player, number):
    now, group, server = timezone.now(), str(player), models.GameServer.objects.get()
    put_on(server, state := Player(group, NAMES[player], Point(world="world", x=0, y=0, z=0)))
    reward = {"type": "give_item", "player": group, "item": {"material": "EMERALD"}}
    delay = to_json(Delay(group, "wait", 0, state))
    models.PendingDelay.objects.create(id=player, server=server, player=player, state=delay)
    models.SentEffect.objects.create(server=server, number=number, effect=reward)
    models.HeldReward.objects.create(player=player, effect=reward)
    models.WithheldReward.objects.create(player=player, effect=reward)
    models.Fact.objects.create(entry="opened", group=group, value=3, updated_at=now)
    models.ChainProgress.objects.create(player=player, chain="c", puzzle="vault", started_at=now)
    models.Completion.objects.create(player=player, puzzle="vault")
    models.GroupSolve.objects.create(group=group, puzzle="vault")
    ImportedFact.objects.create(entry="opened", group=group, value=3, last_update=1)


@pytest.fixture
def _three_players(token):
    chained("vault", "maze")
    name(NAMES)
    for number, player in enumerate(NAMES):
        play(player)
        read("lobby", (player, 3, 1, 5000), entry="maze", reread=True)
        strike_score(player, "maze", actor="test")
        leave_traces(player, number)
    merge_players(DUCK, STEVE, actor="test")
    rest = {
        "states": {str(STEVE): {"vault": {"progress": 2}}, DUCK.hex.upper(): {}, str(ALEX): {}},
        "stats": {},
        "puzzlehubGroupSolves": {"vault": [str(STEVE), "red"]},
    }
    Packed.of(KeptFile.Kind.ARTIFACT, "states", json.dumps(rest).encode()).keep("survival")


def tables_naming(player):
    """Notice batches aside, which are pruned within the hour."""
    dumps = {
        model.__name__: str(list(model._base_manager.values()))
        for model in apps.get_models()
        if model is not NoticeBatch
    }
    dumps["KeptFile"] = str([unpack(file) for file in KeptFile.objects.all()])
    return {table for table, dump in dumps.items() if player.hex in dump.replace("-", "").lower()}


@pytest.mark.usefixtures("_three_players")
def test_an_export_holds_all_that_is_theirs_and_nothing_of_others(moderator):
    answer = moderator.post(f"/console/players/{STEVE}/export/")
    data = answer.json()

    assert "attachment" in answer["Content-Disposition"]
    assert len(data["runs"]) == len(data["struck_scores"]) == len(data["imported_totals"]) == 2
    for uuid in (STEVE, DUCK):
        assert sum(map(len, data["play"][str(uuid)].values())) == 11
    assert data["play"][str(STEVE)]["play_journalpage"][0]["state"]["name"] == "Steve"
    assert data["imported_artifacts"][0]["states"][str(STEVE)] == {"vault": {"progress": 2}}
    assert str(ALEX) not in answer.text


@pytest.mark.usefixtures("_three_players")
def test_an_erasure_leaves_no_table_that_names_them(moderator):
    page, others = f"/console/players/{STEVE}/", tables_naming(ALEX)
    assert "Nothing was erased" in words(moderator.post(f"{page}erase/", follow=True))
    assert tables_naming(STEVE) >= others >= {"Strike", "Growth"}

    answer = moderator.post(f"{page}erase/", {"confirm": "Erase"}, follow=True)

    assert "Erased player" in words(answer)
    assert tables_naming(STEVE) == tables_naming(DUCK) == set()
    assert tables_naming(ALEX) == others
    assert "has been erased" in words(moderator.post(f"{page}export/", follow=True))

    moderator.post(f"{page}readmit/")
    play(STEVE)
    assert len(board()) == 2


def test_someone_whom_only_facts_name_can_be_erased(moderator, token):
    leave_traces(STEVE, 1)
    moderator.post(f"/console/players/{STEVE}/erase/", {"confirm": "erase"})
    assert tables_naming(STEVE) == set()


def test_importing_the_same_files_again_does_not_bring_them_back(moderator):
    folder, player = ROOT / "tests/samples/door", UUID("aaaaaaaa-0000-4000-8000-000000000001")
    import_typewriter(folder, actor="test")
    assert {"Fact", "ImportedFact", "ImportedTotal"} <= tables_naming(player)
    moderator.post(f"/console/players/{player}/erase/", {"confirm": "erase"})

    import_typewriter(folder, actor="test", server="survival")

    assert tables_naming(player) == set()


@pytest.mark.usefixtures("_three_players")
def test_a_merged_uuid_is_exported_and_erased_with_the_rest_of_the_player(moderator):
    whole = moderator.post(f"/console/players/{STEVE}/export/").json()
    assert moderator.post(f"/console/players/{DUCK}/export/").json() == whole

    moderator.post(f"/console/players/{DUCK}/erase/", {"confirm": "erase"})

    assert tables_naming(STEVE) == tables_naming(DUCK) == set()


def test_an_export_gives_nobody_a_profile(moderator, token):
    leave_traces(STEVE, 1)
    data = moderator.post(f"/console/players/{STEVE}/export/").json()
    assert (data["player"], len(data["play"][str(STEVE)]["play_fact"])) == (None, 1)
    assert moderator.get(f"/players/{STEVE}/").status_code == 404
