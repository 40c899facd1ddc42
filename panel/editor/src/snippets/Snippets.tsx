import { RotateCcw } from "lucide-react";
import { memo, useId, useState } from "react";
import { draft, may, type Snippet, useDraft, withKey } from "../draft/store";
import { saveSoon } from "../draft/sync";
import { remember, type Step, useUndo } from "../draft/undo";
import { matcher, valueInWords } from "../draft/words";
import { MessageInput } from "../form/MessageInput";

const SHOWN = 100;
let typing: { key: string; value: unknown; step: Step } | undefined;

const savedValue = (key: string) => draft().snippets.find((snippet) => snippet.key === key)?.value;

function show(key: string, value: unknown): void {
  const { rewordings } = draft();
  const edit = { was: savedValue(key), ...rewordings.get(key), value };
  useDraft.setState({ rewordings: withKey(rewordings, key, edit) });
  saveSoon();
}

/** Keystrokes in one snippet are undone together. */
function reword(key: string, from: unknown, value: unknown, isTyped: boolean): void {
  show(key, value);
  if (isTyped && typing?.key === key && typing.step === useUndo.getState().done.at(-1)) {
    typing.value = value;
    return;
  }
  const step = { undo: () => show(key, from), redo: () => show(key, edit.value) };
  const edit = { key, value, step };
  typing = isTyped ? edit : undefined;
  remember(step);
}

function settle(key: string, value: unknown): void {
  const edit = value === undefined ? undefined : { was: savedValue(key), value };
  useDraft.setState({ rewordings: withKey(draft().rewordings, key, edit) });
  saveSoon(0);
}

export function Snippets() {
  const snippets = useDraft((state) => state.snippets);
  const [query, setQuery] = useState("");
  // Chosen when the search changes, so that a snippet does not vanish while it is reworded.
  const [keys, setKeys] = useState<Set<string> | null>(null);
  const found = snippets.filter(({ key }) => keys?.has(key) ?? true);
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
