/** The form's controls for an area's components and conditions. They offer only what is legal. */
import { asFields, type Fields, getAt } from "../draft/json";
import { resolve, type Schema } from "../draft/schema";
import { inWords } from "../draft/words";
import { Field, partOf } from "../form/Field";
import { ObjectFields } from "../form/groups";
import { type ControlProps, useForm } from "../form/props";
import { ComponentName } from "./ComponentName";
import { firesOnEmptying, kindOf, modOf, sentenceOf, tables, targetsFor } from "./conditions";
import { ShareCondition } from "./ShareCondition";
import "./area.css";

/** Only the fields of its kind. Another kind keeps the condition if it may have it. */
export function ComponentFields(parent: ControlProps) {
  const kind = kindOf(asFields(parent.value));
  const others = Object.entries(parent.schema.properties ?? {})
    .filter(([, field]) => resolve(field)["x-kinds"]?.includes(kind) === false)
    .map(([name]) => name);
  const legalised = (component: Fields) =>
    tables()["x-mods"][kindOf(component)]?.includes(modOf(component.condition))
      ? component
      : { ...component, condition: null };
  const update: ControlProps["update"] = (change, at) =>
    parent.update(
      (old) => (at.at(-1) === "kind" ? legalised(asFields(change(old))) : change(old)),
      at,
    );
  return (
    <>
      <ComponentName {...parent} />
      <ObjectFields {...parent} update={update} except={["id", ...others]} />
    </>
  );
}

export function ConditionFields(parent: ControlProps) {
  const { entry } = useForm();
  const area = entry.data;
  const ownerPath = parent.path.slice(0, -1);
  const owner = ownerPath.length ? asFields(getAt(area, ownerPath)) : undefined;
  const { "x-mods": modsByKind, "x-ranges": ranges } = tables();
  const mods = (owner ? modsByKind[kindOf(owner)] : (parent.schema["x-mods"] as string[])) ?? [];
  const condition = asFields(parent.value);
  const mod = parent.value == null ? null : modOf(condition);
  const targets = targetsFor(area, owner);

  function begin(next: unknown): Fields | null {
    if (typeof next !== "string") return null;
    if (next === "COMPONENT_STATE") return { mod: next, target: targets[0] ?? "" };
    if (next === "TIME") return { mod: next, min: 0, max: 60 };
    return next in ranges ? { mod: next, min: 1, max: null } : { mod: next };
  }
  function part(name: string, label: string, narrowed: Schema = {}) {
    const props = partOf(parent, name, label);
    return <Field {...props} schema={{ ...resolve(props.schema), ...narrowed }} />;
  }
  const highest = mod && ranges[mod] ? { maximum: ranges[mod] } : {};
  const isTimed = mod && mod !== "NO_VICTORY" && !firesOnEmptying(condition);
  return (
    <>
      <p className="sentence" role="status">
        {sentenceOf(parent.value, owner)}
      </p>
      <Field
        {...partOf(parent, "mod", "Based on")}
        value={mod}
        schema={{ enum: mods, nullable: Boolean(owner) }}
        update={(change) => parent.set(begin(change(null)))}
      />
      {mod && mod in ranges && (
        <>
          {part("min", "Minimum", highest)}
          {part("max", "Maximum", highest)}
        </>
      )}
      {mod === "COMPONENT_STATE" && (
        <>
          {part("target", "Target", { enum: targets, description: undefined })}
          {part("inverted", "Inverted", { description: undefined })}
        </>
      )}
      {isTimed &&
        ["minDuration", "minHold"].map((name) => (
          <Field key={name} {...partOf(parent, name, inWords(name))} />
        ))}
      {owner && mod && <ShareCondition {...{ entry, owner }} />}
    </>
  );
}
