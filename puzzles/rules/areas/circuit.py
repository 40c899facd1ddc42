"""Which components are active: all that one change sets off, worked out in one step."""

from collections import defaultdict
from collections.abc import Iterator

from puzzles.rules.areas import cubes
from puzzles.rules.areas.components import COUNTED, Kind
from puzzles.rules.areas.conditions import Condition
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.areas.state import VICTORY, AreaState
from puzzles.rules.boards.beams import Color, mix
from puzzles.rules.space import STEPS, Block

#: Each pass takes a change through one more laser or redstone link.
MOST_PASSES = 100
#: A large area gets fewer, since each pass looks at all of it: this much work, past the first few.
_MOST_WORK, _FEWEST_PASSES = 10_000, 8
#: When a change that needed more passes goes on.
_RESUME_MS = 500
#: These work only while someone is inside.
_IDLE: tuple[Kind, ...] = ("LASER_SENDER", "LASER_SOLIDIFIER", "ELEVATOR", "MUSIC_BLOCK")


def reset(server_area: ServerArea) -> None:
    """Put an empty area as its next player should find it."""
    old, layout = server_area.state, server_area.layout
    state = server_area.state = server_area.server_state.areas[server_area.id] = AreaState(
        placed=old.placed, laid=old.laid
    )
    state.active.update(each.id for each in layout.of["BURNABLE_BLOCK"])
    circuit = Circuit(server_area)
    for key, rule in layout.rules.items():
        if key != VICTORY and layout.parts[key].kind not in _IDLE and circuit.is_met(key, rule):
            state.active.add(key)


def start(server_area: ServerArea) -> None:
    reset(server_area)
    sensors = server_area.layout.of["REDSTONE_SENSOR"]
    server_area.state.started_at = server_area.server_state.now
    server_area.state.muted = {
        each.id for each in sensors if server_area.is_reported_powered(each.block)
    }


