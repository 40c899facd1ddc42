/** Items and sounds, which Typewriter stores in more layers than a builder needs to see. */
import { useState } from "react";
import { asFields, asList, asText, getAt, type Path, setAt, startsWith } from "../draft/json";
import { resolve, type Schema } from "../draft/schema";
import { inWords } from "../draft/words";
import { Field, partOf } from "./Field";
import { ObjectFields } from "./groups";
import { type ControlProps, type FieldProps, useForm } from "./props";

const COMPONENTS: Record<string, { field: string; schema: Schema }> = {
  material: { field: "material", schema: { "x-widget": "material" } },
  amount: { field: "amount", schema: { type: "integer", default: 1, minimum: 0 } },
  item_name: { field: "name", schema: { "x-widget": "text" } },
  lore: { field: "lore", schema: { "x-widget": "text" } },
};
const LIST: Path = ["value", "components"];

export function ItemFields(parent: ControlProps) {
  const item = asFields(parent.value);
  if (item.case !== "custom_item") {
    const material = asText(item.material ?? getAt(item, ["value", "material"]));
    const origin = item.case ? "copied from the game with all its data" : "in an old format";
    return (
      <div className="variable">
        <span>
          {inWords(material) || "An item"}, {origin}
        </span>
        <button
          type="button"
          className="small"
          onClick={() => {
            const components = material ? [{ case: "material", value: { material } }] : [];
            parent.set({ case: "custom_item", value: { components } });
          }}
        >
          Choose it again
        </button>
      </div>
    );
  }
  const components = asList(getAt(item, LIST));
  const kinds = components.map((component) => asText(asFields(component).case));

  function componentField(kind: string, field: string, schema: Schema): FieldProps {
    const indexIn = (list: unknown[]) => {
      const index = list.findIndex((component) => asFields(component).case === kind);
      return index < 0 ? list.length : index;
    };
    const path = [...LIST, indexIn(components), "value", field];
    return {
      schema,
      label: inWords(field),
      value: getAt(item, path),
      path: [...parent.path, ...path],
      update: (change, at) =>
        parent.update((old) => {
          const slot = [...LIST, indexIn(asList(getAt(old, LIST)))];
          const value = change(getAt(old, [...slot, "value", field]));
          // A blank name would still have to be matched by the item that a player holds.
          if (value === "") return setAt(old, slot, undefined);
          return setAt(setAt(old, [...slot, "case"], kind), [...slot, "value", field], value);
        }, at),
    };
  }

  return (
    <>
      {Object.entries(COMPONENTS).map(([kind, { field, schema }]) => (
        <Field key={kind} {...componentField(kind, field, schema)} />
      ))}
      {kinds.map(
        (kind, index) =>
          !Object.hasOwn(COMPONENTS, kind) && (
            <Field key={index} {...inside(parent, [...LIST, index, "value"], inWords(kind), {})} />
          ),
      )}
    </>
  );
}

function inside(parent: FieldProps, path: Path, label: string, schema: Schema): FieldProps {
  return {
    schema,
    label,
    value: getAt(parent.value, path),
    path: [...parent.path, ...path],
    update: (change, at) => parent.update((old) => setAt(old, path, change(getAt(old, path))), at),
  };
}

export function SoundFields(parent: ControlProps) {
  const { problems } = useForm();
  const [open, setOpen] = useState(false);
  const isEntry = getAt(parent.value, ["soundId", "type"]) === "entry";
  const schema = { "x-widget": isEntry ? "ref" : "sound_name" };
  const source = partOf(parent, "soundSource", "Source");
  const from = getAt(source.value, ["type"]);
  const sourceSchema = resolve(source.schema);
  const hasProblem = problems.some((problem) => startsWith(problem.path, parent.path));
  return (
    <>
      <Field bare {...inside(parent, ["soundId", "value"], parent.label, schema)} />
      <details open={open || hasProblem} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>Volume, pitch and source</summary>
        {open && (
          <>
            <ObjectFields {...parent} except={["soundId", "soundSource"]} />
            <Field {...partOf({ ...source, schema: sourceSchema }, "type", "Source")} />
            {from === "emitter" && (
              <Field {...inside(source, ["entryId"], "Emitter", { "x-widget": "ref" })} />
            )}
            {from === "location" && (
              <Field {...partOf({ ...source, schema: sourceSchema }, "location", "Location")} />
            )}
          </>
        )}
      </details>
    </>
  );
}
