"""The temple's pages: every type of puzzle, a chain, a shared puzzle, a menu and two areas."""

from typing import Any, NamedTuple

from puzzles.examples import plan, wings
from puzzles.rules.catalog import EntryData, new_entry
from puzzles.rules.entries.fields import Position
from puzzles.rules.space import Block

CHAIN = "temple_pilgrimage"
#: The group by which the mosaic is shared. A game server reports each player's.
PARTY = "temple_party"
ARTIFACT = "temple_artifact"


class ExamplePage(NamedTuple):
    key: str
    type: str
    entries: list[EntryData]


def pages() -> list[ExamplePage]:
    puzzles = _puzzles()
    return [
        ExamplePage("temple_puzzles", "manifest", puzzles),
        ExamplePage("temple_story", "sequence", _story([each["id"] for each in puzzles])),
        ExamplePage("temple_facts", "static", _facts()),
        ExamplePage("temple_areas", "manifest", wings.entries()),
    ]


def entries() -> list[EntryData]:
    return [entry for page in pages() for entry in page.entries]


def _entry(key: str, blueprint: str, **fields: Any) -> EntryData:
    return new_entry(blueprint, key, key) | fields


def _at(block: Block) -> dict[str, Any]:
    x, _, z = block.centre
    return Position(world=block.world, x=x, y=block.y, z=z).model_dump()


def _item(material: str, amount: int = 1) -> dict[str, Any]:
    parts = {"material": material, "amount": amount}
    components = [{"case": case, "value": {case: value}} for case, value in parts.items()]
    return {"case": "custom_item", "value": {"components": components}}


def _puzzle(name: str, blueprint: str, title: str, amount: int, **fields: Any) -> EntryData:
    usual = {
        "publicTitle": title,
        "amount": amount,
        "activationRadius": 5,
        "onStart": f"temple_{name}_clue",
        "onComplete": "temple_sparkle",
    }
    return _entry(f"temple_{name}", blueprint, **usual | fields)


def _puzzles() -> list[EntryData]:
    harp = {"soundId": {"type": "default", "value": "minecraft:block.note_block.harp"}}
    pitches = 0.75, 1, 1.25, 1.5
    return [
        _puzzle(
            "levers", "puzzle_lever_order", "The Three Levers", len(plan.LEVERS),
            levers=[{"position": _at(at), "orderIndex": turn} for at, turn in plan.LEVERS.items()],
            activationRadius=6, cooldownOnFail=1,
        ),
        _puzzle(
            "lock", "puzzle_combination_lock", "The Painted Lock", len(plan.CODE),
            digits=list(map(_at, plan.DIGITS)), code=list(plan.CODE),
            activationRadius=8, maxAttempts=5,
        ),
        _puzzle(
            "stones", "puzzle_block_push", "The Wandering Stones", len(plan.HOLES),
            pushBlocks=[{"position": _at(at)} for at in plan.STONES],
            targetHoles=[{"position": _at(at), "acceptedMaterial": "AIR"} for at in plan.HOLES],
            blockMaterial="CHISELED_STONE_BRICKS", holeMaterial="YELLOW_CARPET",
        ),
        _puzzle(
            "echo", "puzzle_memory", "The Echo Wall", 4,
            buttons=[
                {"position": _at(at), "material": material, "clickSound": harp | {"pitch": pitch}}
                for (at, material), pitch in zip(plan.BUTTONS.items(), pitches, strict=True)
            ],
            sequenceLength=4, highlightDuration=12, stepGap=6, inputDelay=6, activationRadius=7,
        ),
        _puzzle(
            "light", "puzzle_laser_grid", "The Hall of Light", len(plan.RECEIVERS),
            emitters=[
                {"position": _at(at), "color": color, "direction": direction}
                for at, (color, direction) in plan.EMITTERS.items()
            ],
            mirrors=[
                {"position": _at(at), "initialDirection": way} for at, way in plan.MIRRORS.items()
            ],
            receivers=[
                {"position": _at(at), "requiredColor": color}
                for at, color in plan.RECEIVERS.items()
            ],
            maxBeamLength=24, beamDensity=3,
        ),
        _puzzle(
            "mosaic", "puzzle_pattern", "The Mosaic", sum(cell != "AIR" for cell in plan.MOSAIC),
            pattern=[{"material": material} for material in plan.MOSAIC],
            gridOrigin=_at(plan.MOSAIC_CORNER), columns=3, ghostBlocks=True, tolerance=2,
            isShared=True, fact="temple_mosaics_laid", activationRadius=6,
        ),
        _puzzle(
            "arrows", "puzzle_item_frame", "The Two Arrows", len(plan.FRAMES),
            frameTargets=[
                {"position": _at(at), "correctRotation": angle, "requiredItem": "ARROW"}
                for at, angle in plan.FRAMES.items()
            ],
            activationRadius=7,
        ),
        _puzzle(
            "scales", "puzzle_coop_pressure", "The Scales", 1,
            plates=list(map(_at, plan.PLATES)), requiredPlayers=2, holdDuration=3,
        ),
        _puzzle(
            "altar", "puzzle_pedestal", "The Altar", 1,
            targetPosition=_at(plan.ALTAR), requiredItem=_item(plan.OFFERING), consumeItem=True,
            fact="temple_offering_made", solveOnce=True, onComplete="temple_blessing",
        ),
    ]  # fmt: skip


def _story(puzzles: list[str]) -> list[EntryData]:
    clues = {
        "levers": "Count the gold above each lever.",
        "lock": "The floor spells the code, from the door inward.",
        "stones": "Push each stone onto gold. Cross the nave to start again.",
        "echo": "Watch the wall, then answer it.",
        "light": "Click the side of a mirror to send the light away from you.",
        "mosaic": "Fill the glass with wool of its colour. Your party may help.",
        "arrows": "Let both arrows point at the gold.",
        "scales": "One cannot tip the scales alone.",
        "altar": "The altar waits for a shard of amethyst.",
    }
    return [
        *(
            _entry(
                f"temple_{name}_clue", "simple_message", message=f"<gray><italic>{clue}",
                triggers=[CHAIN] if name == "levers" else [],
            )
            for name, clue in clues.items()
        ),
        _entry(
            "temple_sparkle", "spawn_particles",
            particle="HAPPY_VILLAGER", count=30, offset={"x": 1, "y": 1, "z": 1},
        ),
        _entry(
            "temple_blessing", "give_item", item=_item("EMERALD", 3), triggers=["temple_sparkle"]
        ),
        _entry(
            CHAIN, "puzzle_chain", publicTitle="The Pilgrimage",
            puzzleEntryIds=["temple_levers", "temple_stones", "temple_light"],
            onChainComplete="temple_pilgrim", resetOnFail=False,
        ),
        _entry(
            "temple_pilgrim", "show_title",
            title="<gradient:gold:yellow>Pilgrim", subtitle="<gray>Lever, stone and light",
        ),
        _entry(
            "temple_menu", "puzzle_menu", puzzleEntryIds=puzzles,
            titleText="<gold><bold>The Temple of Nine Trials",
        ),
    ]  # fmt: skip


def _facts() -> list[EntryData]:
    return [
        _entry(PARTY, "placeholder_group", placeholder="%parties_party%"),
        _entry("temple_mosaics_laid", "permanent_fact", group=PARTY, comment="One for each party."),
        _entry("temple_offering_made", "permanent_fact", comment="The altar pays only once."),
        _entry(ARTIFACT, "puzzle_artifact", artifactId="5b1d7c1e-9a43-4f0b-8c57-2e6f3d0a71b4"),
    ]