class Circuit:
    def __init__(self, server_area: ServerArea) -> None:
        self.server_area, self.layout, self.state = (
            server_area,
            server_area.layout,
            server_area.state,
        )
        self.now = server_area.server_state.now
        self._light: dict[Block, Color | None] = {}
        self._signals: set[Block] = set()
        self._counts = dict.fromkeys(COUNTED, 0)
        self._resume_at: int | None = None
        self._trodden: set[str | None] = set()
        if self.layout.treads:
            self._trodden = {
                self.layout.treads.get(visit.feet) for _, visit in server_area.visits()
            }
        self._best_bonuses = 0
        if "SERVER_BONUS" in self.layout.mods:
            self._best_bonuses = max(
                (v.lifetime_bonuses for _, v in server_area.visits()), default=0
            )

    def settle(self) -> None:
        """What cannot be undone waits for the rest to be steady, so no passing state counts."""
        state = self.state
        sensors = map(self.layout.parts.__getitem__, state.muted)
        state.muted = {
            each.id for each in sensors if self.server_area.is_reported_powered(each.block)
        }
        seen: list[set[str]] = []
        server_state = self.server_area.server_state
        most_work = server_state.work + _MOST_WORK
        for done in range(MOST_PASSES):
            if done >= _FEWEST_PASSES and server_state.work >= most_work:
                break
            seen.append(set(state.active))
            self._sense()
            self._follow(steady=False)
            if state.active not in seen:
                continue
            if state.active != seen[-1]:
                label = self.layout.area.label
                server_state.warnings.add(f"A feedback loop in {label} was cut short.")
            if not self._commit():
                return
            seen.clear()
        self._resume_at = self.now + _RESUME_MS

    def deadlines(self) -> Iterator[int | None]:
        """The times at which something changes with nobody acting."""
        yield self._resume_at
        started_at = self.state.started_at or 0
        yield next((started_at + m for m in self.layout.marks if started_at + m > self.now), None)
        yield from (max(self._due_at(key), self.now + 1) for key in self.state.differs_at)

    def is_met(self, key: str, rule: Condition) -> bool:
        started_at = self.state.started_at
        match rule.mod:
            case "ALWAYS" | "VICTORY_AREA":
                return True
            case "NO_VICTORY":
                return False
            case "REDSTONE":
                return key != VICTORY and self._is_powered(key)
            case "COMPONENT_STATE":
                return (rule.target in self.state.active) != rule.inverted
            case "PLAYERS":
                return rule.admits(len(self.server_area.inside))
            case "SERVER_BONUS":
                return rule.admits(self._best_bonuses)
            case "TIME":
                return started_at is not None and rule.admits((self.now - started_at) // 1000)
        return rule.admits(self._counts[rule.mod])

    def _sense(self) -> None:
        """Update the components that take no condition, from the blocks and beams as they are."""
        layout, state = self.layout, self.state
        self.server_area.server_state.work += len(layout.parts) // 4
        colors = defaultdict(list)
        for sender, beam in self.server_area.beams().items():
            if beam.hit:
                colors[beam.hit].append(layout.parts[sender].color)
        self._light = {block: mix(each) for block, each in colors.items()}
        for each in layout.of["LASER_RECEIVER"]:
            self._set(each.id, each.accepts(self._light.get(each.block)))
        for each in layout.of["PRESSURE_PLATE"]:
            self._set(each.id, each.id in self._trodden or each.block in state.cubes.values())
        if layout.of["REDSTONE_SENSOR"] or "REDSTONE" in layout.mods:
            blocks = self.server_area.blocks().items()
            self._signals = {cell for cell, material in blocks if material == "REDSTONE_BLOCK"}
        for each in layout.of["REDSTONE_SENSOR"]:
            self._set(each.id, self._is_powered(each.id))
        for mod, kind in COUNTED.items():
            self._counts[mod] = sum(each.id in state.active for each in layout.of[kind])

    def _is_powered(self, key: str) -> bool:
        """The area's own redstone reaches its neighbours at once, with no report needed."""
        block = self.layout.parts[key].block
        reported = key not in self.state.muted and self.server_area.is_reported_powered(block)
        return reported or not self._signals.isdisjoint(map(block.beside, STEPS))

    def _follow(self, *, steady: bool) -> bool:
        """Go through the conditions in order. True if one with a duration setting switched."""
        switched = False
        for key, rule in self.layout.rules.items():
            if not rule.is_timed:
                # With nothing new to follow, this would only turn a feedback loop once more.
                if switched or not steady:
                    self._set(key, self.is_met(key, rule))
            elif steady:
                switched |= self._switch_if_due(key, self.is_met(key, rule))
        return switched

    def _switch_if_due(self, key: str, met: bool) -> bool:
        state = self.state
        if met == (key in state.active):
            state.differs_at.pop(key, None)
            return False
        state.differs_at.setdefault(key, self.now)
        if self._due_at(key) > self.now:
            return False
        del state.differs_at[key]
        state.changed_at[key] = self.now
        self._set(key, met)
        return True

    def _due_at(self, key: str) -> int:
        state, rule = self.state, self.layout.rules[key]
        due_at = state.differs_at[key] + round(rule.min_duration * 1000)
        if key in state.changed_at:
            return max(due_at, state.changed_at[key] + round(rule.min_hold * 1000))
        return due_at

    def _commit(self) -> bool:
        """Burn, drop cubes or switch what is due. True if that changed anything."""
        burnable = self.layout.of["BURNABLE_BLOCK"]
        burnt = {each.id for each in burnable if each.accepts(self._light.get(each.block))}
        self.state.active -= burnt
        return bool(burnt) or cubes.let_fall(self.server_area) or self._follow(steady=True)

    def _set(self, key: str, active: bool) -> None:
        if active:
            self.state.active.add(key)
        else:
            self.state.active.discard(key)
