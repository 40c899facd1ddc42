from puzzles.content.actions.drafts import store_snippets
from puzzles.content.models import Snippet
from stats.core.transactions import writing
from stats.models import AuditRecord

KEY = "content.puzzle.play.cooldown_wait"


def snippet(api, key=KEY):
    return next(each for each in api.get("snippets") if each["key"] == key)


def test_a_snippet_is_reworded_and_reset(api):
    default = snippet(api)["default"]
    assert snippet(api)["placeholders"] == ["seconds"]
    api.patch("snippets", {"key": KEY, "was": default, "value": " Wait "})
    assert snippet(api)["value"] == " Wait "
    api.patch("snippets", {"key": KEY, "was": default, "value": "Stale"}, 409)
    api.patch("snippets", {"key": KEY, "was": " Wait ", "value": default})
    assert not Snippet.objects.exists()


def test_a_streak_of_saves_is_one_audit_record(api):
    default = snippet(api)["default"]
    for was, value in ((default, "W"), ("W", "Wait")):
        api.patch("snippets", {"key": KEY, "was": was, "value": value})
    record = AuditRecord.objects.get(action="edit_snippet")
    assert (record.before, record.after) == (default, "Wait")


def test_another_extensions_snippet_has_no_default(api):
    Snippet.objects.create(key="dialogue.speed", value=4)
    api.patch("snippets", {"key": "dialogue.speed", "was": 4, "value": 5})
    assert snippet(api, "dialogue.speed") == {
        "key": "dialogue.speed", "value": 5, "default": None, "placeholders": [], "hub_only": False,
    }  # fmt: skip


def test_an_unknown_key_or_a_value_that_is_not_text_is_refused(api):
    assert "no snippet" in str(api.patch("snippets", {"key": "x", "was": "", "value": "a"}, 400))
    assert "must be text" in str(api.patch("snippets", {"key": KEY, "was": "", "value": 1}, 400))


def test_a_preview_is_spans_of_text(api_as):
    texts = ["<red>No<bold>!", "<script>", ""]
    assert api_as("viewer").post("texts/preview", {"texts": texts}) == [
        {
            "spans": [
                {"text": "No", "colour": "#ff5555", "decorations": []},
                {"text": "!", "colour": "#ff5555", "decorations": ["bold"]},
            ]
        },
        {"spans": [{"text": "<script>", "colour": "#ffffff", "decorations": []}]},
        {"spans": []},
    ]


def test_what_a_discard_drops_stays_in_the_history(api, api_as):
    api.post("releases")
    default = snippet(api)["default"]
    api_as("editor").patch("snippets", {"key": KEY, "was": default, "value": "Patience"})
    with writing():
        store_snippets({"dialogue.speed": 4}, actor="import")
    api.post("releases/1/revert-draft", status=204)
    assert snippet(api)["value"] == default
    history = api.get("snippets/history", key=KEY)
    assert [(v["author"], v["value"]) for v in history] == [("owner", None), ("editor", "Patience")]
    assert api.get("snippets/history", key=KEY, before=history[0]["id"]) == history[1:]
    [gone] = api.get("snippets/deleted")
    api.patch("snippets", {"key": gone["key"], "was": None, "value": gone["value"]})
    assert (snippet(api, "dialogue.speed")["value"], api.get("snippets/deleted")) == (4, [])
