"""Components beside each MiniMessage text, for a game server with no parser of its own."""

from puzzles.rules.effects import Effect
from puzzles.rules.texts.minimessage import to_components


def add_components(effect: Effect) -> None:
    if effect["type"] == "message":
        effect["components"] = to_components(effect["text"])
    elif effect["type"] == "title":
        effect["title_components"] = to_components(effect["title"])
        effect["subtitle_components"] = to_components(effect["subtitle"])
    elif (
        effect["type"] == "give_item"
        or effect["type"] == "drop_item"
        or effect["type"] == "remove_item"
    ):
        item = effect["item"]
        if "name" in item:
            item["name_components"] = to_components(item["name"])
        if "lore" in item:
            item["lore_components"] = [to_components(line) for line in item["lore"]]
