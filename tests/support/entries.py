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
