"""Extensions' types in the catalog, and the list of their jars."""

from jsonschema import Draft202012Validator

from puzzles.content.models import Entry
from puzzles.rules import catalog
from tests.panel.api.test_files import changed, upload
from tests.support import entries
from tests.support import extensions as made
from tests.support.draft import draft, install
from tests.support.extensions import FOLK, OWN, STORY, jar
from tests.support.paper_rows import linked


def types(api):
    return {each["blueprint"]: each for each in api.get("entry-types")["types"]}


def test_extensions_types_are_listed_in_the_shape_of_the_hubs_own(api):
    own = types(api)
    install(FOLK, STORY, OWN)
    answer, listed = api.get("entry-types"), types(api)
    assert {name: listed[name] for name in catalog.ENTRY_TYPES} == own
    assert len(listed) == len(own) + len(FOLK["entries"]) + len(STORY["entries"])
    assert list(answer["variable_fields"]["puzzle_lever_order"]) == ["timeLimit"]
    for kind in listed.values():
        assert kind.keys() == own["puzzle_chain"].keys()
        schema = kind["schema"] | {"$defs": answer["definitions"]}
        Draft202012Validator(schema).validate(kind["blank"])
    spoken = listed["spoken"]
    assert [spoken[key] for key in ("title", "description", "colour", "page_type", "roles")] == [
        "Spoken", "What spoken does.", "#1e88e5", "sequence", ["action"],
    ]  # fmt: skip
    assert [each["names"] for each in spoken["sections"]] == [
        ["speaker", "text", "duration"], ["triggers"], ["criteria"],
    ]  # fmt: skip


def test_a_variable_of_a_kind_that_a_later_typewriter_adds_is_listed(api):
    later = made.var(made.blueprint("set", {"type": made.text()}), [])
    install(made.described("Later", made.kind("tagged", "static", {"tags": later})))
    assert [each["title"] for each in api.get("entry-types")["values"]] == ["Set"]


def test_each_version_of_a_type_names_the_servers_that_have_it(api):
    install(FOLK, server="lobby")
    older = made.described("Folk", made.kind("glow_data", "manifest", {}), version="0.8.0")
    install(older, server="survival")
    [old] = api.get("entry-types")["older_types"]
    new = types(api)["glow_data"]
    assert (old["version"], old["servers"]) == ("0.8.0", ["survival"])
    assert (new["version"], new["servers"]) == ("0.9.0", ["lobby"])


def test_a_jar_is_previewed_imported_listed_and_removed(api, api_as):
    mark = api.get("draft/problems")["extensions"]
    assert changed(upload(api, jar(FOLK), "Folk.jar", dry_run=True))["Extensions"] == 1
    assert "glow_data" not in types(api)
    upload(api_as("editor"), jar(FOLK), "Folk.jar")
    assert mark != api.get("draft/problems")["extensions"] == api.get("entry-types")["extensions"]
    [row] = api.get("extensions")
    assert (row["name"], row["types"], row["server"], row["is_linked"]) == ("Folk", 5, None, False)

    draft(entries.entry("glow", "glow_data"))
    api_as("viewer").send("delete", f"extensions/{row['id']}", None, 403)
    api.send("delete", f"extensions/{row['id']}", None, 204)
    assert "glow_data" not in types(api)
    assert Entry.objects.live().count() == 1


def test_a_dialogue_that_triggers_a_chain_on_paper_is_offered_the_command(api):
    install(STORY)
    rows = [{"text": "Yes", "triggers": ["tour"]}]
    draft(entries.entry("ask", "option", options=rows), entries.chain("door"), entries.levers())
    linked()
    [found] = [p for p in api.get("draft/problems")["problems"] if p["code"] == "chain_trigger"]
    [command], [change] = found["fix"]["additions"], found["fix"]["changes"]
    assert command["command"] == "typewriter puzzle chain tour"
    assert change == {
        "path": ["options", 0, "triggers", 0], "before": "tour", "after": command["id"],
    }  # fmt: skip
