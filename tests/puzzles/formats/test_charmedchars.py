import sqlite3
from contextlib import closing

import pytest

from puzzles.content.models import Entry
from puzzles.formats.charmedchars.importing import import_charmedchars
from puzzles.words.models import Structure
from stats.core.errors import RefusedError
from tests.support.events import uuid_of

TIER = "[{materialName: coal, minimumRewardCount: 2, multiplier: 0.5, maximumRewardCap: 9, x: 1}]"
PLUGINS = f"""
letter-blocks: {{fortune-multipliers: {{1: 2.5, 2: 3.5}}, Drop: {TIER}}}
scoring: {{base-multiplier: 10}}
exclude:
  from: {{==: org.bukkit.Location, world: hub, x: -3.0, y: 0.0, z: -4.0}}
  to: {{==: org.bukkit.Location, world: hub, x: 3.0, y: 0.0, z: 4.0}}
"""
DESCRIBED = f"""
letter-blocks: {{drop-chance: 0.1, looting-multipliers: {{1: 1.5}}}}
Drop: {TIER}
bastion-reward: {{material: GOLD_BLOCK, quantity: 3}}
"""


def run(folder, text, **options):
    (folder / "config.yml").write_text(text)
    return import_charmedchars(folder, actor="test", **options)


def test_the_plugins_layout_and_its_structures(db, tmp_path):
    with closing(sqlite3.connect(tmp_path / "structures.db")) as database:
        database.execute(
            "CREATE TABLE nether_structures AS SELECT 'hell' world_name, 3 chunk_x, -4 chunk_z,"
            " 'BASTION_REMNANT' structure_type, 375 assigned_number, 1 rewards_dispensed,"
            f" '{uuid_of('Steve')}' discovered_by, 1790000000000 discovered_at"
        )
    assert "1 read, 1 new" in str(run(tmp_path, PLUGINS, dry_run=True))
    assert not Entry.objects.exists()
    report = run(tmp_path, PLUGINS)
    assert report.config.unused == ["scoring.base-multiplier", "letter-blocks.Drop[0].x"]
    data, structure = Entry.objects.get().data, Structure.objects.get()
    assert (data["arithmetic"], data["drops"]["multipliers"]) == ("CHARMEDCHARS", [2.5, 3.5])
    assert data["exclude"][0]["from"]["z"] == -4
    assert structure.site == ("hell", "bastion", 3, -4)
    assert (structure.code, structure.claimed) == (375, True)
    assert str(run(tmp_path, PLUGINS)).endswith("Nothing changed.")


def test_the_described_layout(db, tmp_path):
    run(tmp_path, DESCRIBED)
    data = Entry.objects.get().data
    assert (data["arithmetic"], data["drops"]["chance"]) == ("ROUND_DOWN", 0.1)
    assert data["wordRewards"] == [
        {"material": "COAL", "threshold": 0, "base": 2, "perPoint": 0.5, "cap": 9}
    ]
    assert (data["bastionRewards"][0]["base"], data["fortressRewards"][0]["base"]) == (3, 12)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("letter-blocks: {drop-chance: 6%}", "letter-blocks.drop-chance: .* not '6%'"),
        ("Drop: [{materialName: COAL, multiplier: -1}]", r"Drop\[0\].multiplier"),
        ("Drop: coal", "should be a list"),
        ("motd: hello", "none of the keys"),
    ],
)
def test_a_bad_file_is_refused_with_its_key(db, tmp_path, text, cause):
    with pytest.raises(RefusedError, match=cause):
        run(tmp_path, text)


def test_the_report_names_a_config_that_was_not_unicode(db, tmp_path):
    (tmp_path / "config.yml").write_text(f"# Réglages{DESCRIBED}", encoding="cp1252")
    assert "config.yml is not Unicode" in str(import_charmedchars(tmp_path, actor="test"))
