"""The texts of areas, with their defaults."""

DEFAULTS: dict[str, str] = {
    "area.tainted": "<yellow>Stats tainted: another player is here, so this run sets no record.",
    "area.checkpoint": "<gray>Checkpoint saved.",
    "area.victory.first": "<gold><bold>First victory!</bold> <white>{area}",
    "area.victory.again": "<green><bold>Victory!</bold> <white>{area}",
    "area.victory.time": "<gray>Time: <white>{seconds}s{record}",
    "area.victory.actions": "<gray>Actions: <white>{actions}{record}",
    "area.victory.steps": "<gray>Steps: <white>{steps}{record}",
    "area.victory.bonuses": "<gray>Bonuses: <white>{count}/{total}{record}",
    "area.victory.tainted": "<gray>This run was tainted, so it sets no record.",
    "area.record.personal": "<aqua> Personal record!",
    "area.record.area": "<gold> Puzzle record!",
    "area.bonus.found": "<green>Bonus found: <white>{count}/{total}",
    "area.bonus.again": "<gray>You already have this bonus.",
    "area.key.found": "<green>You found a key.",
    "area.key.again": "<gray>You already have this key.",
    "area.lock.opened": "<green>The lock opens.",
    "area.lock.shut": "<red>Keys for this lock: <white>{count}/{total}",
    "area.cube.picked_up": "<gray>You carry the cube. Right-click a block to set it down.",
    "area.cube.no_room": "<red>There is no room for the cube.",
    "area.cube.off": "<red>The distributor is off.",
}
