/** The control that a schema asks for. */

import { ComponentFields, ConditionFields } from "../area/AreaFields";
import type { Schema } from "../draft/schema";
import { CaseFields, ContextKeyFields, RangeFields, SkinFields } from "./compounds";
import { FactRule, ObjectFields, OptionalFields, UnionFields } from "./groups";
import { ItemFields, SoundFields, SoundName, SoundSource } from "./ItemAndSound";
import {
  CodeInput,
  ColourInput,
  GlobalKeySelect,
  LinesInput,
  VectorInput,
  WorldField,
} from "./inputs";
import { ListFields } from "./List";
import { MapFields } from "./MapFields";
import { MessageField } from "./MessageInput";
import { NamePicker } from "./NamePicker";
import { PagePicker } from "./PagePicker";
import { PositionInput } from "./PositionInput";
import type { Control, Layout } from "./props";
import { RefPicker } from "./RefPicker";
import { SegmentFields } from "./SegmentFields";
import { Commands, DurationInput, NumberInput, Select, Switch, TextInput } from "./scalars";
import { VariableFields } from "./VariableFields";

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
    case "sound_id":
      return [SoundName, "group"];
    case "sound_source":
      return [SoundSource, "group"];
    case "variable":
      return [VariableFields, "group"];
    case "case":
      return [CaseFields, "group"];
    case "segments":
      return [SegmentFields, "group"];
    case "range":
      return [RangeFields, "group"];
    case "skin":
      return [SkinFields, "group"];
    case "context_key":
      return [ContextKeyFields, "group"];
    case "global_key":
      return [GlobalKeySelect, "row"];
    case "page":
      return [PagePicker, "row"];
    case "colour":
      return [ColourInput, "row"];
    case "world":
      return [WorldField, "row"];
    case "vector":
    case "coordinate":
      return [VectorInput, "row"];
    case "multiline":
      return [LinesInput, "stack"];
    case "code":
    case "regex":
    case "snake_case":
      return [CodeInput, "stack"];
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
