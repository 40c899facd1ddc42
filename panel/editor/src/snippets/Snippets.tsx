import { RotateCcw } from "lucide-react";
import { memo, useId, useState } from "react";
import { draft, may, type Snippet, useDraft } from "../draft/store";
import { matcher, valueInWords } from "../draft/words";
import { HostedOnly } from "../form/HostedOnly";
import { MessageInput } from "../form/MessageInput";
import { allProblems, ProblemNote } from "../inspector/problems";
import { reword, settle } from "./rewording";

const SHOWN = 100;

export function Snippets() {
  const snippets = useDraft((state) => state.snippets);
  const [query, setQuery] = useState("");
  // Chosen when the search changes, so that a snippet does not vanish while it is reworded.
  const [keys, setKeys] = useState<Set<string> | null>(null);
  // Those that had a problem on arrival come first, and stay there once they are mended.
  const [faulty] = useState(() => new Set(allProblems(draft()).map(({ snippet }) => snippet)));
  const found = snippets
    .filter(({ key }) => keys?.has(key) ?? true)
    .sort((a, b) => Number(faulty.has(b.key)) - Number(faulty.has(a.key)));
  function search(text: string) {
    const matches = matcher(text);
    const hits = snippets.filter(({ key, value }) => matches(`${key} ${valueInWords(value)}`));
    setQuery(text);
    setKeys(text ? new Set(hits.map(({ key }) => key)) : null);
  }
  return (
    <div className="screen">
      <h1>Snippets</h1>
      <p className="muted">The texts that players see which belong to no single entry.</p>
      <input
        type="search"
        aria-label="Search snippets"
        placeholder="Search by name or by text"
        value={query}
        onChange={(event) => search(event.target.value)}
      />
      <ul className="rows">
        {found.slice(0, SHOWN).map((snippet) => (
          <SnippetRow key={snippet.key} snippet={snippet} />
        ))}
      </ul>
      {!found.length && <p className="muted">No snippet matches. Try fewer words.</p>}
      {found.length > SHOWN && (
        <p className="muted">Search to see the other {found.length - SHOWN}.</p>
      )}
    </div>
  );
}

const SnippetRow = memo(({ snippet }: { snippet: Snippet }) => {
  const id = useId();
  const { key, placeholders } = snippet;
  const edit = useDraft((state) => state.rewordings.get(key));
  const problems = useDraft(allProblems).filter((problem) => problem.snippet === key);
  const value = edit ? edit.value : snippet.value;
  return (
    <li>
      <fieldset disabled={!may("edit")}>
        <div className="line">
          <span>
            <label htmlFor={id} className="code">
              {snippet.default === null ? key : key.replace("content.puzzle.", "")}
            </label>{" "}
            {snippet.default === null && <span className="tag">Another extension's</span>}
            {snippet.hub_only && <HostedOnly />}
          </span>
          {snippet.default !== null && value !== snippet.default && (
            <button
              type="button"
              className="small"
              onClick={() => reword(key, value, snippet.default, false)}
            >
              <RotateCcw /> Reset to default
            </button>
          )}
        </div>
        {typeof value === "string" ? (
          <MessageInput
            input={{ id }}
            text={value}
            placeholders={placeholders}
            set={(text) => reword(key, value, text, true)}
          />
        ) : (
          <output id={id}>{valueInWords(value)}</output>
        )}
        {problems.map((problem) => (
          <ProblemNote key={problem.code} problem={problem} />
        ))}
        {edit?.refusal && (
          <div className="callout error" role="alert">
            {edit.refusal} Theirs reads: {valueInWords(snippet.value)}
            <button type="button" className="small" onClick={() => settle(key, edit.value)}>
              Keep mine
            </button>
            <button type="button" className="small" onClick={() => settle(key, undefined)}>
              Take theirs
            </button>
          </div>
        )}
      </fieldset>
    </li>
  );
});
