"""What can be wrong with an area."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from puzzles.rules.areas.components import COUNTED, MODS, TARGETS, AreaComponent, Kind
from puzzles.rules.areas.conditions import FOR_VICTORY, RANGES, Condition, Mod
from puzzles.rules.boards.beams import mix
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry
from puzzles.rules.problems import Path, Problem, counted, error, warning
from puzzles.rules.space import Block, Box

if TYPE_CHECKING:
    from puzzles.rules.entries.areas import Area, Zone

#: A game server reports every block of an area that has cubes, so each side is at most this long.
LONGEST_WITH_CUBES = 64


def problems(
    area: Area, areas: Mapping[str, Area], entries: Mapping[str, Entry]
) -> Iterator[Problem]:
    corners = list(_corners(area, ()))
    yield from corners or _placement(area)
    yield from _victory(area, entries)
    yield from _names(area)
    for index, part in enumerate(area.components):
        path = "components", index
        yield from _own_condition(area, part, (*path, "condition"))
        yield from _links(area, part, path, areas)
    yield from _cycles(area)
    yield from _colours(area)


def _words(name: str) -> str:
    return name.lower().replace("_", " ")


def _corners(zone: Zone, path: Path) -> Iterator[Problem]:
    for field, corner in (("from", zone.from_), ("to", zone.to)):
        if not corner.world:
            yield error("no_world", (*path, field), "Place this corner.")
    if zone.from_.world and zone.to.world and zone.from_.world != zone.to.world:
        message = f"This corner is in {zone.to.world}, the other in {zone.from_.world}."
        yield error("other_world", (*path, "to"), message)


def _placement(area: Area) -> Iterator[Problem]:
    box = area.box
    taken: dict[Block, str] = {}
    for index, part in enumerate(area.components):
        cells = [("position", part.block)]
        cells += (("rise", cell) for cell in part.shaft if cell != part.block)
        cells += [("output", part.outlet)] if part.outlet else []
        for field, cell in cells:
            path = "components", index, field
            if not box.holds(cell):
                yield error("outside", path, f"Block {cell} is outside the area.")
                break
            if cell in taken:
                yield error("same_block", path, f"Block {cell} is taken by {taken[cell]}.")
                break
            taken[cell] = part.id
    sides = (high - low + 1 for low, high in zip(box.low[1:], box.high[1:], strict=True))
    if area.of_kind("CUBE_DISTRIBUTOR") and max(sides) > LONGEST_WITH_CUBES:
        message = f"An area with cubes is at most {LONGEST_WITH_CUBES} blocks long each way."
        yield error("too_large", ("to",), message)
    for index, zone in enumerate(area.victory_zones):
        corners = list(_corners(zone, ("victoryZones", index)))
        yield from corners
        if not corners and not _touch(zone.box, box):
            yield error("outside", ("victoryZones", index), "The zone does not touch the area.")


def _touch(one: Box, other: Box) -> bool:
    spans = zip(one.low[1:], one.high[1:], other.low[1:], other.high[1:], strict=True)
    near = all(low <= top + 1 and bottom <= high + 1 for low, high, bottom, top in spans)
    return near and one.low.world == other.low.world


def _victory(area: Area, entries: Mapping[str, Entry]) -> Iterator[Problem]:
    yield from _condition(area, area.victory, FOR_VICTORY, "victory", ("victory",))
    if area.victory.mod == "VICTORY_AREA" and not area.victory_zones:
        yield warning("no_zone", ("victoryZones",), "Nobody can win until there is a victory zone.")
    elif area.victory_zones and area.victory.mod != "VICTORY_AREA":
        yield warning("unused_zone", ("victoryZones",), "Only VICTORY_AREA looks at the zones.")
    if not area.is_hub:
        return
    if area.fact or area.on_complete:
        yield warning("no_victory", ("victory",), "Nobody can win, so no reward is ever given.")
    for chain in entries.values():
        if isinstance(chain, Chain) and area.id in chain.puzzle_entry_ids:
            message = f"Nobody can win, so the chain {chain.label} would stop here."
            yield error("broken_chain", ("victory",), message)


def _names(area: Area) -> Iterator[Problem]:
    seen = set()
    for index, part in enumerate(area.components):
        path = "components", index, "id"
        if not part.id:
            yield error("no_id", path, "The component needs an id.")
        elif part.id in seen:
            yield error("duplicate_component", path, f"Another component has the id {part.id}.")
        seen.add(part.id)


def _own_condition(area: Area, part: AreaComponent, path: Path) -> Iterator[Problem]:
    kind = _words(part.kind)
    if part.condition and part.kind not in MODS:
        yield error("no_condition", path, f"No {kind} takes a condition.")
    elif part.condition:
        yield from _condition(area, part.condition, MODS[part.kind], f"this {kind}", path)
    elif part.kind in MODS and not part.rule:
        yield warning("never_met", path, f"With no condition, {part.id} is never active.")


def _condition(
    area: Area, rule: Condition, legal: tuple[Mod, ...], owner: str, path: Path
) -> Iterator[Problem]:
    if rule.mod not in legal:
        message = f"{rule.mod} cannot be used for {owner}. Choose from {', '.join(legal)}."
        yield error("illegal_mod", (*path, "mod"), message)
    elif rule.mod == "COMPONENT_STATE":
        target = next((each for each in area.components if each.id == rule.target), None)
        if target is None:
            message = f"This area has no component {rule.target}."
            yield error("bad_target", (*path, "target"), message if rule.target else "Choose one.")
        elif target.kind not in TARGETS:
            message = f"{target.id} is a {_words(target.kind)}, which has no state to follow."
            yield error("bad_target", (*path, "target"), message)
    elif rule.mod in RANGES:
        yield from _range(area, rule, path)
    if rule.inverted and rule.mod != "COMPONENT_STATE":
        yield warning("not_inverted", (*path, "inverted"), "Only COMPONENT_STATE is inverted.")


def _range(area: Area, rule: Condition, path: Path) -> Iterator[Problem]:
    highest = RANGES[rule.mod]
    for field, bound in (("min", rule.min), ("max", rule.max)):
        if highest and bound and bound > highest:
            message = f"{rule.mod} goes from 0 to {highest}, not to {bound}."
            yield error("out_of_range", (*path, field), message)
    if rule.max is not None and rule.max < rule.min:
        message = f"The maximum, {rule.max}, is below the minimum, {rule.min}."
        yield error("out_of_range", (*path, "max"), message)
    elif (kind := COUNTED.get(rule.mod)) and (count := len(area.of_kind(kind))) < rule.min:
        has = counted(count, f"{_words(kind)} component")
        yield warning("never_met", (*path, "min"), f"This is never met: the area has {has}.")


def _links(
    area: Area, part: AreaComponent, path: Path, areas: Mapping[str, Area]
) -> Iterator[Problem]:
    match part.kind:
        case "LASER_SOLIDIFIER":
            for index, sender in enumerate(part.senders):
                yield from _link(area, "LASER_SENDER", sender, (*path, "senders", index))
        case "CUBE_BUTTON":
            yield from _link(area, "CUBE_DISTRIBUTOR", part.distributor, (*path, "distributor"))
        case "KEY_CHEST" if home := areas.get(part.lock_area or area.id):
            yield from _link(home, "LOCK", part.lock, (*path, "lock"))
        case "LOCK":
            chests = count_chests(area, part, areas)
            if not chests and not part.keys:
                yield warning("no_key", path, f"No chest has a key to {part.id}: a click opens it.")
            elif chests < part.keys:
                message = f"The keys to {part.id} are in only {counted(chests, 'chest')} here."
                yield warning("no_key", (*path, "keys"), message)


def count_chests(area: Area, lock: AreaComponent, areas: Mapping[str, Area]) -> int:
    """How many chests, in any of these areas, hold a key to one lock."""
    return sum(
        (chest.lock_area or other.id) == area.id and area.find("LOCK", chest.lock) is lock
        for other in areas.values()
        for chest in other.of_kind("KEY_CHEST")
    )


def _link(area: Area, kind: Kind, key: str, path: Path) -> Iterator[Problem]:
    if not area.find(kind, key):
        report = error if key else warning
        yield report("bad_link", path, f"{area.label} has no {_words(kind)} {key}".strip() + ".")


def _colours(area: Area) -> Iterator[Problem]:
    sent = {sender.color for sender in area.of_kind("LASER_SENDER")}
    for index, part in enumerate(area.components):
        if part.kind not in ("LASER_RECEIVER", "BURNABLE_BLOCK"):
            continue
        # Beams only add primaries, so the best mix is of all that have none too many.
        fitting = (color for color in sent if mix([color, part.color]) == part.color)
        if not part.accepts(mix(sent if part.any_color else fitting)):
            verb = "light" if part.kind == "LASER_RECEIVER" else "burn"
            colors = " and ".join(sorted(map(_words, sent)))
            why = f"it needs {_words(part.color)}, and the senders give only {colors}"
            message = f"No beam can {verb} {part.id}: {why if sent else 'the area has no sender'}."
            yield warning("never_lit", ("components", index, "color"), message)


def _cycles(area: Area) -> Iterator[Problem]:
    indexes = {part.id: index for index, part in enumerate(area.components)}
    follows = {
        part.id: [part.rule.target]
        for part in area.components
        if part.id and part.rule and part.rule.mod == "COMPONENT_STATE"
    }
    while True:
        try:
            TopologicalSorter(follows).prepare()
            return
        except CycleError as found:
            cycle = found.args[1][::-1]
        fault = "A component follows itself" if len(cycle) == 2 else "These follow each other"
        path = "components", indexes[cycle[0]], "condition", "target"
        yield error("cycle", path, f"{fault}, in a cycle: {' → '.join(cycle)}.")
        del follows[cycle[0]]
