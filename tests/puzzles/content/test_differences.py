import pytest

from puzzles.content.queries.differences import field_changes
from tests.support.entries import at


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        ({"a": 1, "b": 2}, {"b": 2.0, "a": 1}, []),
        ({"a": 1}, {"a": True}, [(("a",), 1, True)]),
        ({"a": {"b": 1}}, {"a": {"c": 1}}, [(("a", "b"), 1, None), (("a", "c"), None, 1)]),
        (["a", "b", "c"], ["a", "c"], [((1,), "b", None)]),
        (["a", "c"], ["a", "b", "c"], [((1,), None, "b")]),
        (["a", "b"], ["b", "a"], [((0,), "a", "b"), ((1,), "b", "a")]),
        ([at(1, 2, 3)], [at(4, 5, 3)], [((0,), at(1, 2, 3), at(4, 5, 3))]),
    ],
)
def test_a_change_is_its_smallest_readable_part(before, after, changes):
    assert [(c.path, c.before, c.after) for c in field_changes(before, after)] == changes
