/** The controls for values that are made of other values. */
import { asFields } from "../draft/json";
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
