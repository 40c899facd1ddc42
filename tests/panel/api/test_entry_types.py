from jsonschema import Draft202012Validator

from puzzles.rules import catalog


def test_every_type_has_a_schema_that_its_blank_entry_fits(api):
    answer = api.get("entry-types")
    assert [kind["blueprint"] for kind in answer["types"]] == list(catalog.ENTRY_TYPES)
    for kind in answer["types"]:
        schema = kind["schema"] | {"$defs": answer["definitions"]}
        Draft202012Validator(schema).validate(kind["blank"])


def test_every_field_is_in_one_section_with_help_unless_it_is_hidden(api):
    for kind in api.get("entry-types")["types"]:
        fields = kind["schema"]["properties"]
        shown = [name for section in kind["sections"] for name in section["names"]]
        hidden = [name for name in fields if fields[name].get("x-widget") == "hidden"]
        assert sorted([*shown, *hidden, "id", "name"]) == sorted(fields)
        assert [name for name in shown if not fields[name].get("description")] == []


def test_a_puzzles_own_fields_come_first(api):
    [kind] = [k for k in api.get("entry-types")["types"] if k["title"] == "Lever Order"]
    assert kind["sections"][0]["names"] == ["levers"]
    assert kind["schema"]["properties"]["puzzleType"]["x-widget"] == "hidden"
