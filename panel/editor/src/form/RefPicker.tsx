import { Chooser } from "../controls/Chooser";
import { showDialog } from "../controls/Dialog";
import { EntryMark } from "../controls/marks";
import { addEntry } from "../draft/edits";
import { asText } from "../draft/json";
import { fits, plays, runsBeside, runsOnAny } from "../draft/references";
import { entryRoute } from "../draft/route";
import {
  type Entry,
  type EntryType,
  entryWithKey,
  keyOf,
  liveEntries,
  nameOf,
  typeOf,
  useDraft,
} from "../draft/store";
import { asOneStep } from "../draft/undo";
import { entryChoices, typeChoices, typesFor } from "../shell/Palette";
import { LinkPicker } from "./pickers";
import { type ControlProps, useForm } from "./props";

/** What a picker leaves out, beyond those that cannot play its role. */
interface Narrowing {
  entry(entry: Entry): boolean;
  /** The type as it should be added, or undefined. */
  type(type: EntryType): EntryType | undefined;
}

/** Ask for an entry that can play a role on a page's servers: one that exists, or a new one. */
export function chooseEntry(
  label: string,
  role: string,
  from: Entry,
  link: (key: string) => void,
  narrowing?: Narrowing,
) {
  const rank = (entry: Entry) => (typeOf(entry) ? 0 : 2) + (entry.page === from.page ? 0 : 1);
  const candidates = liveEntries()
    .filter(
      (entry) => entry.id !== from.id && fits(entry, role) && runsBeside(from.page, entry.page),
    )
    .filter((entry) => narrowing?.entry(entry) ?? true)
    .sort((a, b) => rank(a) - rank(b));
  const types = typesFor(from.page)
    .filter((type) => plays(type, role) && runsOnAny(from.page, type.servers))
    .flatMap((type) => (narrowing ? (narrowing.type(type) ?? []) : type));
  const search = (query: string) => [
    ...entryChoices(candidates, query, (entry) => link(keyOf(entry))),
    ...typeChoices(types, query, from.page, (type) =>
      asOneStep(async () => link(keyOf(await addEntry(type, from.page)))),
    ),
  ];
  showDialog(<Chooser title={`Choose: ${label}`} search={search} />);
}

export function RefPicker({ schema, value, label, path, input, update }: ControlProps) {
  const { entry } = useForm();
  const key = asText(value);
  const target = useDraft(() => entryWithKey(key, entry.page));
  const set = (next: string) => update(() => next, []);
  return (
    <LinkPicker
      {...{ input, label }}
      stored={key}
      target={
        target && {
          name: nameOf(target),
          mark: <EntryMark type={typeOf(target)} />,
          route: entryRoute(target.id),
        }
      }
      open={() => chooseEntry(label, schema["x-role"] ?? "", entry, set)}
      clear={typeof path.at(-1) === "string" ? () => set("") : undefined}
    />
  );
}
