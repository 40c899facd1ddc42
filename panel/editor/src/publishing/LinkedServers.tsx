import { counted } from "../draft/words";
import type { Shapes } from "../hub/client";

type Forecast = Shapes["Forecast"];
const isWritten = ({ pages, snippets }: Forecast) => pages.length + snippets > 0;

/** For the review: the list of changes compares releases, and this compares the servers' files. */
export function LinkedServers({ forecasts }: { forecasts: Forecast[] }) {
  if (!forecasts.length) return null;
  const written = forecasts.filter(isWritten);
  const untouched = forecasts.filter((each) => !isWritten(each)).map(({ name }) => name);
  return (
    <section className="callout forecast" aria-label="Linked servers">
      {written.map(({ name, pages, snippets }) => (
        <p key={name}>
          <b>{name}</b> will be written to:{" "}
          {[
            pages.length && `${counted(pages.length, "page")} (${pages.join(", ")})`,
            snippets && counted(snippets, "snippet"),
          ]
            .filter(Boolean)
            .join(" and ")}
          .
        </p>
      ))}
      {untouched.length > 0 && (
        <p>
          No file will change on <b>{untouched.join(", ")}</b>.
          {!written.length &&
            " The list below compares the draft with the hub's last release, so it includes what your servers have already."}
        </p>
      )}
    </section>
  );
}
