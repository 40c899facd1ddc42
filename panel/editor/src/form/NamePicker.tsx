/** Pickers for the game's own names: materials, sounds, particles and potion effects. */
import { type Choice, Chooser, MOST_CHOICES } from "../controls/Chooser";
import { showDialog } from "../controls/Dialog";
import { attempt } from "../controls/notices";
import { asText } from "../draft/json";
import { inWords, matcher } from "../draft/words";
import { colourOf } from "./materials";
import { PickerButton } from "./pickers";
import type { ControlProps } from "./props";

type Names = typeof import("../../generated/names.json");
const constant = (name: string) =>
  name.replace("minecraft:", "").replaceAll(" ", "_").toUpperCase();

/** Each kind's names, and how one is spelled in an entry. */
const KINDS = {
  material: { listed: (all: Names) => [...all.blocks, ...all.items], spell: constant },
  particle: { listed: (all: Names) => all.particles, spell: constant },
  potion: {
    listed: (all: Names) => all.effects.map((name) => name.replace("BadLuck", "Unluck")),
    spell: (name: string) => constant(inWords(name)).toLowerCase(),
  },
  sound_name: {
    listed: (all: Names) => all.sounds,
    spell: (name: string) => (name.includes(":") ? name : `minecraft:${name}`),
  },
};
type Kind = keyof typeof KINDS;

function labelOf(kind: Kind, value: string): string {
  const name = value.replace(/^minecraft:/i, "");
  return kind === "sound_name" ? name || "Silence" : inWords(name) || "None";
}

export function Swatch({ material }: { material: string }) {
  return <span className="swatch" style={{ background: colourOf(material) }} />;
}

export async function chooseName(
  kind: Kind,
  label: string,
  set: (value: string) => void,
  only?: "blocks" | "items",
) {
  const { listed, spell } = KINDS[kind];
  const all = await import("../../generated/names.json");
  const names = [...new Set((only ? all[only] : listed(all)).map(spell))];
  const choice = (value: string, detail?: string): Choice => ({
    label: labelOf(kind, value),
    detail,
    mark: kind === "material" && <Swatch material={value} />,
    choose: () => set(value),
  });
  function search(query: string): Choice[] {
    const found = names.filter(matcher(query));
    if (query) found.sort((a, b) => a.length - b.length);
    const choices = found.slice(0, MOST_CHOICES).map((name) => choice(name));
    if (!query) return kind === "sound_name" ? [choice(""), ...choices] : choices;
    if (names.includes(spell(query))) return choices;
    return [...choices, choice(spell(query), "Not in the game's list: use it as typed")];
  }
  showDialog(<Chooser title={`Choose: ${label}`} search={search} />);
}

export function NamePicker({ schema, value, label, input, update }: ControlProps) {
  const kind = schema["x-widget"] as Kind;
  const name = asText(value);
  const set = (next: string) => update(() => next, []);
  return (
    <PickerButton
      input={input}
      mark={kind === "material" && name && <Swatch material={name} />}
      text={labelOf(kind, name)}
      hasArrow
      open={() => attempt(() => chooseName(kind, label, set, schema["x-names"]?.[0]))}
    />
  );
}
