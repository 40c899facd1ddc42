/** The control that a schema asks for. */

import { ComponentFields, ConditionFields } from "../area/AreaFields";
import type { Schema } from "../draft/schema";
import { FactRule, MapFields, ObjectFields, OptionalFields, UnionFields } from "./groups";
import { ItemFields, SoundFields } from "./ItemAndSound";
import { ListFields } from "./List";
import { MessageField } from "./MessageInput";
import { NamePicker } from "./NamePicker";
import { PositionInput } from "./PositionInput";
import type { Control, Layout } from "./props";
import { RefPicker } from "./RefPicker";
import { Commands, DurationInput, NumberInput, Select, Switch, TextInput } from "./scalars";

export function controlFor(schema: Schema): [Control, Layout] {
  switch (schema["x-widget"]) {
    case "ref":
      return [RefPicker, "row"];
    case "text":
      return [MessageField, "stack"];
    case "commands":
      return [Commands, "stack"];
    case "duration":
      return [DurationInput, "row"];
    case "position":
      return [PositionInput, "stack"];
    case "material":
    case "particle":
    case "potion":
    case "sound_name":
      return [NamePicker, "row"];
    case "criterion":
    case "modifier":
      return [FactRule, "group"];
    case "condition":
      return [ConditionFields, "group"];
    case "optional":
      return [OptionalFields, "group"];
    case "item":
      return [ItemFields, "group"];
    case "sound":
      return [SoundFields, "group"];
  }
  if (schema["x-mods"]) return [ComponentFields, "group"];
  if (schema.discriminator) return [UnionFields, "group"];
  if (schema.enum) return [Select, "row"];
  switch (schema.type) {
    case "array":
      return [ListFields, "group"];
    case "object":
      return [schema.properties ? ObjectFields : MapFields, "group"];
    case "boolean":
      return [Switch, "row"];
    case "integer":
    case "number":
      return [NumberInput, "row"];
    default:
      return [TextInput, "stack"];
  }
}
