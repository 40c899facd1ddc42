"""The types whose solution can be read off the entry, with no search."""

from puzzles.rules.boards.combination_lock import CombinationLock, LockBoard
from puzzles.rules.boards.coop_pressure import CoopPressure
from puzzles.rules.boards.item_frame import ANGLES, ItemFrame
from puzzles.rules.boards.lever_order import LeverBoard, LeverOrder
from puzzles.rules.boards.memory_sequence import MemorySequence
from puzzles.rules.boards.pattern_placement import PatternBoard, PatternPlacement
from puzzles.rules.boards.pedestal import Pedestal
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.solvers.answers import Answer, NoSolution, Undecided
from puzzles.rules.solvers.script import Script
from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Frame, Terrain


def levers(puzzle: LeverOrder, terrain: Terrain) -> Answer:
    return _clicking(Script(puzzle, terrain), LeverBoard(puzzle).order)


def lock(puzzle: CombinationLock, terrain: Terrain) -> Answer:
    return _clicking(Script(puzzle, terrain), LockBoard(puzzle).answer)


def memory(puzzle: MemorySequence, terrain: Terrain) -> Answer:
    if any(button.material == puzzle.highlight_material for button in puzzle.buttons):
        return Undecided("A button looks the same when it is lit, so players must guess.")
    script = Script(puzzle, terrain)
    script.approach(puzzle.anchors[len(puzzle.anchors) // 2])
    script.wait(puzzle.playback_ms)
    count = puzzle.steps
    script.act({"type": "repeat", "material": puzzle.highlight_material, "count": count}, count)
    return _too_slow(puzzle, puzzle.playback_ms, "the playback") or script.solution()


def pattern(puzzle: PatternPlacement, terrain: Terrain) -> Answer:
    board = PatternBoard(puzzle)
    script = Script(puzzle, terrain, board.grid)
    for block, material in zip(board.grid, board.materials, strict=True):
        if material != "AIR":
            script.give({"material": material, "amount": 1})
            script.approach(block)
            script.act({"type": "place", "block": block.json()})
    return script.solution()


def plates(puzzle: CoopPressure, terrain: Terrain) -> Answer:
    script, hold = Script(puzzle, terrain), max(0, round(puzzle.hold_duration * 1000))
    for player, plate in enumerate(puzzle.anchors[: puzzle.required_players]):
        script.stand_in(plate.beside("UP") if terrain.is_solid(plate) else plate, player)
    script.act({"type": "wait", "milliseconds": hold}, puzzle.required_players)
    return _too_slow(puzzle, hold, "the hold") or script.solution()


def frames(puzzle: ItemFrame, terrain: Terrain) -> Answer:
    """A frame that no server has reported on counts as empty and unturned."""
    script = Script(puzzle, terrain)
    for index, target in enumerate(puzzle.frame_targets):
        block, wanted = target.position.block, puzzle.item_for(target)
        frame = terrain.frame(block) if terrain.is_known(Box(block, block)) else Frame()
        # Either is mended in the world at any time, so neither should hold up a publish.
        path = "frameTargets", index, "position"
        if frame is None:
            return Undecided(f"No item frame was reported at {block}: hang one there.", path)
        if wanted and frame.item not in (None, wanted):
            return Undecided(f"The frame at {block} holds {frame.item}: take that out.", path)
        side = script.approach(block)
        if wanted and not frame.item:
            script.give({"material": wanted, "amount": 1})
            script.click(block, side)
        for _ in range((target.angle - frame.rotation) % ANGLES or ANGLES):
            script.click(block, side)
    return script.solution()


def pedestal(puzzle: Pedestal, terrain: Terrain) -> Answer:
    script, item = Script(puzzle, terrain), puzzle.required_item
    side = script.approach(puzzle.anchors[0])
    if not item.matches(None):
        named = item.stack["material"]
        script.give({**item.stack, "material": "STICK" if named == "AIR" else named, "amount": 1})
    script.click(puzzle.anchors[0], side)
    return script.solution()


def _clicking(script: Script, blocks: tuple[Block, ...]) -> Answer:
    for block in blocks:
        script.click(block, script.approach(block))
    return script.solution()


def _too_slow(puzzle: Puzzle, needed: int, what: str) -> NoSolution | None:
    for field, seconds in (("timeLimit", puzzle.time_limit), ("lifespan", puzzle.lifespan)):
        if 0 < seconds * 1000 <= needed:
            reason = f"It ends after {seconds} s, but {what} alone takes {needed / 1000:g} s."
            return NoSolution(reason, (field,))
    return None
