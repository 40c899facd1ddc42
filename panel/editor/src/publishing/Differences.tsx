import { useState } from "react";
import { resolve } from "../draft/schema";
import { draft } from "../draft/store";
import { inWords, pathInWords } from "../draft/words";
import type { Shapes } from "../hub/client";
import { asShown, schemaAt, schemaOf } from "./values";

type Difference = Shapes["Difference"];
const SHOWN = 50;

export const listed = (names: Iterable<string>) => new Intl.ListFormat("en-GB").format(names);

interface ChangesProps {
  changes: Shapes["Change"][];
  /** The entry whose form they should read like. */
  entry?: number | null;
  namesAuthors?: boolean;
}

export function FieldChanges({ changes, entry, namesAuthors }: ChangesProps) {
  if (!changes.length) return null;
  const row = draft().entries.get(entry ?? 0);
  const whole = schemaOf(row);
  return (
    <dl className="changes">
      {changes.map(({ path, before, after, authors = [] }, index) => {
        const schema = schemaAt(whole, row?.data, path);
        // The form shows a field's default where nothing is stored.
        const [was, now] = [before, after].map((value) => value ?? resolve(schema).default);
        const isRow = typeof path.at(-1) === "number";
        return (
          <div key={index}>
            <dt>{pathInWords(path)}</dt>
            <dd>
              {(before != null || !isRow) && <del>{asShown(was, schema)}</del>}
              {isRow && after == null ? (
                <span className="muted"> removed</span>
              ) : (
                <>
                  {before != null || !isRow ? " → " : ""}
                  <ins>{asShown(now, schema)}</ins>
                </>
              )}
              {namesAuthors && authors.length > 0 && (
                <span className="muted"> by {listed(authors)}</span>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

/** The hub lists removals first, and so does this. */
export function Differences({ differences }: { differences: Difference[] }) {
  if (!differences.length) return <p className="muted">No page, entry or snippet differs.</p>;
  return [...Map.groupBy(differences, ({ kind }) => kind)].map(([kind, group]) => (
    <Group key={kind} kind={kind} group={group} />
  ));
}

function Group({ kind, group }: { kind: Difference["kind"]; group: Difference[] }) {
  const [limit, setLimit] = useState(SHOWN);
  return (
    <section className={`differences ${kind}`} aria-label={inWords(kind)}>
      <h3>
        {inWords(kind)} <span className="count">{group.length}</span>
      </h3>
      <ul>
        {group.slice(0, limit).map((difference, index) => (
          <Item key={index} {...difference} />
        ))}
      </ul>
      {group.length > limit && (
        <button type="button" className="small" onClick={() => setLimit(Infinity)}>
          Show all {group.length}
        </button>
      )}
    </section>
  );
}

function Item(difference: Difference) {
  const { name, authors, servers, reason, changes, entry } = difference;
  return (
    <li>
      <b>{name}</b>{" "}
      <span className="muted">
        {describe(difference)}
        {authors.length > 0 && `, by ${listed(authors)}`}
      </span>{" "}
      {servers.length > 0 && <span className="tag">Only on {listed(servers)}</span>}
      {reason && (
        <p className="reason">
          <span className="tag">Comes along</span> {reason}
        </p>
      )}
      <FieldChanges {...{ changes, entry }} namesAuthors={authors.length > 1} />
    </li>
  );
}

function describe({ subject, type, page }: Difference): string {
  if (subject !== "entry") return `${type} ${subject}`;
  return `${draft().types.get(type)?.title ?? inWords(type)} on ${page}`;
}
