from datetime import UTC, datetime

import pytest

from stats.core.audit import audit
from stats.models import AuditRecord
from tests.stats.plays import NAMES, STEVE, name
from tests.support.staff import words


def found(client, **query):
    return [record.subject for record in client.get("/console/audit/", query).context["records"]]


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        ("ALEX", ["lobby", "100%"]),
        ("alex add server", ["lobby"]),
        ("Tür", ["100%"]),
        ("%", ["100%"]),
        ("steve", [f"opened of {STEVE}"]),
        ("nobody", []),
        ("a\0b", []),
    ],
)
def test_every_word_is_sought_in_who_what_and_the_details(owner, query, subjects):
    name(NAMES)
    audit("alex", "edit_entry", "100%", before={"name": "Tür"})
    audit("alex", "add_server", "lobby")
    audit("owner", "set_fact", f"opened of {STEVE}")
    assert found(owner, q=query) == subjects


def test_pages_follow_each_other_while_the_log_grows(owner):
    for number in range(60):
        audit("alex", "publish", str(number))
    first = owner.get("/console/audit/").context
    audit("alex", "publish", "later")
    shown = [record.subject for record in first["records"]] + found(owner, before=first["older"])
    assert shown == [str(number) for number in reversed(range(60))]


def test_a_date_takes_in_that_whole_day(owner):
    for day in (1, 2):
        at = datetime(2026, 3, day, 23, 59, tzinfo=UTC)
        AuditRecord.objects.create(at=at, actor="alex", action="publish", subject=str(day))
    assert found(owner, until="2026-03-01") == ["1"]
    assert found(owner, until="9999-12-31") == ["2", "1"]
    assert "Enter a valid date" in words(owner.get("/console/audit/?until=soon"))


def test_what_staff_typed_stays_text(owner):
    audit("alex", "add_page", "<i>", after={"name": "<script>alert(1)"})
    page = owner.get("/console/audit/").text
    assert "<i>" not in page
    assert "&lt;script&gt;alert(1)" in page


def test_a_players_uuid_is_a_link_under_their_name(owner):
    name({STEVE: "<u>Steve"})
    audit("alex", "set_fact", f"opened of {STEVE}")
    link = f'opened of <a href="/console/players/{STEVE}/">&lt;u&gt;Steve</a>'
    assert link in owner.get("/console/audit/").text


def test_half_a_surrogate_pair_is_shown_as_its_escape(owner):
    audit("alex", "edit_entry", "door", before={"name": "\ud83d"})
    assert r"\ud83d" in owner.get("/console/audit/").text
