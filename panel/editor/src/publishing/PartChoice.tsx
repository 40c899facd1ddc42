/** Choosing which of the changed pages and snippets to publish. */
import { draft } from "../draft/store";
import { counted } from "../draft/words";
import type { Shapes } from "../hub/client";
import { listed } from "./Differences";

/** Pages by their numbers, and snippets by their keys. */
export type Chosen = readonly (number | string)[];

interface Props {
  /** The review of the whole draft. */
  whole: Shapes["Review"];
  /** Null is the whole draft. */
  chosen: Chosen | null;
  choose(chosen: Chosen | null): void;
  withSnippets: boolean;
}

export function PartChoice({ whole, chosen, choose, withSnippets }: Props) {
  const parts = Map.groupBy(whole.differences, ({ page_id, name }) => page_id ?? name);
  const errors = Map.groupBy(
    whole.problems.filter(({ severity }) => severity === "error"),
    ({ page, snippet }) => page ?? snippet,
  );
  const held = new Map(
    whole.held.flatMap((each) => [...each.pages, ...each.snippets].map((part) => [part, each])),
  );
  const offered = [...new Set([...parts.keys(), ...held.keys()])]
    .filter((part) => withSnippets || typeof part === "number")
    .map((part) => ({ part, page: typeof part === "number" ? draft().pages.get(part) : undefined }))
    .map(({ part, page }) => ({ part, page, name: page?.name ?? String(part) }))
    .sort((a, b) => Number(!a.page) - Number(!b.page) || a.name.localeCompare(b.name));
  const toggle = (part: number | string) =>
    choose(chosen?.includes(part) ? chosen.filter((c) => c !== part) : [...(chosen ?? []), part]);
  return (
    <fieldset className="part-choice" aria-label="What to publish">
      <div className="line">
        <label className="check">
          <input type="radio" name="part" checked={!chosen} onChange={() => choose(null)} />
          The whole draft
        </label>
        <label className="check">
          <input type="radio" name="part" checked={!!chosen} onChange={() => choose([])} />
          Only chosen pages
        </label>
      </div>
      {chosen && (
        <ul>
          {offered.map(({ part, page, name }) => {
            const changes = parts.get(part) ?? [];
            const authors = new Set(changes.flatMap((change) => change.authors));
            const count = changes.reduce((sum, each) => sum + (each.changes.length || 1), 0);
            const faults = errors.get(part)?.length;
            const schedule = held.get(part);
            const summary = schedule ? "left out by a schedule" : counted(count, "change");
            return (
              <li key={part}>
                <label className="check">
                  <input
                    type="checkbox"
                    checked={chosen.includes(part)}
                    onChange={() => toggle(part)}
                  />
                  <span>
                    <b>{name}</b>{" "}
                    <span className="muted">
                      {page?.chapter && `in ${page.chapter}, `}
                      {page ? (page.deleted ? "deleted" : summary) : "snippet"}
                      {authors.size > 0 && `, by ${listed(authors)}`}
                    </span>{" "}
                    {faults && <span className="tag error">{counted(faults, "error")}</span>}
                  </span>
                </label>
              </li>
            );
          })}
        </ul>
      )}
    </fieldset>
  );
}
