import { inWords } from "../draft/words";

/** Adds one of some named parts to a field. */
export function AddSelect(props: { label: string; names: string[]; add(name: string): void }) {
  const { label, names, add } = props;
  return (
    <select aria-label={`Add to ${label}`} value="" onChange={({ target }) => add(target.value)}>
      <option value="">Add…</option>
      {names.map((name) => (
        <option key={name} value={name}>
          {inWords(name)}
        </option>
      ))}
    </select>
  );
}
