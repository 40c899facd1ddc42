"""Actions that give, remove and drop items."""

from puzzles.rules import effects
from puzzles.rules.effects import point_of
from puzzles.rules.entries.actions.action import Action, ActionContext
from puzzles.rules.entries.fields import (
    Optional,
    Position,
)
from puzzles.rules.entries.items import GivenItem, Item, RemovedItem, Stack


def _stack(item: Item, context: ActionContext) -> Stack:
    stack = item.stack.copy()
    if "name" in stack:
        stack["name"] = context.text(stack["name"])
    if "lore" in stack:
        stack["lore"] = [context.text(line) for line in stack["lore"]]
    return stack


class GiveItem(Action):
    """Gives the player an item."""

    blueprint = "give_item"
    title = "Give Item"

    item: GivenItem = Item()
    """What to give."""

    def perform(self, context: ActionContext) -> None:
        context.emit(
            {"type": "give_item", "player": context.uuid, "item": _stack(self.item, context)}
        )


class RemoveItem(Action):
    """Removes an item from the player's inventory."""

    blueprint = "remove_item"
    title = "Remove Item"
    starts_with = {
        "item": {
            "case": "custom_item",
            "value": {"components": [{"case": "amount", "value": {"amount": 1}}]},
        }
    }

    item: RemovedItem = Item()
    """What to remove, and how many. With no amount, every one is removed."""

    def perform(self, context: ActionContext) -> None:
        stack = _stack(self.item, context)
        stack["amount"] = self.item.amount_to_remove
        context.emit({"type": "remove_item", "player": context.uuid, "item": stack})


class DropItem(Action):
    """Drops an item on the ground."""

    blueprint = "drop_item"
    title = "Drop Item"

    item: GivenItem = Item()
    """What to drop."""
    location: Optional[Position] = Optional[Position]()
    """Where. Switched off, at the player."""

    def perform(self, context: ActionContext) -> None:
        drop: effects.DropItem = {
            "type": "drop_item",
            "player": context.uuid,
            "item": _stack(self.item, context),
        }
        if position := self.location.get():
            drop["position"] = point_of(position)
        context.emit(drop)
