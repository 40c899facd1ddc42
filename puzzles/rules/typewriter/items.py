"""Items that a Paper server would build, or remove, otherwise than their author expects."""

from collections.abc import Iterator
from typing import Any

from puzzles.rules.entries.fields import constant_name
from puzzles.rules.problems import Correction, Path, Problem, error, warning
from puzzles.rules.typewriter.values import Value

ITEM_ORDER, REMOVES_ALL, NO_ITEM_DATA = "item_order", "removes_all", "no_item_data"


def item_problems(value: Value) -> Iterator[Problem]:
    """``x-use`` says what the entry does with the item. Another extension's may do anything."""
    path, schema, item = value
    inner = item.get("value", {}) if isinstance(item, dict) else None
    if not isinstance(inner, dict) or "material" in item:
        return
    if item.get("case") == "serialized_item":
        yield from _serialized_problems(path, inner)
        return
    components = inner.get("components") or []
    if not (isinstance(components, list) and all(isinstance(each, dict) for each in components)):
        return
    use, listed = schema.get("x-use"), (*path, "value", "components")
    cases = [each.get("case") for each in components]
    materials = [each for each in components if each.get("case") == "material"]
    is_air = bool(materials) and _is_air(materials[-1])
    if use == "remove" and all(case == "amount" for case in cases):
        message = "Choose what to remove. With no item, a Paper server takes whatever a player has."
        yield error("empty_item", path, message)
    elif use == "remove" and is_air:
        yield error("empty_item", path, "Choose what to remove. Air is nothing.")
    elif use == "remove" and "amount" not in cases:
        message = "No amount is set, so this takes every such item that the player has."
        one = [*components, {"case": "amount", "value": {"amount": 1}}]
        yield warning(REMOVES_ALL, path, message, Correction("Remove only 1", listed, one))
    elif use == "give" and (is_air or not materials):
        yield warning("empty_item", path, "Choose a material. Without one, there is no item.")
    if use in ("give", None) and materials and cases[0] != "material":
        message = "Typewriter builds an item in order, and loses what comes before the material."
        ordered = sorted(components, key=lambda each: each.get("case") != "material")
        correction = Correction("Put the material first", listed, ordered)
        yield warning(ITEM_ORDER, path, message, correction)


def _is_air(component: dict[str, Any]) -> bool:
    part = component.get("value")
    material = part.get("material") if isinstance(part, dict) else None
    return constant_name(material) in (None, "", "AIR")


def _serialized_problems(path: Path, inner: dict[str, Any]) -> Iterator[Problem]:
    if inner.get("bytes"):
        return
    material, amount = constant_name(inner.get("material") or "AIR"), inner.get("amount")
    parts = {"material": material, "amount": 1 if amount is None else amount}
    components = [{"case": case, "value": {case: part}} for case, part in parts.items()]
    custom = {"case": "custom_item", "value": {"components": components}}
    message = "This item was not copied from the game, so Typewriter reads it as air."
    yield warning(NO_ITEM_DATA, path, message, Correction("Use its material", path, custom))
