from puzzles.content.models import Snippet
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
