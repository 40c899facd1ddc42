"""The game protocol as a JSON Schema, made from the types that the hub itself reads and writes."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import DataclassSchema

from puzzles.play.protocol import framing

_SIDES: dict[str, Any] = {
    "BridgeFrame": framing.Hello | framing.Batch,
    "HubFrame": framing.HubFrame,
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def dataclass_schema(self, schema: DataclassSchema) -> JsonSchemaValue:
        described = super().dataclass_schema(schema)
        # In Python the tag has a default; on the wire it must be there.
        if tag := described["properties"].get("type"):
            del tag["default"]
            described["required"] = ["type", *described.get("required", ())]
        return described


def json_schema() -> dict[str, Any]:
    sides, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(frames)) for name, frames in _SIDES.items()],
        schema_generator=_Generator,
    )
    return {
        "$schema": _Generator.schema_dialect,
        "title": f"Puzzlehub game protocol {framing.VERSION}",
        "description": "One frame of the game socket, from a bridge or from the hub.",
        "oneOf": [{"$ref": f"#/$defs/{name}"} for name in _SIDES],
        "$defs": {name: sides[name, "validation"] for name in _SIDES} | shared["$defs"],
    }
