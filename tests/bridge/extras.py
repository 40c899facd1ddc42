"""What the bots' hub publishes: the temple, and what it has no example of, on the lawn."""

from puzzles.examples.loading import load_example
from tests.support.areas import area, box, count, part
from tests.support.draft import ACTOR, publish
from tests.support.entries import at, entry, give, item, lock

DIGITS = [(-12 + step, 63, 20) for step in range(4)]
CODE = (2, 0, 3)
WELL = at(12, 63, 20)
SENSOR, LEVER = (25, 64, 12), (26, 64, 12)
PLOT = at(0, 64, 24)


def publish_all():
    load_example(actor=ACTOR)
    near = {"amount": 1, "activationRadius": 5}
    publish(
        lock("safe", DIGITS, CODE, activationRadius=5, onComplete="pay"),
        area(
            part("sensor", "REDSTONE_SENSOR", SENSOR),
            part("music", "MUSIC_BLOCK", (24, 64, 11), count("REDSTONE_SENSORS", 1)),
            **box((24, 64, 11), (28, 67, 15)),
        ),
        give("pay", "DIAMOND", 2),
        entry("well", "puzzle_pedestal", targetPosition=WELL, requiredItem=item("ARROW"), **near),
        entry(
            "plot", "puzzle_pattern",
            pattern=[{"material": "BLUE_WOOL"}], gridOrigin=PLOT, columns=1, **near,
        ),
    )  # fmt: skip
