"""What a Paper server would do with a page, as the API says it and mends it."""

import pytest

from puzzles.content.models import Entry, Snippet
from puzzles.content.queries.snapshot import Snapshot
from puzzles.link.models import ServerFile
from puzzles.servers.actions import register_server
from tests.support.draft import ACTOR, draft
from tests.support.entries import (
    LEVERS,
    NEAR_LEVERS,
    chain,
    entry,
    fact,
    give,
    item,
    levers,
    setter,
    variable,
)
from tests.support.game import Game
from tests.support.paper_rows import arrived, linked, take_in_names

EMERALDS = {
    "case": "custom_item",
    "value": {"components": item("EMERALD")["value"]["components"][:1]},
}
SNIPPET = "content.puzzle.play.max_attempts"


def artifact(key="stats"):
    return entry(key, "puzzle_artifact", artifactId="5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913")


def problems(api, *codes):
    return [each for each in api.get("draft/problems")["problems"] if each["code"] in codes]


def apply(api, problem):
    """As a program would, with the fix's whole fields."""
    fix, row = problem["fix"], Entry.objects.get(pk=problem["entry"])
    draft(*fix["additions"], servers=fix["servers"])
    api.edit(row, data=row.data | fix["values"])


@pytest.mark.parametrize(
    ("data", "code", "mended"),
    [
        (entry("a", "remove_item", item=EMERALDS), "removes_all", {"item": item("EMERALD")}),
        (entry("a", "set_block", material="minecraft:stone"), "spelling", {"material": "STONE"}),
        (entry("a", "random_trigger", amount=None), "null_value", {"amount": 1}),
        (entry("a", "cron_fact", cron="0 4 * * 0-4"), "cron_dialect", {"cron": "0 4 * * 1-4,7"}),
    ],
)
def test_a_harm_blocks_a_publish_once_a_linked_server_would_get_it(api, data, code, mended):
    [row] = draft(data)
    assert [each["severity"] for each in problems(api, code)] == ["warning"]
    linked()
    [problem] = problems(api, code)
    assert problem["severity"] == "error"
    assert problem["message"].startswith("On survival (linked): ")
    api.post("releases", status=400)
    arrived(row)
    assert [each["severity"] for each in problems(api, code)] == ["warning"]
    assert Entry.objects.get().data == data
    apply(api, problem)
    assert (Entry.objects.get().data, problems(api, code)) == (data | mended, [])


def test_what_is_written_is_spelled_for_typewriter_and_what_was_imported_is_kept(api):
    [imported] = draft(entry("old", "spawn_particles", particle="flame", count=None))
    new = entry("new", "set_block", material="minecraft:stone", triggers=None)
    [added] = api.post("entries", [{"page": imported.page_id, "data": new}], 201)
    assert added["data"] == entry("new", "set_block", material="STONE")
    sent = imported.data | {"speed": None, "name": "sparks"}
    for _ in range(2):
        [saved] = api.edit(imported, data=sent)
        assert (saved["version"], saved["data"]) == (2, imported.data | {"name": "sparks"})


def test_a_fix_can_be_undone(api):
    [row] = draft(entry("a", "set_block", material="stone"))
    apply(api, problems(api, "spelling")[0])
    [undone] = api.edit(Entry.objects.get(), data=row.data)
    assert undone["data"] == row.data


def test_names_are_held_against_minecraft_and_each_servers_version(api):
    take_in_names()
    for name, version in {"old": "1.21.1", "between": "1.21.2", "new": "1.21.10", "x": ""}.items():
        linked(name, minecraft=version)
    draft(
        *(
            entry(name, "set_block", material=name)
            for name in ("STONE", "STOEN", "DIAMOND", "CHAIN")
        ),
        entry("log", "set_block", material="PALE_OAK_LOG"),
        give("water", "WATER"),
        entry("happy", "spawn_particles", particle="VILLAGER_HAPPY"),
        *(
            entry(name, "add_potion_effect", potionEffect=name)
            for name in ("slow", "unluck", "fly")
        ),
        entry("chime", "play_sound", sound={"soundId": {"value": "BLOCK_NOTE_BLOCK_CHIME"}}),
        entry("own", "play_sound", sound={"soundId": {"value": "temple:gong"}}),
    )
    keys = dict(Entry.objects.values_list("pk", "key"))
    unknown = problems(api, "unknown_name")
    assert {keys[each["entry"]] for each in unknown} == {
        "STOEN", "DIAMOND", "water", "happy", "fly", "chime",
    }  # fmt: skip
    versions = problems(api, "name_version")
    assert sorted(each["message"] for each in versions) == [
        "On new (linked): CHAIN is not in its Minecraft 1.21.10. The last to have it was 1.21.8.",
        "On old (linked): PALE_OAK_LOG is newer than its Minecraft 1.21.1. Version 1.21.3 has it.",
    ]
    assert {each["severity"] for each in unknown + versions} == {"warning"}


def test_a_second_artifact_is_an_error_on_the_one_that_the_server_did_not_bring(api):
    [added] = draft(artifact("added"))
    arrived(*draft(artifact("own"), servers=["survival"]))
    linked("lobby")
    assert {each["severity"] for each in problems(api, "second_artifact")} == {"warning"}
    linked("survival")
    [error] = [each for each in problems(api, "second_artifact") if each["severity"] == "error"]
    assert error["entry"] == added.pk
    assert error["message"].startswith(
        "On survival (linked): It already has the Puzzle Artifact own"
    )


