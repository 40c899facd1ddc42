import { History, RotateCcw } from "lucide-react";
import { memo, useId, useState } from "react";
import { IconButton } from "../controls/IconButton";
import { LockMark } from "../controls/marks";
import { mayRewordSnippets } from "../draft/limits";
import { useDraft } from "../draft/store";
import { valueInWords } from "../draft/words";
import { HostedOnly } from "../form/HostedOnly";
import { MessageInput } from "../form/MessageInput";
import { allProblems, ProblemNote } from "../inspector/problems";
import { isClash, reword, settle } from "./rewording";
import { SnippetHistory } from "./SnippetHistory";

export const SnippetRow = memo(({ name: key }: { name: string }) => {
  const id = useId();
  const [showsHistory, showHistory] = useState(false);
  const snippet = useDraft((state) => state.snippets.find((each) => each.key === key));
  const edit = useDraft((state) => state.rewordings.get(key));
  const problems = useDraft(allProblems).filter((problem) => problem.snippet === key);
  if (!snippet) return null;
  const value = edit ? edit.value : snippet.value;
  const isOwn = mayRewordSnippets();
  const clashes = edit && isClash(edit, snippet.value);
  return (
    <li className="snippet">
      <div className="line">
        <span>
          <label htmlFor={id} className="code">
            {snippet.default === null ? key : key.replace("content.puzzle.", "")}
          </label>{" "}
          <span className="muted">
            {snippet.default === null ? "Another extension's snippet" : "Snippet"}
          </span>{" "}
          {snippet.hub_only && <HostedOnly />}
        </span>
        {isOwn && snippet.default !== null && value !== snippet.default && (
          <button
            type="button"
            className="small"
            onClick={() => reword(key, value, snippet.default, false)}
          >
            <RotateCcw /> Reset to default
          </button>
        )}
        {!isOwn && <LockMark />}
        <IconButton
          icon={History}
          label="History"
          aria-pressed={showsHistory}
          onClick={() => showHistory(!showsHistory)}
        />
      </div>
      <fieldset disabled={!isOwn}>
        {typeof value === "string" ? (
          <MessageInput
            input={{ id }}
            text={value}
            placeholders={snippet.placeholders}
            set={(text) => reword(key, value, text, true)}
          />
        ) : (
          <output id={id}>{valueInWords(value)}</output>
        )}
        {problems.map((problem) => (
          <ProblemNote key={problem.code} problem={problem} />
        ))}
      </fieldset>
      {edit?.refusal && (
        <div className="callout error" role="alert">
          {edit.refusal} {clashes && `Theirs reads: ${valueInWords(snippet.value)}`}
          <button type="button" className="small" onClick={() => settle(key, edit.value)}>
            {clashes ? "Keep mine" : "Try again"}
          </button>
          <button type="button" className="small" onClick={() => settle(key, undefined)}>
            {clashes ? "Take theirs" : "Discard my edit"}
          </button>
        </div>
      )}
      {showsHistory && <SnippetHistory snippet={snippet} shown={value} />}
    </li>
  );
});
