"""An editor who is held to chapters, or to texts."""

import re
from copy import deepcopy
from uuid import uuid4

import pytest
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from panel.accounts.api_tokens import create_api_token
from panel.accounts.models import User
from panel.accounts.staff import change_role, limit_editor
from panel.api.text_fields import TextFields
from puzzles.content.actions.drafts import store_snippets
from puzzles.content.actions.edits import add_entries
from puzzles.content.actions.pages import add_page
from puzzles.content.queries.snapshot import Snapshot
from puzzles.rules.extensions.installed import Installed
from stats.core.transactions import writing
from tests.support import extensions as made
from tests.support.draft import install
from tests.support.entries import entry, give, levers, say, variable
from tests.support.extensions import STORY

SNIPPET = {"key": "content.puzzle.command.list.none", "was": "<red>No puzzles configured."}
#: These store nothing.
READS = {"texts/preview", "board/beams", "draft/review"}
#: The writes that look at an editor's limits. Every other one refuses them outright.
CHECKED = {"entries", "pages", "pages/1", "snippets", "captures", "world/refresh"}


@pytest.fixture
def held(api_as):
    def hold(*chapters, texts_only=False):
        api = api_as("editor")
        limit_editor(api.client.user, chapters, texts_only, actor="test")
        return api

    return hold


def placed(chapter, data, servers=None):
    fields = {"name": f"in {chapter}", "type": "sequence", "chapter": chapter, "servers": servers}
    page = add_page(fields, actor="test")
    return add_entries([{"page": page.pk, "data": data}], actor="test")[0]


@pytest.mark.parametrize("limits", [{"chapters": ["xmas"]}, {"texts_only": True}])
def test_every_write_either_checks_the_limits_or_is_refused(api_as, limits):
    api = api_as("editor")
    User.objects.update(**limits)
    refused = set()
    for path, operations in SchemaGenerator().get_schema(public=True)["paths"].items():
        name = re.sub(r"{\w+}", "1", path).removeprefix("/api/v1/").strip("/")
        for method in operations.keys() - {"get"} if name not in READS | CHECKED else ():
            assert "may" in api.send(method, name, {}, 403)["detail"], path
            refused.add(name)
    assert refused >= {"import", "releases/1/revert-draft", "world/paint", "world/schematics/1"}
    for path in ("example", "example/remove"):
        assert api.client.post(f"/console/{path}/").status_code == 403


def test_an_editor_of_a_chapter_builds_there_and_nowhere_else(held):
    api = held("xmas")
    own, inner, namesake, loose = (placed(c, say("a")) for c in ("xmas", "xmas.tree", "xmas2", ""))
    before = Snapshot.of_draft()
    refusal = api.edit(namesake, 403, data=say("a", message="mine"))["detail"]
    assert refusal == "You may edit only the chapter xmas. The page in xmas2 is not there."
    for change in ({"deleted": True}, {"enabled": False}, {"page": own.page_id}):
        api.edit(loose, 403, **change)
    api.edit(own, 403, page=loose.page_id)
    both = [{"id": row.pk, "version": 1, "deleted": True} for row in (own, loose)]
    api.patch("entries", both, 403)
    api.post("entries", [{"page": row.page_id, "data": say("b")} for row in (own, loose)], 403)
    api.post("pages", {"name": "p", "type": "static"}, 403)
    api.patch(f"pages/{loose.page_id}", {"version": 1, "chapter": "xmas"}, 403)
    api.patch(f"pages/{own.page_id}", {"version": 1, "chapter": "vault"}, 403)
    api.patch("snippets", SNIPPET | {"value": "None"}, 403)
    assert Snapshot.of_draft() == before

    api.edit(own, page=inner.page_id, data=say("a", triggers=["b"]))
    api.edit(inner, deleted=True)
    api.post("entries", [{"page": own.page_id, "data": say("b")}], 201)
    api.post("pages", {"name": "p", "type": "static", "chapter": "xmas.gifts"}, 201)
    api.patch(f"pages/{own.page_id}", {"version": 1, "chapter": "xmas.old", "deleted": True})
    # It gets as far as looking for the player.
    api.post("captures", {"player": str(uuid4())}, 400)


