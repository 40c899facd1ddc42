/** A component's id. All that names the component follows it. */
import { useState } from "react";
import { changeEntries } from "../draft/edits";
import { asFields, asList, asText, type Fields, isFields, setAt } from "../draft/json";
import { blueprintOf, keyOf, liveEntries } from "../draft/store";
import { Field, partOf } from "../form/Field";
import { type ControlProps, useForm } from "../form/props";
import { componentsOf } from "./conditions";

/** An area, with each mention of a component of the area `owner` changed. */
function withMentions(area: Fields, owner: string, from: string, to: string): Fields {
  const swapped = (holder: Fields, field: string) =>
    holder[field] === from ? { ...holder, [field]: to } : holder;
  const targeting = (holder: Fields, field: string) =>
    isFields(holder[field]) ? { ...holder, [field]: swapped(holder[field], "target") } : holder;
  const isOwn = area.id === owner;
  const components = asList(area.components).map((stored) => {
    if (!isFields(stored)) return stored;
    const each = (stored.lockArea || area.id) === owner ? swapped(stored, "lock") : stored;
    if (!isOwn) return each;
    const senders = Array.isArray(each.senders) && {
      senders: each.senders.map((id) => (id === from ? to : id)),
    };
    return { ...swapped(targeting(each, "condition"), "distributor"), ...senders };
  });
  if (!components.length) return area;
  return { ...(isOwn ? targeting(area, "victory") : area), components };
}

export function ComponentName(parent: ControlProps) {
  const { entry } = useForm();
  // A blank or a taken name is only shown. Storing it would mix up two components' mentions.
  const [refused, setRefused] = useState<{ name: string; reason: string }>();
  const props = partOf(parent, "id", "Id");
  const stored = asText(asFields(parent.value).id);
  const others = componentsOf(entry.data)
    .filter((_, index) => index !== parent.path.at(-1))
    .map(({ id }) => id);

  function rename(name: string) {
    if (name !== stored && (!name || others.includes(name))) {
      const cause = name ? `Another component is called ${name}.` : "A component needs an id.";
      return setRefused({ name, reason: stored ? `${cause} This one is still ${stored}.` : cause });
    }
    setRefused(undefined);
    const areas = liveEntries().filter(({ data }) => blueprintOf(data) === blueprintOf(entry.data));
    const isMeant = stored && !others.includes(stored);
    changeEntries(
      areas.map(({ id }) => id),
      ({ id, data }) => {
        const next = isMeant ? withMentions(data, keyOf(entry), stored, name) : data;
        return { data: id === entry.id ? setAt(next, props.path, name) : next };
      },
      `${entry.id}:${props.path.join(".")}`,
    );
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears its field lose the focus.
    <div className="component-name" onBlur={() => setRefused(undefined)}>
      <Field
        {...props}
        value={refused?.name ?? stored}
        update={(change) => rename(asText(change(stored)))}
      />
      {refused && (
        <p className="problem warning" role="alert">
          {refused.reason}
        </p>
      )}
    </div>
  );
}
