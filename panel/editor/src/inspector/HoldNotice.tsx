import { settle } from "../draft/edits";
import type { Path } from "../draft/json";
import { differences } from "../draft/merge";
import { type Entry, stateOf, useDraft } from "../draft/store";
import { pathInWords } from "../draft/words";
import { sideInWords } from "../publishing/values";

/** Shown while a save is refused. What was typed stays in the form until its author chooses. */
export function HoldNotice({ entry }: { entry: Entry }) {
  const hold = useDraft((state) => state.holds.get(entry.id));
  if (!hold) return null;
  const clashes = hold.theirs ? differences(stateOf(entry), hold.theirs) : [];
  return (
    <div className="callout error hold" role="alert">
      <b>{hold.refusal ?? "Not saved: this was changed elsewhere while you were editing it."}</b>
      {clashes.map(({ path, mine, theirs }, index) => (
        <dl key={index}>
          <dt>{path[0] === "deleted" ? "This entry" : pathInWords(withinData(path))}</dt>
          <dd>Theirs: {sideInWords(entry, path, theirs)}</dd>
          <dd>Yours: {sideInWords(entry, path, mine)}</dd>
        </dl>
      ))}
      <div className="line">
        <button type="button" onClick={() => settle(entry.id, "mine")}>
          {hold.refusal ? "Try again" : "Keep mine"}
        </button>
        <button type="button" onClick={() => settle(entry.id, "theirs")}>
          {hold.refusal ? "Discard my edit" : "Take theirs"}
        </button>
      </div>
    </div>
  );
}

const withinData = (path: Path) => (path[0] === "data" ? path.slice(1) : path);
