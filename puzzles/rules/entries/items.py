"""Items, as entries store them, and how they match what a player holds."""

from functools import cached_property
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError
from typing_extensions import TypedDict

from puzzles.rules.entries.fields import INT_MAX, INT_MIN, Fields, Int, Material, Text, widget

OLD_ITEM_FORMAT = "old_item_format"
#: As the amount of an item to remove: every one.
ALL = INT_MAX


class Stack(TypedDict):
    """An item on the wire."""

    material: str
    amount: NotRequired[Annotated[int, Field(ge=INT_MIN, le=INT_MAX)]]
    name: NotRequired[str]
    lore: NotRequired[list[str]]
    flags: NotRequired[list[str]]
    id: NotRequired[str]
    bytes: NotRequired[str]
    components: NotRequired[list[Any]]
    name_components: NotRequired[dict[str, Any]]
    lore_components: NotRequired[list[dict[str, Any]]]


class ComponentValue(Fields):
    model_config = ConfigDict(extra="allow")

    material: Material | None = None
    amount: Int | None = None
    name: Text | None = None
    lore: Text | None = None
    flag: Annotated[str, widget("item_flag")] | None = None


class Component(Fields):
    case: str
    """material, amount, item_name, lore or flag. Others are passed on to the game server."""
    value: ComponentValue = ComponentValue()


class ItemValue(Fields):
    components: tuple[Component, ...] | None = None
    """The parts of a custom item."""
    material: Material | None = None
    name: str | None = None
    amount: Int | None = None
    bytes: Annotated[str | None, Field(repr=False)] = None
    """A serialized item's data."""


def _count(amount: int | None) -> int:
    return 1 if amount is None else amount


class Item(Fields):
    model_config = ConfigDict(json_schema_extra={"x-widget": "item"})

    case: Literal["custom_item", "serialized_item"] = "custom_item"
    value: ItemValue = ItemValue(components=())

    @model_validator(mode="before")
    @classmethod
    def _refuse_old_format(cls, value: Any) -> Any:
        # Read as a custom item with no components, it would match anything.
        if isinstance(value, dict) and "case" not in value and "material" in value:
            raise PydanticCustomError(
                OLD_ITEM_FORMAT, "This item is in the format of Typewriter 0.5: choose it again"
            )
        return value

    @cached_property
    def stack(self) -> Stack:
        """The item to give. With no material it is AIR, which gives nothing."""
        value = self.value
        stack: Stack = {"material": value.material or "AIR", "amount": _count(value.amount)}
        if self.case == "serialized_item" and value.bytes:
            stack["bytes"] = value.bytes
        for component in value.components or ():
            part = component.value
            match component.case:
                case "material":
                    stack["material"] = part.material or "AIR"
                case "amount":
                    stack["amount"] = _count(part.amount)
                case "item_name":
                    stack["name"] = part.name or ""
                case "lore":
                    stack["lore"] = (part.lore or "").split("\n")
                case "flag":
                    stack.setdefault("flags", []).append(part.flag or "")
                case _:
                    stack.setdefault("components", []).append(
                        component.model_dump(mode="json", exclude_none=True)
                    )
        return stack

    @property
    def amount_to_remove(self) -> int:
        """As Typewriter counts it: a custom item's amounts added up, and with none, all."""
        if self.case == "serialized_item":
            return _count(self.value.amount)
        components = self.value.components or ()
        amounts = [_count(each.value.amount) for each in components if each.case == "amount"]
        return min(sum(amounts), ALL) if amounts else ALL

    def matches(self, held: Stack | None) -> bool:
        """Whether ``held`` has all that this item names, its count aside."""
        wanted = self.stack
        held = held or {"material": "AIR"}
        if "bytes" in wanted and "bytes" in held:
            return wanted["bytes"] == held["bytes"]
        return (
            wanted["material"] in ("AIR", held["material"])
            and wanted.get("name") in (None, held.get("name"))
            and wanted.get("lore") in (None, held.get("lore"))
            and all(flag in held.get("flags", ()) for flag in wanted.get("flags", ()))
            and all(part in held.get("components", ()) for part in wanted.get("components", ()))
        )


# What an entry does with its item decides what the form offers and what validation checks.
GivenItem = Annotated[Item, widget("item", use="give")]
RemovedItem = Annotated[Item, widget("item", use="remove")]
MatchedItem = Annotated[Item, widget("item", use="match")]
