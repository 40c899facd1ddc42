import json
from datetime import timedelta

import pytest
from django.utils import timezone

from puzzles.content.models import Entry, Revision
from puzzles.content.queries.snapshot import Snapshot
from stats.core.audit import audit_head
from stats.models import AuditRecord
from tests.support.draft import draft, publish
from tests.support.entries import entry, fact, levers, say


def test_a_new_entry_gets_an_id_and_goes_last(api):
    first, _ = draft(say("one"), say("two"))
    body = [{"page": first.page_id, "data": {"type": "simple_message"}}]
    [added] = api.post("entries", body, 201)
    assert len(added["data"]["id"]) == 15
    assert api.get("draft")["entries"][-1] == added


def test_an_invalid_entry_is_saved_as_it_was_given(api):
    [row] = draft(levers())
    data = row.data | {"amount": "many", "ofAnotherVersion": {"kept": None}}
    assert api.edit(row, data=data)[0]["version"] == 2
    assert Entry.objects.get().data == data


def test_a_stale_save_is_refused_whole_and_names_who_was_first(api, api_as):
    one, two = draft(say("one"), say("two"))
    api_as("editor", "alex").edit(two, data=say("two", message="theirs"))
    edits = [{"id": row.pk, "version": 1, "enabled": False} for row in (one, two)]
    assert "alex changed two" in api.patch("entries", edits, 409)["detail"]
    assert list(Entry.objects.values_list("enabled", "version")) == [(True, 1), (True, 2)]
    assert AuditRecord.objects.filter(action="edit_entry").count() == 1


def test_a_save_whose_answer_was_lost_can_be_sent_again(api):
    [row] = draft(say("one"))
    first = api.edit(row, data=say("one", message="new"))
    assert api.edit(row, data=say("one", message="new")) == first
    assert row.revisions.count() == 2


def test_numbers_that_a_browser_respells_are_kept_to_the_letter(api):
    [row] = draft(entry("npc", "their_type", scale=1.0, seed=2**63 - 1, on=1, path=[2.0]))
    as_javascript = {"name": "new", "scale": 1, "seed": 9223372036854776000, "path": [2, 3]}
    api.edit(row, data=row.data | as_javascript | {"on": True})
    stored = json.dumps(Entry.objects.get().data)
    assert '"scale": 1.0, "seed": 9223372036854775807, "on": true, "path": [2.0, 3]' in stored


def test_a_long_number_stays_exact_when_its_row_moves(api):
    [row] = draft(entry("npc", "their_type", rows=[{"seed": 2**63 - 1}, {"seed": 1}]))
    api.edit(row, data=row.data | {"rows": [{"seed": 1}, {"seed": 9223372036854776000}]})
    assert Entry.objects.get().data["rows"] == [{"seed": 1}, {"seed": 2**63 - 1}]


def test_a_number_that_is_changed_and_changed_back_leaves_nothing_to_publish(api):
    [row] = draft(entry("npc", "their_type", scale=1.0, on=1))
    before = Snapshot.of_draft().digest
    save(api, row, scale=2)
    save(api, row, scale=1, on=True)
    assert Entry.objects.get().data["on"] is True
    save(api, row, on=1)
    assert Snapshot.of_draft().digest == before


def test_since_gives_only_what_was_saved_after_the_cursor(api):
    _, two = draft(say("one"), say("two"))
    cursor = api.get("draft")["cursor"]
    assert api.get("draft", since=cursor)["entries"] == []
    api.edit(two, deleted=True)
    [changed] = api.get("draft", since=cursor)["entries"]
    assert (changed["id"], changed["deleted"]) == (two.pk, True)


def test_history_and_the_audit_log_say_who_changed_what(api_as):
    [row] = draft(levers())
    alex = api_as("editor", "alex")
    alex.edit(row, data=levers(amount=5))
    newest, oldest = alex.get(f"entries/{row.pk}/history")
    assert (newest["author"], oldest["author"], oldest["changes"]) == ("alex", "test", [])
    assert newest["changes"] == [{"path": ["amount"], "before": 3, "after": 5}]
    record = AuditRecord.objects.get(action="edit_entry")
    assert (record.actor, record.after) == ("alex", {"version": 2, "data.amount": 5})


def save(api, row, **changes):
    row.refresh_from_db()
    api.edit(row, data=row.data | changes)


def edit_records():
    records = AuditRecord.objects.filter(action="edit_entry").order_by("pk")
    return list(records.values_list("actor", "before", "after"))


