"""The two areas beside the temple's porch: a treasury to win, and a cloister that is a hub."""

from typing import Any

from puzzles.examples import plan
from puzzles.rules.catalog import EntryData, new_entry
from puzzles.rules.entries.fields import Position
from puzzles.rules.space import Block, Box


def entries() -> list[EntryData]:
    lit = {"mod": "LASER_RECEIVERS", "min": 1, "max": None}
    pressed = {"mod": "COMPONENT_STATE", "target": "plate"}
    treasury = _area(
        "temple_treasury", "The Treasury", plan.TREASURY,
        victory={"mod": "VICTORY_AREA"}, victoryZones=[_corners(Box(*plan.GATE))],
        onComplete="temple_sparkle",
        components=[
            _part("button", "CUBE_BUTTON", plan.CUBE_BUTTON),
            _part("distributor", "CUBE_DISTRIBUTOR", plan.CUBE.shifted(0, 3, 0)),
            _part("plate", "PRESSURE_PLATE", plan.CUBE_PLATE),
            _part("sender", "LASER_SENDER", plan.SENDER, direction="SOUTH", condition=pressed),
            _part("mirror", "MIRROR", plan.TREASURY_MIRROR, direction="SOUTH"),
            _part("receiver", "LASER_RECEIVER", plan.TREASURY_MIRROR.shifted(3, 0, 0)),
            _part("hoard", "BONUS", plan.HOARD),
            _part("gate_foot", "DISAPPEARING_BLOCK", plan.GATE[0], condition=lit),
            _part("gate_head", "DISAPPEARING_BLOCK", plan.GATE[1], condition=lit),
        ],
    )  # fmt: skip
    rich = {"mod": "SERVER_BONUS", "min": 1, "max": None}
    lamp = _part("lamp", "APPEARING_BLOCK", plan.LAMP, condition=rich, material="SEA_LANTERN")
    return [treasury, _area("temple_cloister", "The Cloister", plan.CLOISTER, components=[lamp])]


def _area(key: str, title: str, box: Box, **fields: Any) -> EntryData:
    return new_entry("puzzle_area", key, key) | {"publicTitle": title} | _corners(box) | fields


def _corners(box: Box) -> dict[str, Any]:
    return {"from": Position.of(box.low).model_dump(), "to": Position.of(box.high).model_dump()}


def _part(key: str, kind: str, block: Block, **fields: Any) -> dict[str, Any]:
    return {"id": key, "kind": kind, "position": Position.of(block).model_dump(), **fields}
