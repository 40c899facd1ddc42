/** The controls for values that are made of other values. */
import { X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/IconButton";
import { asFields, isFields, setAt } from "../draft/json";
import { blankOf, resolve, tagsOf, variantOf } from "../draft/schema";
import { inWords } from "../draft/words";
import { Field, partOf } from "./Field";
import type { ControlProps, FieldProps } from "./props";
import { Switch } from "./scalars";

/** An object's fields, those that its schema does not know included. */
export function ObjectFields({ except = [], ...parent }: FieldProps & { except?: string[] }) {
  const names = Object.keys({ ...parent.schema.properties, ...asFields(parent.value) });
  return names
    .filter((name) => !except.includes(name))
    .map((name) => <Field key={name} {...partOf(parent, name, inWords(name))} />);
}

/** An object whose keys are the user's own. */
export function MapFields(parent: ControlProps) {
  const [typed, setTyped] = useState("");
  const fields = asFields(parent.value);
  const { additionalProperties: values } = parent.schema;
  return (
    <>
      {Object.keys(fields).map((name) => (
        <Field
          key={name}
          {...partOf(parent, name, name)}
          tools={
            <IconButton
              icon={X}
              label={`Remove ${name}`}
              onClick={() => parent.update((old) => setAt(old, [name], undefined), [])}
            />
          }
        />
      ))}
      <div className="line">
        <input
          aria-label={`New name in ${parent.label}`}
          placeholder="Name"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button
          type="button"
          disabled={!typed.trim() || Object.hasOwn(fields, typed.trim())}
          onClick={() => {
            const blank = blankOf(isFields(values) ? values : {});
            parent.update((old) => setAt(old, [typed.trim()], blank), []);
            setTyped("");
          }}
        >
          Add
        </button>
      </div>
    </>
  );
}

/** One of several kinds of object. Changing the kind keeps the fields that both have. */
export function UnionFields(parent: ControlProps) {
  const tag = parent.schema.discriminator?.propertyName ?? "";
  const variants = parent.schema.oneOf?.map(resolve) ?? [];
  const variant = variantOf(parent.schema, parent.value);
  function become(kind: unknown, old: unknown) {
    const next = variants.find((one) => tagsOf(one, tag).includes(kind)) ?? {};
    const kept = Object.entries(asFields(old)).filter(
      ([name]) => next.properties?.[name] || !variant?.properties?.[name],
    );
    return { ...asFields(blankOf(next)), ...Object.fromEntries(kept), [tag]: kind };
  }
  return (
    <>
      <Field
        {...partOf(parent, tag, inWords(tag))}
        schema={{ enum: variants.flatMap((one) => tagsOf(one, tag)) }}
        update={(change) => parent.update((old) => become(change(null), old), [])}
      />
      <ObjectFields {...parent} schema={variant ?? {}} except={[tag]} />
    </>
  );
}

export function OptionalFields(parent: ControlProps) {
  const part = partOf(parent, "value", `${parent.label} value`);
  const { enabled } = asFields(parent.value);
  const set = (on: unknown) =>
    parent.set({
      ...asFields(parent.value),
      enabled: on,
      value: part.value ?? blankOf(part.schema),
    });
  const input = { ...parent.input, "aria-label": `Use ${parent.label.toLowerCase()}` };
  return (
    <>
      <span className="beside-label">
        <Switch input={input} value={enabled} set={set} />
      </span>
      {enabled === true && <Field bare {...part} />}
    </>
  );
}

/** A criterion or a modifier, on one line: fact, operator, number. */
export function FactRule(parent: ControlProps) {
  return (
    <div className="fact-rule">
      {["fact", "operator", "value"].map((name) => (
        <Field key={name} bare {...partOf(parent, name, inWords(name))} />
      ))}
    </div>
  );
}
