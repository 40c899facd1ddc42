"""Entries as Typewriter stores them, with only what a test cares about spelled out."""

LEVERS = [(10, 65, -10), (12, 65, -10), (14, 65, -10)]
DIGITS = [(10, 65, -40), (11, 65, -40), (12, 65, -40), (13, 65, -40)]
NEAR_LEVERS = (12.5, 64, -7.5)
NEAR_DIGITS = (11.5, 64, -38.5)
FAR = (500.5, 64, 500.5)


def at(x, y, z, world="world"):
    return {"world": world, "x": x, "y": y, "z": z}


def entry(key, blueprint, **fields):
    return {"id": key, "name": key, "type": blueprint, **fields}


def levers(key="door", blocks=LEVERS, **fields):
    listed = [{"position": at(*block), "orderIndex": turn} for turn, block in enumerate(blocks)]
    return entry(key, "puzzle_lever_order", **{"levers": listed, "amount": len(blocks)} | fields)


def lock(key="lock", blocks=DIGITS, code=(2, 0, 3), **fields):
    own = {"digits": [at(*block) for block in blocks], "code": list(code), "amount": len(code)}
    return entry(key, "puzzle_combination_lock", **own | fields)


def fact(key="opened", **fields):
    return entry(key, "permanent_fact", **fields)


def say(key, **fields):
    """An action whose chat message is its own id."""
    return entry(key, "simple_message", **{"message": key} | fields)


def item(material, amount=1):
    parts = [{"case": "material", "value": {"material": material}}]
    parts.append({"case": "amount", "value": {"amount": amount}})
    return {"case": "custom_item", "value": {"components": parts}}


def give(key="reward", material="EMERALD", amount=2, **fields):
    return entry(key, "give_item", item=item(material, amount), **fields)


def when(key, operator="==", value=1):
    """A list of one criterion, or of one modifier."""
    return [{"fact": key, "operator": operator, "value": value}]


def setter(key, target, value=1, **fields):
    return entry(key, "simple_action", modifiers=when(target, "=", value), **fields)


def delay(key, seconds, *triggers, **fields):
    return entry(key, "delayed_action", duration=seconds * 1000, triggers=list(triggers), **fields)


def chain(*puzzles, key="tour", **fields):
    return entry(key, "puzzle_chain", puzzleEntryIds=list(puzzles), **fields)


def gate(*children, key="gate", **fields):
    return entry(key, "criteria_audience", children=list(children), **fields)


def variable(ref):
    return {"_kind": "backed", "ref": ref, "data": {}}


#: A group that the game server reports, and a fact that its members share.
PARTY = (entry("party", "party_group"), fact(group="party"))
RED, BLUE = {"party": "red"}, {"party": "blue"}
