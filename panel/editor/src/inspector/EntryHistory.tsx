import { useState } from "react";
import { changeEntries } from "../draft/edits";
import { same } from "../draft/json";
import { mayBuildOn } from "../draft/limits";
import { draft, type Entry } from "../draft/store";
import { when } from "../draft/words";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { FieldChanges } from "../publishing/Differences";

type Revision = Shapes["Revision"];

export function EntryHistory({ entry }: { entry: Entry }) {
  // One more than is shown, so that the last one can be compared with the one before it.
  const [wanted, setWanted] = useState(40);
  const { answer: revisions = [], failure } = useAnswer(async () => {
    const all: Revision[] = [];
    while (all.length <= wanted && all.at(-1)?.version !== 1) {
      const params = { path: { id: entry.id }, query: { before: all.at(-1)?.version } };
      const more = await ask(api.GET("/api/v1/entries/{id}/history/", { params }));
      if (!more.length) break;
      all.push(...more);
    }
    return all;
  }, `${entry.version} ${wanted}`);
  return (
    <section className="section history" aria-label="History">
      {failure && <p className="callout error">{failure}</p>}
      <ol>
        {revisions.slice(0, wanted).map((revision, index) => (
          <li key={revision.version}>
            <div className="line">
              <span>
                <b>{revision.author}</b> {whatWasDone(revision, revisions[index + 1])}
                <br />
                <time className="muted">{when(revision.created_at)}</time>
              </span>
              {mayBuildOn(entry.page) && !same(revision.data, entry.data) && (
                <button
                  type="button"
                  className="small"
                  aria-label={`Restore version ${revision.version}`}
                  onClick={() => changeEntries([entry.id], () => ({ data: revision.data }))}
                >
                  Restore
                </button>
              )}
            </div>
            <FieldChanges changes={revision.changes} entry={entry.id} />
          </li>
        ))}
      </ol>
      {revisions.length > wanted && (
        <button type="button" onClick={() => setWanted(wanted + 50)}>
          Show older
        </button>
      )}
    </section>
  );
}

function whatWasDone(revision: Revision, older: Revision | undefined): string {
  if (!older) return "added it";
  if (revision.deleted !== older.deleted) return revision.deleted ? "deleted it" : "restored it";
  if (revision.enabled !== older.enabled) return `switched it ${revision.enabled ? "on" : "off"}`;
  if (revision.page !== older.page) return `moved it to ${draft().pages.get(revision.page)?.name}`;
  return "changed it";
}
