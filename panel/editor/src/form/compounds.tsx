/** The controls for those of Typewriter's values that are a few others together. */
import { asFields, asText } from "../draft/json";
import { blankOf, resolve, tagsOf, variantOf } from "../draft/schema";
import { type EntryType, entryWithKey, typeOf, useDraft } from "../draft/store";
import { kindGivenBy } from "../draft/variables";
import { Field, partOf } from "./Field";
import { type ControlProps, useForm } from "./props";

/** One of several cases, each with a value of its own. */
export function CaseFields(parent: ControlProps) {
  const cases = parent.schema.oneOf?.map(resolve) ?? [];
  const chosen = variantOf(parent.schema, parent.value);
  const become = (name: unknown) => blankOf(variantOf(parent.schema, { case: name }) ?? {});
  return (
    <>
      <Field
        {...partOf(parent, "case", "Kind")}
        schema={{ enum: cases.flatMap((one) => tagsOf(one, "case")) }}
        update={(change) => parent.update(() => become(change(null)), [])}
      />
      <div key={asText(asFields(parent.value).case)} className="case" style={toned(chosen)}>
        <Field bare {...partOf({ ...parent, schema: chosen ?? {} }, "value", parent.label)} />
      </div>
    </>
  );
}

const toned = (schema?: { "x-colour"?: string }) => ({
  borderColor: schema?.["x-colour"] || undefined,
});

export function RangeFields(parent: ControlProps) {
  return (
    <div className="range">
      <Field bare {...partOf(parent, "start", `${parent.label} from`)} />
      <span aria-hidden>to</span>
      <Field bare {...partOf(parent, "end", `${parent.label} to`)} />
    </div>
  );
}

const SKIN_PARTS = {
  texture: ["Texture", "The long value of a skin, from a site such as mineskin.org."],
  signature: ["Signature", "Mojang's signature of that value, from the same place."],
} as const;

export function SkinFields(parent: ControlProps) {
  return Object.entries(SKIN_PARTS).map(([name, [label, description]]) => (
    <Field
      key={name}
      {...partOf(parent, name, label)}
      schema={{ "x-widget": "code", description }}
    />
  ));
}

/** A value that an earlier entry of the same interaction hands on. */
export function ContextKeyFields(parent: ControlProps) {
  const { entry } = useForm();
  const { ref, key } = asFields(parent.value);
  const source = useDraft(() => entryWithKey(asText(ref), entry.page));
  const shape = parent.schema["x-any-key"] ? undefined : kindGivenBy(entry)?.shape;
  const keysOf = (type?: EntryType) =>
    type?.context_keys.filter((each) => !shape || each.shape === shape) ?? [];
  function choose(from: unknown, name: unknown) {
    const target = entryWithKey(asText(from), entry.page);
    const keys = keysOf(target && typeOf(target));
    const chosen = keys.find((each) => each.name === name) ?? keys[0];
    const parts = { ref: from, key: chosen?.name ?? "", keyClass: chosen?.key_class ?? "" };
    parent.update((old) => ({ ...asFields(old), ...parts }), []);
  }
  return (
    <>
      <Field {...partOf(parent, "ref", "Entry")} update={(change) => choose(change(ref), key)} />
      {source && (
        <Field
          {...partOf(parent, "key", "Value")}
          schema={{ enum: keysOf(typeOf(source)).map(({ name }) => name) }}
          update={(change) => choose(ref, change(key))}
        />
      )}
    </>
  );
}
