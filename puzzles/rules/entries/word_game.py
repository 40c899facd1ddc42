"""The word game's settings."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from puzzles.rules.entries.entry import Entry, Ranked
from puzzles.rules.entries.fields import AnyCase, Fields, Material, Position, widget
from puzzles.rules.problems import Path, Problem, error, warning
from puzzles.rules.space import Block

STACK = 64
SHULKER_SLOTS = 27
#: A full inventory.
MOST_ITEMS = 36 * STACK
LONGEST_WORD = 64

Arithmetic = Literal["ROUND_DOWN", "CHARMEDCHARS"]
Items = Annotated[float, Field(ge=0, le=MOST_ITEMS), widget("number", unit="items")]
Length = Annotated[int, Field(ge=1, le=LONGEST_WORD), widget("number", unit="letters")]


class Tier(Fields):
    material: Material = "IRON_INGOT"
    """What it pays."""
    threshold: Annotated[float, Field(ge=0, le=10**6), widget("number", unit="points")] = 0
    """The score at which it begins to pay."""
    base: Items = 1
    """What it pays at the threshold."""
    per_point: Annotated[float, Field(ge=0, le=MOST_ITEMS), widget("number", unit="items")] = 0
    """What each point above the threshold adds."""
    cap: Items = STACK
    """The most that it pays."""


def _tier(material: str, threshold: int, base: int, per_point: float, cap: int) -> Tier:
    fields = {"threshold": threshold, "base": base, "perPoint": per_point, "cap": cap}
    return Tier.model_validate({"material": material, **fields})


class Drops(Fields):
    chance: Annotated[float, Field(ge=0, le=1)] = 0.06
    """The chance, from 0 to 1, that a log mined with a gold or pyrite tool drops a letter."""
    multipliers: tuple[Annotated[float, Field(ge=0, le=1000)], ...] = (1.67, 2.67, 3.33)
    """What Looting or Fortune multiplies the chance by, from level I upward."""
    digits: bool = True
    """Whether a Nether stem that drops a letter can add a digit."""
    operators: bool = True
    """Whether it can add an operator instead."""


class Zone(Fields):
    start: Position = Field(Position(), alias="from")
    """One corner. Its height does not matter."""
    to: Position = Position()
    """The opposite corner."""

    def holds(self, block: Block) -> bool:
        one, other = self.start.block, self.to.block
        return (
            block.world == one.world
            and min(one.x, other.x) <= block.x <= max(one.x, other.x)
            and min(one.z, other.z) <= block.z <= max(one.z, other.z)
        )


class Protection(Fields):
    world_guard: bool = True
    """Whether blocks that WorldGuard protects from the player are left out."""
    grief_prevention: bool = True
    """Whether blocks in others' GriefPrevention claims are left out."""


class Glassing(Fields):
    enabled: bool = False
    """Whether beds turn lava to glass. ``/glassingbeds`` overrides it on one server."""
    radius: Annotated[int, Field(ge=0, le=16), widget("number", unit="blocks")] = 5
    """How far from the bed, along each axis."""
    max_y: Annotated[int, Field(ge=-2032, le=2031)] = 28
    """Lava above this height stays lava. The Nether's ocean has its surface at 31."""


class Loot(Fields):
    material: Material = "GHAST_TEAR"
    amount: Annotated[int, Field(ge=1, le=SHULKER_SLOTS * STACK)] = 4


class WordGame(Ranked):
    """Letter blocks to spell words with, codes in the Nether, and the dragon's logo block."""

    blueprint = "word_game"
    title = "Word Game"
    mark = "M3 3h18v18H3zM8 17l4-10 4 10M9.5 14h5"
    for_players = "Collect letter blocks, and spell words with them."
    page_type = "manifest"
    hub_only = True

    drops: Drops = Drops()
    """How letter blocks are found."""
    same_color_length: Length = 3
    """The shortest word in one colour."""
    mixed_color_length: Length = 4
    """The shortest word in several colours."""
    word_rewards: tuple[Tier, ...] = (
        _tier("IRON_INGOT", 100, 1, 0.01, 20),
        _tier("GOLD_NUGGET", 200, 0, 0.01, 50),
    )
    """What a word pays. Each tier pays on its own."""
    fortress_rewards: tuple[Tier, ...] = (_tier("BLAZE_ROD", 0, 12, 0, 12),)
    """What a fortress's code pays, with the code as the score."""
    bastion_rewards: tuple[Tier, ...] = (_tier("ENDER_PEARL", 0, 16, 0, 16),)
    """What a bastion's code pays, with the code as the score."""
    arithmetic: Annotated[Arithmetic, AnyCase] = "ROUND_DOWN"
    """Round down pays nothing below a threshold. CharmedChars pays the base there, and rounds to
    the nearest item."""
    include: tuple[Zone, ...] = ()
    """If there are any, letters drop and score only inside these."""
    exclude: tuple[Zone, ...] = ()
    """Letters neither drop nor score inside these."""
    protection: Protection = Protection()
    """The plugins that the game server asks about each block."""
    glassing: Glassing = Glassing()
    """Beds that turn lava to glass, for a player who has struck the four operators."""
    logo_loot: tuple[Loot, ...] = (Loot(),)
    """What is in the shulker box that the dragon's logo block becomes."""
    pack_required: bool = False
    """Whether players must accept the hub's resource pack."""

    def plays_at(self, block: Block) -> bool:
        included = not self.include or any(zone.holds(block) for zone in self.include)
        return included and not any(zone.holds(block) for zone in self.exclude)

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        first = next((each for each in entries.values() if isinstance(each, WordGame)), self)
        if first.id != self.id:
            message = f"A server runs one word game, and it has {first.label} already."
            yield error("second_word_game", (), message)
        for path, tier in self.values_of(Tier):
            yield from _tier_problems(path, tier)
        for path, zone in self.values_of(Zone):
            if not zone.start.world:
                yield error("no_world", (*path, "from"), "Name the zone's world.")
            elif zone.to.world not in ("", zone.start.world):
                yield error("two_worlds", (*path, "to"), "Both corners must be in one world.")
        if not self.drops.chance:
            yield warning("no_drops", ("drops", "chance"), "No letter will ever drop.")
        slots = sum(-(-loot.amount // STACK) for loot in self.logo_loot)
        if slots > SHULKER_SLOTS:
            message = f"This takes {slots} slots, and a shulker box has {SHULKER_SLOTS}."
            yield error("too_many", ("logoLoot",), message)


def _tier_problems(path: Path, tier: Tier) -> Iterator[Problem]:
    if tier.material == "AIR":
        yield error("no_material", (*path, "material"), "Choose what this tier pays.")
    if not tier.cap or not (tier.base or tier.per_point):
        yield warning("pays_nothing", path, "This tier never pays.")
    elif tier.cap < tier.base:
        message = f"The cap is below the base, so this always pays {tier.cap:g}."
        yield warning("low_cap", (*path, "cap"), message)
