"""Reading what an extension says of its types, and checking entries by it."""

from itertools import pairwise

import pytest

from puzzles.rules.extensions.described import Extension, NoExtensionError, version_order
from puzzles.rules.validation import Placed, check
from tests.support import entries
from tests.support import extensions as made
from tests.support.entries import entry
from tests.support.extensions import FOLK, NOWHERE, STORY, type_in

TYPES = {**Extension.of(FOLK).types, **Extension.of(STORY).types}


def problems(*listed):
    """The path and the code of each problem of the first entry."""
    placed = []
    for data in listed:
        kind = TYPES.get(data["type"])
        placed.append(Placed(data, kind.page_types[0] if kind else "static", described=kind))
    found = [problem for index, problem in check(placed) if index == 0]
    assert all(problem.severity == "warning" for problem in found)
    return [(".".join(map(str, problem.path)), problem.code) for problem in found]


def test_a_new_entry_is_what_typewriters_panel_writes():
    assert TYPES["npc_instance"].new_entry() == {
        "id": "", "name": "npc_instance", "type": "npc_instance", "_genericBlueprint": None,
        "definition": None, "spawnLocation": NOWHERE, "data": [],
    }  # fmt: skip
    sampler = TYPES["sampler"].new_entry()
    assert [sampler[name] for name in ("count", "mood", "pattern", "scores", "novel")] == [
        3, "CALM", "", {}, {"height": 1.5},
    ]  # fmt: skip
    assert sampler["shape"] == {"case": "ball", "value": {"radius": 2.0}}
    assert sampler["exit"] == {"enabled": False, "value": NOWHERE}


@pytest.mark.parametrize("name", TYPES)
def test_a_new_entry_has_no_problem_but_those_of_its_type(name):
    expected = {"old_wave": [("", "deprecated")], "random_variable": [("", "variable_kind")]}
    assert problems(TYPES[name].new_entry() | {"id": "new"}) == expected.get(name, [])


@pytest.mark.parametrize(
    ("tags", "page_types"),
    [
        ("manifest static", ["static", "manifest"]),
        ("manifest trigger", ["sequence", "manifest"]),
        ("cinematic", ["cinematic"]),
        ("speaker", ["static"]),
    ],
)
def test_tags_choose_the_type_of_page(tags, page_types):
    assert type_in(made.described("X", made.kind("x", tags, {})), "x").page_types == page_types


def test_each_editor_has_its_control_and_an_unknown_one_follows_its_shape():
    fields = TYPES["sampler"].schema["properties"]
    assert {name: field["x-widget"] for name, field in fields.items() if "x-widget" in field} == {
        "pattern": "regex", "token": "uuid", "tint": "colour", "push": "vector", "wait": "range",
        "when": "cron", "prize": "item", "tool": "material", "exit": "optional", "shape": "case",
        "scores": "map",
    }  # fmt: skip
    assert fields["novel"]["properties"] == {"height": {"type": "number", "default": 0.0}}
    assert fields["count"] == {
        "type": "integer", "default": 3, "minimum": 1, "maximum": 9, "description": "How many.",
    }  # fmt: skip


def test_a_known_editor_with_another_shape_and_an_unknown_kind_still_get_a_field():
    fields = {"time": made.custom("duration", made.text(), "1s"), "next": {"kind": "tuple"}}
    schema = type_in(made.described("X", made.kind("x", "static", fields)), "x").schema
    assert schema["properties"]["time"] == {"type": "string", "default": "1s"}
    assert schema["properties"]["next"] == {}


def test_a_broken_type_is_named_and_the_rest_count():
    broken = made.kind("broken", "static", {"rows": {"kind": "list"}})
    extension = Extension.of(made.described("X", broken, 7, made.kind("whole", "static", {})))
    assert list(extension.types) == ["whole"]
    assert extension.faults[0] == (
        "The type broken was left out: a blueprint of the kind list has no type, "
        "at dataBlueprint.fields.rows."
    )
    assert extension.faults[1].startswith("The type 2 was left out")


@pytest.mark.parametrize("content", [{}, {"extension": "X"}, made.described("X") | {"entries": 1}])
def test_a_file_that_describes_no_extension_is_refused(content):
    with pytest.raises(NoExtensionError):
        Extension.of(content)


