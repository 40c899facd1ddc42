"""What MiniMessage's tags put in a component, other than colours and decorations."""

import re
from collections.abc import Callable
from typing import Any

#: Minecraft's JSON text, in the form that Adventure's serializer reads on every version.
Component = dict[str, Any]
#: Reads an argument that is MiniMessage itself.
Nested = Callable[[str], Component]
Arguments = tuple[str, ...]

_CLICKS = {"run_command", "suggest_command", "open_url", "copy_to_clipboard", "change_page"}
_KEY = re.compile(r"(?:[a-z0-9_.-]*:)?[a-z0-9_./-]*")
_COUNT = re.compile(r"[+-]?[0-9]{1,9}")
_UUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_SOURCES = {
    "block": re.compile(r"~?-?\d+ ~?-?\d+ ~?-?\d+|\^-?[\d.]+ \^-?[\d.]+ \^-?[\d.]+"),
    "entity": re.compile(r".*", re.DOTALL),
    "storage": _KEY,
}


def content_of(name: str, arguments: Arguments, nested: Nested) -> Component | None:
    """What a tag inserts for the game to fill in, such as a key's name."""
    match name, arguments:
        case "key", (key, *_):
            return {"keybind": key}
        case "lang" | "tr" | "translate", (key, *values):
            return {"translate": key} | _filling(values, nested)
        case "lang_or" | "tr_or" | "translate_or", (key, fallback, *values):
            return {"translate": key, "fallback": fallback} | _filling(values, nested)
        case "selector" | "sel", (selector, *rest):
            return {"selector": selector} | ({"separator": nested(rest[0])} if rest else {})
        case "score", (holder, objective, *_):
            return {"score": {"name": holder, "objective": objective}}
        case "nbt" | "data", (kind, source, path, *rest):
            return _stored_data(kind.lower(), source, path, rest, nested)
    return None


def extra_of(name: str, arguments: Arguments, nested: Nested) -> Component | None:
    """The click, hover, insertion or font that a tag gives to the text under it."""
    match name, arguments:
        case "click", (action, value, *_) if action.lower() in _CLICKS:
            return {"clickEvent": {"action": action.lower(), "value": value}}
        case "hover", (action, *rest) if contents := _hover(action, rest, nested):
            return {"hoverEvent": {"action": action, "contents": contents}}
        case "insert", (text, *_):
            return {"insertion": text}
        case "font", (_, *_) if _KEY.fullmatch(font := ":".join(arguments[:2])):
            return {"font": font}
    return None


def characters_of(part: Component) -> str:
    """A component's own text. What only the game can fill in is shown by its name."""
    names = "text", "keybind", "fallback", "translate", "selector", "nbt"
    score = part.get("score", {}).get("objective", "")
    return str(next((part[name] for name in names if part.get(name)), score))


def _filling(values: list[str], nested: Nested) -> Component:
    return {"with": [nested(value) for value in values]} if values else {}


def _stored_data(
    kind: str, source: str, path: str, rest: list[str], nested: Nested
) -> Component | None:
    if kind not in _SOURCES or not _SOURCES[kind].fullmatch(source):
        return None
    content: Component = {"nbt": path, kind: source}
    if rest and rest[0].lower() != "interpret":
        content["separator"] = nested(rest.pop(0))
    if rest and rest[0].lower() == "interpret":
        content["interpret"] = True
    return content


def _hover(action: str, arguments: list[str], nested: Nested) -> Component | None:
    match action, arguments:
        case "show_text", [text, *_]:
            return nested(text)
        case "show_item", [item] if _KEY.fullmatch(item):
            return {"id": item, "count": 1}
        case "show_item", [item, count, *_] if _KEY.fullmatch(item) and _COUNT.fullmatch(count):
            # An item's further data is spelled differently in each version of the game.
            return {"id": item, "count": int(count)}
        case "show_entity", [kind, uuid, *name] if _KEY.fullmatch(kind) and _UUID.fullmatch(uuid):
            return {"type": kind, "id": uuid.lower()} | ({"name": nested(name[0])} if name else {})
    return None
