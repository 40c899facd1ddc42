"""What a block state, such as ``minecraft:lever[face=wall]``, is to the rules."""

import re
from functools import lru_cache

from puzzles.rules.terrain import AIR, Real

#: What nobody bumps into. Any other block is solid, such as one that is newer than this list.
_PASSABLE = re.compile(
    r"""
    .*_(BUTTON|PRESSURE_PLATE|SIGN|BANNER|SAPLING|TULIP|CORAL|CORAL_FAN|CORAL_WALL_FAN|VINES)
    | (.*_)?(TORCH|RAIL|FIRE|PORTAL|SEAGRASS|FERN|EYEBLOSSOM|DANDELION) | .*_VINES_PLANT
    | (ATTACHED_)?(MELON|PUMPKIN)_STEM | (CRIMSON|WARPED)_(FUNGUS|ROOTS) | (BROWN|RED)_MUSHROOM
    | (SHORT_|TALL_)?(DRY_)?GRASS | (DEAD_|ROSE_|SWEET_BERRY_|FIREFLY_)?BUSH
    | LEVER | REDSTONE_WIRE | TRIPWIRE | TRIPWIRE_HOOK | WATER | LAVA | BUBBLE_COLUMN | COBWEB
    | LIGHT | STRUCTURE_VOID | END_GATEWAY | MOVING_PISTON | POWDER_SNOW | FROGSPAWN
    | POPPY | BLUE_ORCHID | ALLIUM | AZURE_BLUET | OXEYE_DAISY | CORNFLOWER | LILY_OF_THE_VALLEY
    | WITHER_ROSE | SUNFLOWER | LILAC | PEONY | TORCHFLOWER | TORCHFLOWER_CROP | PITCHER_PLANT
    | PINK_PETALS | WILDFLOWERS | CACTUS_FLOWER | LEAF_LITTER | SPORE_BLOSSOM
    | WHEAT | CARROTS | POTATOES | BEETROOTS | NETHER_WART | NETHER_SPROUTS | SUGAR_CANE
    | KELP | KELP_PLANT | VINE | GLOW_LICHEN | SCULK_VEIN | RESIN_CLUMP | HANGING_ROOTS
    | PALE_HANGING_MOSS | MANGROVE_PROPAGULE | SMALL_DRIPLEAF | BIG_DRIPLEAF_STEM
    """,
    re.VERBOSE,
)


def material_of(state: str) -> str:
    """Bukkit's name for it, such as ``LEVER``. A mod's block keeps its namespace."""
    return state.partition("[")[0].removeprefix("minecraft:").upper()


def properties_of(state: str) -> dict[str, str]:
    """From Minecraft 26.3, a block in its default state is saved with none."""
    pairs = state.partition("[")[2].removesuffix("]").split(",")
    given = {name: value for name, _, value in (pair.partition("=") for pair in pairs) if name}
    is_switch = material_of(state).endswith(("LEVER", "_BUTTON"))
    return {"face": "wall", "facing": "north"} | given if is_switch else given


@lru_cache(maxsize=8192)
def real_of(state: str) -> Real | None:
    """None for air."""
    if (material := material_of(state)) in AIR:
        return None
    properties = properties_of(state)
    return Real(material, _is_solid(material, properties), properties.get("powered") == "true")


def _is_solid(material: str, properties: dict[str, str]) -> bool:
    """Whether it has any shape to bump into, which is what stops the extension's beams."""
    if material == "SNOW":
        return properties.get("layers", "1") != "1"
    if material.endswith("_FENCE_GATE"):
        return properties.get("open") != "true"
    if material == "PITCHER_CROP":
        return properties.get("half") != "upper"
    is_exception = material.startswith("POTTED_") or material.endswith("_WALL_HANGING_SIGN")
    return is_exception or not _PASSABLE.fullmatch(material)
