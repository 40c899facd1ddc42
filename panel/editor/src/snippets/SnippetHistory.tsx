import { useState } from "react";
import { same } from "../draft/json";
import { mayRewordSnippets } from "../draft/limits";
import type { Snippet } from "../draft/store";
import { valueInWords, when } from "../draft/words";
import { api, ask } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { reword } from "./rewording";

/** How many versions the API gives at a time. */
const AT_ONCE = 50;

type Props = { snippet: Snippet; shown: unknown };

export function SnippetHistory(props: Props) {
  return (
    <ol className="snippet-history" aria-label="History">
      <Versions key={JSON.stringify(props.snippet.value)} {...props} />
    </ol>
  );
}

function Versions({ snippet, shown, before }: Props & { before?: number }) {
  const { key } = snippet;
  const [showsOlder, showOlder] = useState(false);
  const { answer: versions, failure } = useAnswer(() =>
    ask(api.GET("/api/v1/snippets/history/", { params: { query: { key, before } } })),
  );
  if (!versions) return <li className="muted">{failure ?? "Reading its history…"}</li>;
  if (!versions.length && !before) return <li className="muted">Nobody has changed it yet.</li>;
  return (
    <>
      {versions.map(({ id, author, created_at, value }) => (
        <li key={id} className="line">
          <span>
            {value === null ? (
              <i>{snippet.default === null ? "Deleted" : "Reset to its default"}</i>
            ) : (
              <span className="code">
                {typeof value === "string" ? value : valueInWords(value)}
              </span>
            )}
            <br />
            <span className="muted">
              {author ? `${author}, ${when(created_at)}` : `Before ${when(created_at)}`}
            </span>
          </span>
          {mayRewordSnippets() && value !== null && !same(value, shown) && (
            <button
              type="button"
              className="small"
              onClick={() => reword(key, shown, value, false)}
            >
              Restore
            </button>
          )}
        </li>
      ))}
      {showsOlder && <Versions {...{ snippet, shown }} before={versions.at(-1)?.id} />}
      {!showsOlder && versions.length === AT_ONCE && (
        <li>
          <button type="button" className="small" onClick={() => showOlder(true)}>
            Show older
          </button>
        </li>
      )}
    </>
  );
}
