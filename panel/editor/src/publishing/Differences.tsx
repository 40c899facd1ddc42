import { useState } from "react";
import { draft } from "../draft/store";
import { inWords, pathInWords, valueInWords } from "../draft/words";
import type { Shapes } from "../hub/client";

type Difference = Shapes["Difference"];
const SHOWN = 50;

export function FieldChanges({ changes }: { changes: Shapes["FieldChange"][] }) {
  if (!changes.length) return null;
  return (
    <dl className="changes">
      {changes.map(({ path, before, after }, index) => (
        <div key={index}>
          <dt>{pathInWords(path)}</dt>
          <dd>
            {before != null && before !== "" && <del>{valueInWords(before)}</del>}{" "}
            {after != null && after !== "" && <ins>{valueInWords(after)}</ins>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The hub lists removals first, and so does this. */
export function Differences({ differences }: { differences: Difference[] }) {
  if (!differences.length) return <p className="muted">No page, entry or snippet differs.</p>;
  return [...Map.groupBy(differences, ({ kind }) => kind)].map(([kind, listed]) => (
    <Group key={kind} kind={kind} listed={listed} />
  ));
}

function Group({ kind, listed }: { kind: Difference["kind"]; listed: Difference[] }) {
  const [limit, setLimit] = useState(SHOWN);
  return (
    <section className={`differences ${kind}`} aria-label={inWords(kind)}>
      <h3>
        {inWords(kind)} <span className="count">{listed.length}</span>
      </h3>
      <ul>
        {listed.slice(0, limit).map((difference, index) => (
          <li key={index}>
            <b>{difference.name}</b> <span className="muted">{describe(difference)}</span>
            <FieldChanges changes={difference.changes} />
          </li>
        ))}
      </ul>
      {listed.length > limit && (
        <button type="button" className="small" onClick={() => setLimit(Infinity)}>
          Show all {listed.length}
        </button>
      )}
    </section>
  );
}

function describe({ subject, type, page }: Difference): string {
  if (subject !== "entry") return `${type} ${subject}`;
  return `${draft().types.get(type)?.title ?? inWords(type)} on ${page}`;
}
