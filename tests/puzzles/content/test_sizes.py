import pytest

from puzzles.content.actions.publishing import InvalidDraftError
from puzzles.content.validation import findings
from puzzles.rules import catalog
from puzzles.rules.size_limits import size_problems
from tests.support.areas import area, box, part
from tests.support.draft import publish
from tests.support.entries import at, entry, levers, say

WIDE = box((0, 64, 0), (255, 70, 255))


def senders(count):
    return [part(f"l{n}", "LASER_SENDER", (n, 65, 0)) for n in range(count)]


def pattern(cells):
    return entry("p", "puzzle_pattern", pattern=[{"material": "STONE"}] * cells)


@pytest.mark.parametrize(
    ("sized", "most", "field"),
    [
        (pattern, 4096, "pattern"),
        (lambda n: levers(blocks=[(x, 65, 0) for x in range(n)]), 500, "levers"),
        (lambda n: area(*senders(n), **WIDE), 250, "components"),
        (lambda n: area(*senders(n), part("s", "LASER_SOLIDIFIER", (0, 66, 0)), **WIDE),
         16, "components"),
        (lambda n: area(part("c", "CUBE_DISTRIBUTOR", (1, 66, 1)), **box((0, 64, 0), (n, 70, 255))),
         255, "to"),
        (lambda n: entry("l", "puzzle_laser_grid", maxBeamLength=1024,
                         emitters=[{"position": at(x, 65, 0)} for x in range(n)]),
         16, "maxBeamLength"),
        (lambda n: entry("c", "console_run_command", command="say hi\n" * n), 500, "command"),
        (lambda n: say("s", message="x" * n), 32_767, "message"),
    ],
)  # fmt: skip
def test_each_limit_admits_its_own_size_and_no_more(sized, most, field):
    assert size_problems(catalog.parse(sized(most))) == ()
    assert [each.field for each in size_problems(catalog.parse(sized(most + 1)))] == [field]


def test_another_extensions_entry_has_no_limit():
    assert size_problems(catalog.parse(entry("n", "npc", text="x" * 40_000))) == ()


def test_what_is_live_may_stay_and_be_edited_but_not_grow(db, monkeypatch):
    with pytest.raises(InvalidDraftError, match="40,000 characters, and the limit is 32,767"):
        publish(say("long", message="x" * 40_000))
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(findings, "oversized", lambda _: ())
        publish()
    published = publish(say("long", message="y" * 40_000), say("other"))
    assert [(f.problem.severity, f.problem.code) for f in published.findings] == [
        ("warning", "too_large")
    ]
    with pytest.raises(InvalidDraftError, match=r"40,001 characters.* or split it"):
        publish(say("long", message="x" * 40_001))