def test_a_streak_of_saves_is_one_audit_record_whose_id_grows_with_each(api_as):
    alex = api_as("editor", "alex")
    one, two = draft(say("one", message="a"), say("two", message="a"))
    heads = [audit_head()]
    for row, changes in (
        (one, {"message": "b", "name": "renamed"}),
        (two, {"message": "b"}),
        (one, {"message": "c", "name": "one", "notes": ["x", "y"]}),
        (one, {"notes": ["y"]}),
        (two, {"message": "a"}),
    ):
        save(alex, row, **changes)
        heads.append(audit_head())
    assert heads == sorted(set(heads))
    assert edit_records() == [
        (
            "alex",
            {"version": 1, "data.message": "a", "data.notes": None},
            {"version": 4, "data.message": "c", "data.notes": ["y"]},
        ),
        ("alex", {"version": 1}, {"version": 3}),
    ]


def test_a_pause_another_editor_or_another_kind_of_change_ends_a_streak(api_as):
    alex, sam = api_as("editor", "alex"), api_as("editor", "sam")
    [row] = draft(say("one"))
    save(alex, row, message="first")
    AuditRecord.objects.update(at=timezone.now() - timedelta(minutes=6))
    save(alex, row, message="after a pause")
    save(sam, row, message="by another")
    save(alex, row, message="after another")
    publish()
    save(alex, row, message="after a publish")
    spans = [(who, old["version"], new["version"]) for who, old, new in edit_records()]
    assert spans == [("alex", 1, 2), ("alex", 2, 3), ("sam", 3, 4), ("alex", 4, 5), ("alex", 5, 6)]


def test_a_long_history_comes_in_parts_that_lose_no_change(api):
    for amount in range(53):
        [row] = draft(levers(amount=amount))
    newer = api.get(f"entries/{row.pk}/history")
    older = api.get(f"entries/{row.pk}/history", before=newer[-1]["version"])
    changed_to = [change["after"] for each in newer + older for change in each["changes"]]
    assert changed_to == list(range(52, 0, -1))


def test_an_entry_moves_only_to_a_page_that_is_there(api):
    action, stored = draft(say("one"), fact())
    assert "no page number 999" in api.edit(action, 400, page=999)["detail"]
    assert api.edit(action, page=stored.page_id)[0]["position"] > stored.position


def test_entries_that_come_back_to_a_page_take_their_old_places(api):
    one, two, _, elsewhere = draft(say("one"), say("two"), say("three"), fact())
    before = Snapshot.of_draft()
    for version, page in enumerate([elsewhere.page_id, one.page_id] * 2, 1):
        api.patch(
            "entries", [{"id": row.pk, "version": version, "page": page} for row in (two, one)]
        )
    assert Snapshot.of_draft() == before


def test_the_links_that_went_with_a_deletion_are_listed(api_as):
    alex, sam = api_as("editor", "alex"), api_as("editor", "sam")
    names = "before", "with", "by_sam", "much_later", "kept"
    target, *users = draft(say("gone"), *(say(name, triggers=["gone"]) for name in names))
    before, together, by_sam, much_later, kept = users
    assert alex.get(f"entries/{target.pk}/lost-links") == []
    save(alex, before, triggers=[])
    unlinking = {"id": together.pk, "version": 1, "data": say("with")}
    alex.patch("entries", [unlinking, {"id": target.pk, "version": 1, "deleted": True}])
    save(sam, by_sam, triggers=[])
    save(alex, kept, message="still linked")
    save(alex, much_later, triggers=[])
    later = timezone.now() + timedelta(hours=1)
    Revision.objects.filter(entry=much_later, version=2).update(created_at=later)
    lost = sam.get(f"entries/{target.pk}/lost-links")
    assert lost == [{"entry": together.pk, "data": together.data}]


def test_a_name_may_hold_any_character(api):
    [row] = draft(say("one"))
    data = say("one", name="<b>\x00 \N{KEY}")
    api.edit(row, data=data)
    assert api.get("draft")["entries"][0]["data"] == data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("[]", "Expected an object"),
        ('{"id": "", "type": "a"}', "id is text"),
        ('{"id": 5, "type": "a"}', "id is text"),
        ('{"id": "a"}', "has no type"),
        ('{"id": "a", "type": "a", "n": 1e999}', "too large"),
        ('{"id": "a", "type": "a", "name": "\\ud83d"}', "half of a character"),
        ('{"id": "a", "type": "a", "n": ' + "[" * 70 + "]" * 70 + "}", "64 levels"),
        ("[" * 100_000 + "]" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_stored_is_refused_with_its_cause(api, data, cause):
    [row] = draft(say("one"))
    body = f'[{{"id": {row.pk}, "version": 1, "data": {data}}}]'
    assert cause in str(api.patch("entries", body, 400))
    assert Entry.objects.get().version == 1


def test_unknown_and_repeated_rows_are_refused(api):
    [row] = draft(say("one"))
    assert "no entry number 999" in str(api.patch("entries", [{"id": 999, "version": 1}], 400))
    assert "twice" in str(api.patch("entries", [{"id": row.pk, "version": 1}] * 2, 400))
    api.get(f"entries/{2**70}/history", 404)
