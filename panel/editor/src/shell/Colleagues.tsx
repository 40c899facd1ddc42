import { useShallow } from "zustand/react/shallow";
import { useDraft } from "../draft/store";

/** The other admins who have this entry or page open; with neither, all who are in the editor. */
export function Colleagues({ entry, page }: { entry?: number; page?: number }) {
  const names = useDraft(
    useShallow((state) =>
      [...state.colleagues.values()]
        .filter((other) => (!entry || other.entry === entry) && (!page || other.page === page))
        .map((other) => other.name),
    ),
  );
  if (!names.length) return null;
  return (
    <span className="colleagues">
      {[...new Set(names)].map((name) => {
        const label = `${name} is ${entry || page ? "here" : "in the editor"}`;
        const hue = [...name].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0), 0) % 360;
        const style = { background: `oklch(0.82 0.11 ${hue || 0})` };
        return (
          <span key={name} role="img" aria-label={label} title={label} style={style}>
            {[...name][0]}
          </span>
        );
      })}
    </span>
  );
}
