import { useState } from "react";
import { useWorlds, worldCalled } from "./worlds";

interface Props {
  page: number;
  label: string;
  value: string;
  set(world: string): void;
}

/** No world's name has a line break. */
const OTHER = "\n";

/** A choice among the worlds of a page's servers. Where none is known, the name is typed. */
export function WorldInput({ page, label, value, set }: Props) {
  const names = useWorlds(page)?.names ?? [];
  const [isTyping, setTyping] = useState(false);
  if (isTyping || !names.length) {
    return (
      <input
        aria-label={label}
        placeholder="world"
        spellCheck={false}
        ref={(input) => void (isTyping && input?.focus())}
        value={value}
        onChange={(event) => set(event.target.value)}
        onBlur={() => setTyping(false)}
      />
    );
  }
  const shown = worldCalled(page, value)?.name ?? value;
  return (
    <select
      aria-label={label}
      value={shown}
      onChange={({ target }) => (target.value === OTHER ? setTyping(true) : set(target.value))}
    >
      {[...new Set([...names, shown])].map((name) => (
        <option key={name} value={name}>
          {name || "World"}
        </option>
      ))}
      <option value={OTHER}>Another…</option>
    </select>
  );
}
