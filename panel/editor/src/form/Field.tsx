/** One field of the form, with the control that its schema asks for. */
import { Variable } from "lucide-react";
import { type ComponentType, type ReactNode, useId } from "react";
import { ComponentFields, ConditionFields } from "../area/AreaFields";
import { asFields, isFields, isVariable, same, startsWith } from "../draft/json";
import { blankOf, guessSchema, resolve, type Schema } from "../draft/schema";
import { valueInWords } from "../draft/words";
import { ProblemNote } from "../inspector/problems";
import { FactRule, MapFields, ObjectFields, OptionalFields, UnionFields } from "./groups";
import { HostedOnly } from "./HostedOnly";
import { ItemFields, SoundFields } from "./ItemAndSound";
import { ListFields } from "./List";
import { MessageField } from "./MessageInput";
import { NamePicker } from "./NamePicker";
import { PositionInput } from "./PositionInput";
import { type ControlProps, type FieldProps, useForm } from "./props";
import { RefPicker } from "./RefPicker";
import { Commands, DurationInput, NumberInput, Select, Switch, TextInput } from "./scalars";

type Control = ComponentType<ControlProps>;
/** `row` sets label and control side by side; a `group` holds fields that show their own problems. */
type Layout = "row" | "stack" | "group";

function controlFor(schema: Schema): [Control, Layout] {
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

interface Props extends FieldProps {
  /** Keeps the label and the help for screen readers only. */
  bare?: boolean;
  /** Buttons for the end of the label's line. */
  tools?: ReactNode;
}

export function Field({ bare, tools, ...props }: Props) {
  const id = useId();
  const { problems } = useForm();
  const { path, label, update } = props;
  let schema = resolve(props.schema);
  const fallback = schema.default;
  const value = props.value ?? (schema.nullable && props.value === null ? null : fallback);
  if (schema["x-widget"] === "hidden") return null;
  const isOpen = !schema.type && !schema.enum && !schema.discriminator && !schema["x-widget"];
  if (isOpen) schema = { ...resolve(guessSchema(value)), description: schema.description };

  const [Control, layout] = isVariable(value) ? [VariableNote, "stack"] : controlFor(schema);
  const own = problems.filter((problem) =>
    layout === "group" ? same(problem.path, path) : startsWith(problem.path, path),
  );
  const change: FieldProps["update"] = (next, at) => update((old) => next(old ?? fallback), at);
  const input = {
    id,
    "aria-describedby": `${id}-help`,
    "aria-invalid": own.some((problem) => problem.severity === "error"),
  };
  const Label = layout === "group" ? "span" : "label";
  return (
    <div
      className={`field ${layout}${bare ? " bare" : ""}`}
      data-path={path.join(".")}
      {...(layout === "group" && { role: "group", "aria-labelledby": `${id}-label` })}
    >
      <Label id={`${id}-label`} className="label" htmlFor={layout === "group" ? undefined : id}>
        {label}
      </Label>
      {tools}
      <div className="control">
        <Control
          {...{ schema, value, path, label, input }}
          update={change}
          set={(next) => change(() => next, path)}
        />
      </div>
      <div id={`${id}-help`} className="help">
        {schema.description && !bare && (
          <p>
            {schema["x-hub-only"] && <HostedOnly />} {schema.description}
          </p>
        )}
        {own.map((problem, index) => (
          <ProblemNote key={index} problem={problem} />
        ))}
      </div>
    </div>
  );
}

/** The props for one named part of an object. The object's other keys are kept. */
export function partOf(parent: FieldProps, name: string, label: string): FieldProps {
  const { properties, additionalProperties: rest } = parent.schema;
  const value = asFields(parent.value)[name];
  return {
    schema: properties?.[name] ?? (isFields(rest) ? rest : guessSchema(value, name)),
    value,
    label,
    path: [...parent.path, name],
    update: (change, at) =>
      parent.update((old) => ({ ...asFields(old), [name]: change(asFields(old)[name]) }), at),
  };
}

function VariableNote({ schema, value, input, set }: ControlProps) {
  return (
    <div className="variable">
      <Variable />
      <output id={input.id}>From the variable {valueInWords(asFields(value).ref)}</output>
      <button type="button" className="small" onClick={() => set(blankOf(schema))}>
        Use a fixed value
      </button>
    </div>
  );
}