def test_a_missing_artifact_is_added_only_where_there_is_none(api):
    draft(levers())
    assert problems(api, "no_artifact")[0]["fix"]["servers"] is None
    draft(artifact(), servers=["survival"])
    register_server("lobby", actor=ACTOR)
    assert problems(api, "no_artifact")[0]["fix"]["servers"] == ["lobby"]


def test_a_colour_code_in_a_snippet_blocks_a_publish_unless_a_linked_server_has_it(api):
    Snippet.objects.create(key=SNIPPET, value="§cNo")
    Snippet.objects.create(key="shop.title", value="§6Shop")
    ours, theirs = problems(api, "legacy_code")
    assert (ours["severity"], ours["snippet"], ours["page"]) == ("error", SNIPPET, None)
    assert ours["fix"]["changes"] == [{"path": [], "before": "§cNo", "after": "<red>No"}]
    assert theirs["severity"] == "warning"
    assert f"snippet {SNIPPET}" in str(api.post("releases", status=400))
    content = "content:\n  puzzle:\n    play:\n      max_attempts: §cNo\n".encode()
    ServerFile.objects.create(link=linked(), path="snippets.yml", digest="", content=content)
    assert {each["severity"] for each in problems(api, "legacy_code")} == {"warning"}


def test_what_linked_servers_lack_is_marked(api):
    types = {kind["blueprint"]: kind for kind in api.get("entry-types")["types"]}
    assert (types["word_game"]["hub_only"], types["give_item"]["hub_only"]) == (True, False)
    fields = types["puzzle_pedestal"]["schema"]["properties"]
    assert {name for name in fields if fields[name].get("x-hub-only")} == {
        "solveOnce",
        "resetOnWrong",
    }
    marks = {each["key"]: each["hub_only"] for each in api.get("snippets")}
    assert (marks[SNIPPET], marks["content.puzzle.play.hub_away"]) == (False, True)


PAYING = {
    "no fact": [levers(onComplete="reward")],
    "its own fact": [levers(onComplete="reward", fact="opened"), fact()],
    "solveOnce": [levers(onComplete="reward", solveOnce=True)],
    "a fact that is spent": [
        levers(onComplete="reward", fact="opened"),
        fact(),
        setter("buy", "opened", 0),
    ],
    "a fact that fades": [
        levers(onComplete="reward", fact="opened"),
        entry("opened", "timed_fact", duration=9000),
    ],
    "everyone's fact": [
        levers(onComplete="reward", fact="opened"),
        fact(group="all"),
        entry("all", "global_group"),
    ],
    "in a chain": [levers(onComplete="reward", fact="opened"), fact(), chain("door")],
    "watched": [levers(onComplete="reward"), entry("done", "puzzle_solved_fact", puzzleId="door")],
}


@pytest.mark.parametrize("case", PAYING)
def test_pay_only_once_needs_no_field_of_the_hubs(api, case):
    linked()
    draft(*PAYING[case], give())
    [problem] = problems(api, "farmable", "solve_once")
    assert problem["fix"]["label"] == "Pay only once"
    assert "solveOnce" not in problem["fix"]["values"]
    apply(api, problem)
    assert problems(api, "farmable", "solve_once", "dangling", "wrong_kind") == []

    pages = Snapshot.of_draft().pages
    game = Game(*(row.data | {"solveOnce": False} for page in pages for row in page.entries))
    for name in ("Steve", "Alex"):
        player = game.join(name, NEAR_LEVERS)
        for _ in range(2):
            for lever in LEVERS:
                player.click(lever)
            if case == "a fact that is spent":
                player.do("trigger", entry="buy")
            game.wait(10)
            player.die_and_respawn(NEAR_LEVERS)
        assert [each["type"] for each in player.effects].count("give_item") == 1
        solves = sum("Puzzle completed" in each.get("text", "") for each in player.effects)
        assert solves == (2 if case in ("in a chain", "watched") else 1)


def test_a_fact_that_moves_behind_the_criteria_is_raised_by_the_same_amount(api):
    linked()
    draft(levers(fact="opened", amount=variable("prize")), fact(), chain("door"))
    [payment] = problems(api, "farmable")[0]["fix"]["additions"]
    assert payment["modifiers"] == [{"fact": "opened", "operator": "+", "value": variable("prize")}]


def test_a_page_that_no_linked_server_runs_keeps_solve_once(api):
    linked()
    draft(levers(onComplete="reward"), give(), servers=["lobby"])
    assert problems(api, "farmable")[0]["fix"]["values"] == {"solveOnce": True}


@pytest.mark.parametrize("name", ["%player%", "{player}", "{PLAYER_NAME}", "<player>"])
@pytest.mark.parametrize("blueprint", ["console_run_command", "player_run_command"])
def test_another_plugins_name_for_the_player_is_mended(api, blueprint, name):
    draft(entry("pay", blueprint, command=f"give {name} apple\nsay {name} %player_world%"))
    [problem] = problems(api, "unfilled_name")
    apply(api, problem)
    mended = "give %player_name% apple\nsay %player_name% %player_world%"
    assert (Entry.objects.get().data["command"], problems(api, "unfilled_name")) == (mended, [])
