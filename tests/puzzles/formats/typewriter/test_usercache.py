from datetime import UTC, datetime
from uuid import UUID

import pytest

from puzzles.formats.typewriter.folder import read_folder
from puzzles.formats.typewriter.usercache import read_usercache
from tests.puzzles.formats.folders import FIRST, SECOND, encoded, usercache


@pytest.mark.parametrize(
    ("expires", "written"), [("2025-03-15", (2025, 2, 15)), ("2025-01-31", (2024, 12, 31))]
)
def test_a_name_dates_from_a_month_before_it_expires(expires, written):
    [found] = read_usercache(encoded(usercache((FIRST, "Steve", expires))))
    assert found == (UUID(FIRST), "Steve", datetime(*written, 11, tzinfo=UTC))


def test_a_player_listed_twice_has_the_later_name_and_odd_entries_are_passed_over():
    listed = usercache(
        (FIRST, "Old", "2025-01-01"), (FIRST, "New", "2025-02-01"), (SECOND, "Alex", "soon")
    )
    odd = [None, {"name": "Nobody"}, {"name": 7, "uuid": FIRST}, {"name": "a\0", "uuid": FIRST}]
    found = read_usercache(encoded(odd + listed))
    assert [(each.name, bool(each.at)) for each in found] == [("New", True), ("Alex", False)]


def test_the_file_alone_is_known_by_its_name_in_any_case(tmp_path):
    (tmp_path / "Usercache.JSON").write_bytes(encoded([{"name": "Alex", "uuid": FIRST}]))
    assert [each.name for each in read_folder(tmp_path / "Usercache.JSON").names] == ["Alex"]
