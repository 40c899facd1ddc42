/** Items and sounds, which Typewriter stores in more layers than a builder needs to see. */
import { FileMusic, X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/IconButton";
import { asFields, asList, asText, getAt, type Path, setAt, startsWith } from "../draft/json";
import { plays } from "../draft/references";
import { blankOf, resolve, type Schema, tagsOf, variantOf } from "../draft/schema";
import { useDraft } from "../draft/store";
import { inWords } from "../draft/words";
import { AddSelect } from "./AddSelect";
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
/** As the amount to remove: every one. Typewriter reads a missing amount the same. */
const ALL = 2 ** 31 - 1;

const kindOf = (component: unknown) => asText(asFields(component).case);

/** The item with one component changed. Typewriter loses whatever comes before the material. */
function withComponent(item: unknown, kind: string, field: string, value: unknown): unknown {
  const list = asList(getAt(item, LIST));
  const index = list.findIndex((component) => kindOf(component) === kind);
  const changed = setAt({ ...asFields(list[index]), case: kind }, ["value", field], value);
  const rest = index < 0 ? list : list.toSpliced(index, 1);
  const place = kind === "material" ? 0 : index < 0 ? list.length : index;
  // A blank name would still have to be matched by the item that a player holds.
  return setAt(item, LIST, value === "" ? rest : rest.toSpliced(place, 0, changed));
}

/** The union of the components that an extension says its items can have. */
function componentsOf(item: Schema): Schema {
  const custom = resolve(variantOf(item, { case: "custom_item" })?.properties?.value ?? {});
  return resolve(resolve(custom.properties?.components ?? {}).items ?? {});
}

export function ItemFields(parent: ControlProps) {
  const item = asFields(parent.value);
  if (item.case !== "custom_item") return <OpaqueItem {...parent} />;
  const components = asList(getAt(item, LIST));
  const kinds = components.map(kindOf);
  const described = componentsOf(parent.schema);
  const schemaOf = (kind: string) => variantOf(described, { case: kind })?.properties?.value ?? {};
  const more = (described.oneOf ?? [])
    .flatMap((one) => tagsOf(resolve(one), "case").map(asText))
    .filter((kind) => !Object.hasOwn(COMPONENTS, kind));
  const rearrange = (change: (list: unknown[]) => unknown[]) =>
    parent.update((old) => setAt(old, LIST, change(asList(getAt(old, LIST)))), []);

  function componentField(kind: string, field: string, schema: Schema): FieldProps {
    const pathIn = (list: unknown[]) => {
      const index = list.map(kindOf).indexOf(kind);
      return [...LIST, index < 0 ? list.length : index, "value", field];
    };
    return {
      schema,
      label: inWords(field),
      value: getAt(item, pathIn(components)),
      path: [...parent.path, ...pathIn(components)],
      update: (change, at) =>
        parent.update((old) => {
          const value = change(getAt(old, pathIn(asList(getAt(old, LIST)))));
          return withComponent(old, kind, field, value);
        }, at),
    };
  }

  return (
    <>
      {Object.entries(COMPONENTS).map(([kind, { field, schema }]) => {
        const variable = resolve(resolve(schemaOf(kind)).properties?.[field] ?? {})["x-variable"];
        const props = componentField(kind, field, { ...schema, "x-variable": variable });
        if (kind !== "amount") return <Field key={kind} {...props} />;
        const isStored = kinds.includes(kind);
        return <Amount key={kind} {...props} use={parent.schema["x-use"]} isStored={isStored} />;
      })}
      {kinds.map(
        (kind, index) =>
          (!Object.hasOwn(COMPONENTS, kind) || kinds.indexOf(kind) < index) && (
            <Field
              key={index}
              {...inside(parent, [...LIST, index, "value"], inWords(kind), schemaOf(kind))}
              tools={
                <IconButton
                  icon={X}
                  label={`Remove ${inWords(kind).toLowerCase()}`}
                  onClick={() => rearrange((list) => list.toSpliced(index, 1))}
                />
              }
            />
          ),
      )}
      {more.length > 0 && (
        <div className="line">
          <AddSelect
            label={parent.label}
            names={more}
            add={(kind) =>
              rearrange((list) => [...list, { case: kind, value: blankOf(schemaOf(kind)) }])
            }
          />
        </div>
      )}
    </>
  );
}

/** Shows only an amount that the game will go by. */
function Amount({ use, isStored, ...amount }: FieldProps & { use?: string; isStored: boolean }) {
  if (use === "match" && !isStored) return null;
  // What another extension makes of a missing amount is not known.
  if (!use && !isStored)
    return <Field {...amount} schema={{ ...amount.schema, default: undefined }} />;
  if (use !== "remove") return <Field {...amount} />;
  const takesAll = !isStored || amount.value === ALL;
  return (
    <>
      <Field
        schema={{ type: "boolean" }}
        label="Remove every one"
        value={takesAll}
        path={[...amount.path.slice(0, -LIST.length - 3), "all"]}
        update={(change) => amount.update(() => (change(takesAll) ? ALL : 1), [])}
      />
      {!takesAll && <Field {...amount} />}
      {!isStored && (
        <div className="field">
          <span>
            <button
              type="button"
              className="small add"
              onClick={() => amount.update(() => ALL, [])}
            >
              Yes, remove every one
            </button>
          </span>
        </div>
      )}
    </>
  );
}

/** An item that the form cannot take apart. */
function OpaqueItem({ value, set }: ControlProps) {
  const item = asFields(value);
  const material = asText(item.material ?? getAt(item, ["value", "material"]));
  const amount = getAt(item, ["value", "amount"]) ?? 1;
  const origin = item.case ? "copied from the game with all its data" : "in an old format";
  function chooseAgain() {
    const counted = withComponent({ case: "custom_item" }, "amount", "amount", amount);
    set(withComponent(counted, "material", "material", material));
  }
  return (
    <div className="variable">
      <span>
        {typeof amount === "number" && amount !== 1 && `${amount} × `}
        {inWords(material) || "An item"}, {origin}
      </span>
      <button type="button" className="small" onClick={chooseAgain}>
        Choose it again
      </button>
    </div>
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
  const hasProblem = problems.some((problem) => startsWith(problem.path, parent.path));
  return (
    <>
      <SoundName {...partOf(parent, "soundId", parent.label)} />
      <details open={open || hasProblem} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>Volume, pitch and source</summary>
        {open && (
          <>
            <ObjectFields {...parent} except={["soundId", "soundSource"]} />
            <SoundSource {...partOf(parent, "soundSource", "Source")} />
          </>
        )}
      </details>
    </>
  );
}

const CUSTOM_SOUND = "tags:sound_id";

/** One of the game's sounds, or an entry that names one of a resource pack. */
export function SoundName(parent: FieldProps) {
  const isEntry = getAt(parent.value, ["type"]) === "entry";
  const hasCustom = useDraft(({ types }) =>
    [...types.values()].some((t) => plays(t, CUSTOM_SOUND)),
  );
  const schema = isEntry
    ? { "x-widget": "ref", "x-role": CUSTOM_SOUND }
    : { "x-widget": "sound_name" };
  const become = () =>
    parent.update(() => ({ type: isEntry ? "default" : "entry", value: "" }), []);
  return (
    <Field
      bare
      {...inside(parent, ["value"], parent.label, schema)}
      tools={
        (hasCustom || isEntry) && (
          <IconButton
            icon={FileMusic}
            label={`Use a Custom Sound entry for ${parent.label.toLowerCase()}`}
            aria-pressed={isEntry}
            onClick={become}
          />
        )
      }
    />
  );
}

const SOURCES: Schema = { enum: ["self", "emitter", "location"], default: "self" };
const EMITTER: Schema = { "x-widget": "ref", "x-role": "tags:sound_source" };
const LOCATION: Schema = { $ref: "Position" };

export function SoundSource(parent: FieldProps) {
  const from = getAt(parent.value, ["type"]);
  return (
    <>
      <Field {...inside(parent, ["type"], "Source", SOURCES)} />
      {from === "emitter" && <Field {...inside(parent, ["entryId"], "Emitter", EMITTER)} />}
      {from === "location" && <Field {...inside(parent, ["location"], "Location", LOCATION)} />}
    </>
  );
}