def test_an_editor_of_texts_changes_nothing_else(held):
    api = held(texts_only=True)
    door = placed("", levers(hintMessage=variable("hint"), seed=2**60 + 1, radius=8.0))
    gift = placed("", give())
    command = placed("", entry("run", "console_run_command", command="say hi"))
    named = deepcopy(gift.data)
    named["item"]["value"]["components"][0]["value"]["name"] = "Key"
    before = Snapshot.of_draft()
    for change in (
        {"name": "gate"},
        {"timeLimit": 5},
        {"levers": door.data["levers"][:2]},
        {"hintMessage": "No longer a variable"},
        {"completionMessage": variable("other")},
        {"type": "simple_message"},
    ):
        api.edit(door, 403, data=door.data | change)
    api.edit(command, 403, data=command.data | {"command": "op me"})
    api.edit(gift, 403, data=named)
    for change in ({"deleted": True}, {"enabled": False}, {"page": gift.page_id}):
        api.edit(door, 403, **change)
    api.post("entries", [{"page": door.page_id, "data": say("b")}], 403)
    api.post("pages", {"name": "p", "type": "static"}, 403)
    api.patch(f"pages/{door.page_id}", {"version": 1, "name": "Renamed"}, 403)
    api.post("captures", {"player": str(uuid4())}, 403)
    api.post("world/refresh", {"server": "survival"}, 403)
    assert Snapshot.of_draft() == before

    as_a_browser_sends_it = door.data | {"seed": 2**60, "radius": 8, "completionMessage": "Open!"}
    [saved] = api.edit(door, data=as_a_browser_sends_it, page=door.page_id, enabled=True)
    assert saved["data"] == door.data | {"completionMessage": "Open!"}
    api.patch("snippets", SNIPPET | {"value": "None"})


def test_an_editor_of_texts_rewords_dialogue_once_its_extension_is_known(held):
    api = held(texts_only=True)
    ask = placed("", entry("ask", "option", options=[{"text": "Yes", "triggers": []}]))
    reworded = ask.data | {"options": [{"text": "Aye", "triggers": []}]}
    api.edit(ask, 403, data=reworded)
    install(STORY)
    api.edit(ask, 403, data=ask.data | {"options": [{"text": "Yes", "triggers": ["gift"]}]})
    api.edit(ask, data=reworded)


def test_an_extensions_texts_are_those_of_the_version_on_the_pages_servers(held):
    def sign(version, **fields):
        return made.described("Signs", made.kind("sign", "trigger", fields), version=version)

    install(sign("1", line=made.MESSAGE, action=made.text()), server="survival")
    install(sign("2", line=made.text(), action=made.MESSAGE), server="lobby")
    api, data = held(texts_only=True), entry("a", "sign", line="Hi", action="spawn")
    for server, text, other in (("survival", "line", "action"), ("lobby", "action", "line")):
        row = placed("", data, [server])
        api.edit(row, 403, data=data | {other: "op me"})
        api.edit(row, data=data | {text: "Hello"})


def test_an_editor_of_texts_adds_and_removes_no_key_but_a_texts(held):
    fields = {"lines": made.map_of(made.ref("audience"), made.MESSAGE), "hint": made.MESSAGE}
    install(made.described("Signs", made.kind("sign", "trigger", fields | made.FLOW)))
    api, row = held(texts_only=True), placed("", entry("a", "sign", lines={"vips": "Hi"}))
    for change in ({"lines": {"everyone": "Hi"}}, {"lines": {}}, {"criteria": None}):
        api.edit(row, 403, data=row.data | change)
    api.edit(row, data=row.data | {"lines": {"vips": "Hello"}, "hint": "Look up"})