def test_a_beta_comes_before_its_release():
    versions = ["0.8.0", "0.9.0-beta-99", "0.9.0-beta-161", "0.9.0", "0.10.0"]
    assert all(version_order(a) < version_order(b) for a, b in pairwise(versions))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"count": 10}, ("count", "bad_value")),
        ({"count": "many"}, ("count", "bad_value")),
        ({"count": 1.5}, ("count", "bad_value")),
        ({"mood": "SAD"}, ("mood", "bad_value")),
        ({"pattern": "(open"}, ("pattern", "bad_regex")),
        ({"when": "at noon"}, ("when", "bad_cron")),
        ({"wait": {"start": 5, "end": 1}}, ("wait.end", "bad_range")),
        ({"shape": {"case": "cone", "value": {}}}, ("shape", "bad_value")),
        ({"shape": {"case": "box", "value": {"side": []}}}, ("shape.value.side", "bad_value")),
        ({"scores": {"nobody": 1}}, ("scores.nobody", "dangling")),
        ({"novel": {"height": "tall"}}, ("novel.height", "bad_value")),
        ({"stops": {}}, ("stops", "bad_value")),
    ],
)
def test_a_wrong_value_is_a_warning_on_its_field(fields, expected):
    assert problems(entry("it", "sampler", prize=entries.item("STONE"), **fields)) == [expected]


def test_what_typewriter_reads_is_no_problem():
    fields = {"count": "4", "pattern": r"\p{L}+", "exit": {"enabled": False, "value": 7}}
    assert problems(entry("it", "sampler", prize=entries.item("STONE"), extra=[1], **fields)) == []


def test_a_reference_must_name_an_entry_with_one_of_its_tags():
    npc = entry("npc", "npc_instance", definition="opened", data=["glow", "saddle", "gone"])
    others = entries.fact(), entry("glow", "glow_data"), entry("saddle", "saddle_data")
    assert problems(npc, *others) == [
        ("definition", "wrong_kind"), ("data.1", "wrong_kind"), ("data.2", "dangling"),
    ]  # fmt: skip


def test_references_are_found_inside_rows_and_may_name_an_unknown_type():
    rows = [{"text": "Yes", "triggers": ["strange", "gone"]}]
    asking = entry("ask", "option", speaker=None, options=rows)
    assert problems(asking, entry("strange", "unread")) == [("options.0.triggers.1", "dangling")]


def test_a_variable_must_give_what_its_field_takes():
    def giving(blueprint):
        return entry("pick", "random_variable", values=[], _genericBlueprint=blueprint)

    line = entry("line", "spoken", text=entries.variable("pick"))
    assert problems(line, giving(made.text())) == []
    assert problems(line, giving(made.whole())) == [("text", "variable_kind")]
    assert problems(line) == [("text", "dangling")]
    timed = entry("line", "spoken", duration=entries.variable("pick"))
    assert ("duration", "no_variable") in problems(timed, giving(made.whole()))
    assert problems(giving(made.whole()) | {"values": [1, "two"]}) == [("values.1", "bad_value")]


def test_segments_keep_to_their_lengths_and_do_not_overlap():
    spans = (0, 50), (40, 60), (70, 75), (90, 80)
    segments = [{"startFrame": start, "endFrame": end} for start, end in spans]
    assert problems(entry("words", "subtitles", segments=segments)) == [
        ("segments.2.endFrame", "bad_value"),
        ("segments.3.endFrame", "bad_range"),
        ("segments.1.startFrame", "segments_overlap"),
    ]


def test_an_entry_on_the_wrong_type_of_page_is_a_warning():
    placed = Placed(entry("line", "spoken"), "static", described=TYPES["spoken"])
    [(_, problem)] = check([placed])
    assert problem.message == "This type of entry belongs on a sequence page."


def test_a_description_that_would_stall_the_catalog_is_refused():
    def nested(depth):
        return made.var(made.list_of(nested(depth - 1)), []) if depth else made.text()

    kinds = [made.kind(f"deep{depth}", "static", {"x": nested(depth)}) for depth in (4, 5)]
    extension = Extension.of(made.described("Deep", *kinds))
    assert list(extension.types) == ["deep4"]
    assert "deep5 was left out: its variables are nested more than 4 deep" in extension.faults[0]
    with pytest.raises(NoExtensionError, match="limit of 2,000 types"):
        Extension.of(made.described("Many", *kinds[:1] * 2001))
