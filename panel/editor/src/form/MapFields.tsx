/** An object whose keys are the user's own: typed names, an enum's values, or entries. */
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/IconButton";
import { asFields, asText, isFields, setAt } from "../draft/json";
import { blankOf, resolve, type Schema } from "../draft/schema";
import { entryWithKey, nameOf } from "../draft/store";
import { inWords } from "../draft/words";
import { AddSelect } from "./AddSelect";
import { Field, partOf } from "./Field";
import { type ControlProps, useForm } from "./props";
import { chooseEntry } from "./RefPicker";

export function MapFields(parent: ControlProps) {
  const { entry } = useForm();
  const taken = Object.keys(asFields(parent.value));
  const { additionalProperties: values, propertyNames } = parent.schema;
  const keys = resolve(propertyNames ?? {});
  function labelOf(key: string): string {
    if (keys["x-widget"] !== "ref") return keys.enum ? inWords(key) : key;
    const target = entryWithKey(key, entry.page);
    return target ? nameOf(target) : `Missing: ${key}`;
  }
  function add(key: string) {
    const blank = blankOf(isFields(values) ? values : {});
    parent.update(
      (old) => (Object.hasOwn(asFields(old), key) ? old : setAt(old, [key], blank)),
      [],
    );
  }
  return (
    <>
      {taken.map((key) => (
        <Field
          key={key}
          {...partOf(parent, key, labelOf(key))}
          tools={
            <IconButton
              icon={X}
              label={`Remove ${labelOf(key)}`}
              onClick={() => parent.update((old) => setAt(old, [key], undefined), [])}
            />
          }
        />
      ))}
      <div className="line">
        <NewKey {...{ keys, taken, add }} label={parent.label} />
      </div>
    </>
  );
}

interface NewKeyProps {
  keys: Schema;
  taken: string[];
  label: string;
  add(key: string): void;
}

function NewKey({ keys, taken, label, add }: NewKeyProps) {
  const { entry } = useForm();
  const [typed, setTyped] = useState("");
  if (keys["x-widget"] === "ref") {
    const choose = () => chooseEntry(label, keys["x-role"] ?? "", entry, add);
    return (
      <button type="button" className="small add" aria-label={`Add to ${label}`} onClick={choose}>
        <Plus /> Add
      </button>
    );
  }
  if (keys.enum) {
    const left = keys.enum.map(asText).filter((key) => !taken.includes(key));
    return left.length ? <AddSelect {...{ label, add }} names={left} /> : null;
  }
  return (
    <>
      <input
        aria-label={`New name in ${label}`}
        placeholder="Name"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <button
        type="button"
        disabled={!typed.trim() || taken.includes(typed.trim())}
        onClick={() => {
          add(typed.trim());
          setTyped("");
        }}
      >
        Add
      </button>
    </>
  );
}