def test_an_editor_of_texts_rewords_a_link_but_not_its_command(held):
    api, link = held(texts_only=True), "<click:run_command:'/spawn'>"
    row = placed("", say("a", message=f"{link}Go"))
    for text in (
        "<click:run_command:'/op me'>Go",
        f"{link}Go <CLICK:'suggest_command':/op me>on",
        "<lang:chat.type.text:'<click:run_command:/op me>Go'>",
        "<click:%action%:/op me>Go",
    ):
        assert "<click>" in api.edit(row, 403, data=say("a", message=text))["detail"]
        api.patch("snippets", SNIPPET | {"value": text}, 403)
    api.edit(row, data=say("a", message=f"Now {link}leave <click:open_url:'https://a.b'>or read"))


def test_an_editor_of_texts_leaves_a_snippet_that_is_a_setting(held):
    with writing():
        store_snippets({"dialogue.lines": 4, "dialogue.next": "Next"}, actor="test")
    api = held(texts_only=True)
    api.patch("snippets", {"key": "dialogue.lines", "was": 4, "value": "9"}, 403)
    api.patch("snippets", {"key": "dialogue.lines", "was": "4", "value": "9"}, 409)
    api.patch("snippets", {"key": "dialogue.next", "was": "Next", "value": 9}, 403)
    api.patch("snippets", {"key": "dialogue.next", "was": "Next", "value": "On"})


def test_a_text_typed_over_a_colleagues_change_is_stale_and_not_forbidden(held, api):
    writer, door = held(texts_only=True), placed("", levers())
    api.edit(door, data=door.data | {"timeLimit": 5})
    writer.edit(door, 409, data=door.data | {"completionMessage": "Open!"})
    writer.edit(door, 409, version=3, data=door.data)


def test_both_limits_hold_together_and_for_tokens_until_the_role_changes(held):
    api = held("xmas", texts_only=True)
    own, other = placed("xmas", say("a")), placed("vault", say("b"))
    token = create_api_token("script", actor=api.client.user)
    user, api.client = api.client.user, Client(headers={"Authorization": f"Bearer {token}"})
    account = api.get("account")
    assert (account["powers"], account["limits"]["words"]) == (
        ["view"],
        "only the texts in the chapter xmas",
    )
    api.edit(own, 403, deleted=True)
    api.edit(other, 403, data=say("b", message="Mine"))
    api.patch("snippets", SNIPPET | {"value": "None"}, 403)
    api.edit(own, data=say("a", message="Mine"))
    change_role(user, "viewer", actor="test")
    api.edit(own, 403, version=2, data=say("a", message="Again"))
    change_role(user, "publisher", actor="test")
    api.edit(other, deleted=True)


def test_texts_are_found_through_lists_maps_and_unions():
    def case(name, value):
        return {"properties": {"case": {"const": name}, "value": value}}

    text = {"anyOf": [{"$ref": "#/$defs/Text"}, {"type": "null"}]}
    step = {
        "oneOf": [case("say", text), case("run", {})],
        "discriminator": {"propertyName": "case"},
    }
    properties = {"steps": {"items": step}, "byLanguage": {"additionalProperties": text}}
    texts = TextFields({
        "types": [{"blueprint": "t", "schema": {"properties": properties}}],
        "definitions": {"Text": {"x-widget": "text"}},
    }, Installed([], []))  # fmt: skip

    def data(said="a", run="b", english="c"):
        steps = [{"case": "say", "value": said}, {"case": "run", "value": run}]
        return {"type": "t", "steps": steps, "byLanguage": {"en": english}}

    assert texts.are_all_that_differs(data(), data(said="x", english="y"))
    assert not texts.are_all_that_differs(data(), data(run="x"))
    assert not texts.are_all_that_differs(data(), data() | {"steps": data()["steps"][::-1]})
