import { memo, useId, useMemo } from "react";
import { Link } from "../controls/Link";
import { EntryMark, LockMark } from "../controls/marks";
import { changeEntry } from "../draft/edits";
import { setAt } from "../draft/json";
import { mayRewordOn } from "../draft/limits";
import { entryRoute } from "../draft/route";
import { type Entry, isLive, nameOf, typeOf, useDraft } from "../draft/store";
import { pathInWords, titleOf } from "../draft/words";
import { MessageInput } from "../form/MessageInput";
import { useRowKeys } from "../form/useRowKeys";
import { ProblemNote, problemsOf } from "../inspector/problems";
import { textsOf } from "./entryTexts";
import { isAbout } from "./search";

/** Those found at these paths, or all. Each keeps its key when a colleague reorders a list. */
function useTexts(entry: Entry | undefined, paths?: Set<string>) {
  const all = entry ? textsOf(entry) : [];
  const keys = useRowKeys(
    all.map(({ path, text }) => ({
      [path.filter((step) => typeof step === "string").join(".")]: text,
    })),
  );
  const keyed = all.map((each, index) => ({ ...each, key: keys[index] }));
  // biome-ignore lint/correctness/useExhaustiveDependencies: the paths are as they were when found.
  const found = useMemo(
    () => keyed.filter(({ path }) => paths?.has(path.join("."))).map(({ key }) => key),
    [paths],
  );
  return keyed.filter(({ key }) => !paths || found.includes(key));
}

export const EntryRow = memo(({ id, paths }: { id: number; paths?: Set<string> }) => {
  const prefix = useId();
  const entry = useDraft((state) => state.entries.get(id));
  const page = useDraft((state) => state.pages.get(entry?.page ?? 0));
  const problems = useDraft((state) => problemsOf(state, id));
  const hold = useDraft((state) => state.holds.get(id));
  const texts = useTexts(entry, paths);
  if (!entry || !page || !isLive(entry)) return null;
  const isOwn = mayRewordOn(page.id);
  return (
    <li>
      <fieldset className="entry-texts" disabled={!isOwn} aria-label={nameOf(entry)}>
        <div className="line">
          <EntryMark type={typeOf(entry)} />
          <span>
            <Link to={entryRoute(id)}>{nameOf(entry)}</Link>{" "}
            <span className="muted">
              {titleOf(entry)} on {page.name}
            </span>{" "}
            {!entry.enabled && <span className="tag">Switched off</span>}
          </span>
          {!isOwn && <LockMark />}
        </div>
        {hold && (
          <p className="callout error" role="alert">
            This is not saved.{" "}
            {hold.refusal ?? <Link to={entryRoute(id)}>Open it, and choose what to keep.</Link>}
          </p>
        )}
        {texts.map((each) => {
          const name = each.path.join(".");
          return (
            <div key={each.key}>
              <label htmlFor={prefix + each.key}>{pathInWords(each.path)}</label>
              <MessageInput
                input={{ id: prefix + each.key }}
                text={each.text}
                placeholders={each.placeholders}
                set={(text) => changeEntry(id, (data) => setAt(data, each.path, text), name)}
              />
              {problems
                .filter((problem) => isAbout(problem, each))
                .map((problem, index) => (
                  <ProblemNote key={index} problem={problem} isOfText />
                ))}
            </div>
          );
        })}
      </fieldset>
    </li>
  );
});
