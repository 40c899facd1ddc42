import { memo, useId } from "react";
import { Link } from "../controls/Link";
import { EntryMark, LockMark } from "../controls/marks";
import { changeEntry } from "../draft/edits";
import { setAt } from "../draft/json";
import { mayRewordOn } from "../draft/limits";
import { entryRoute } from "../draft/route";
import { isLive, nameOf, typeOf, useDraft } from "../draft/store";
import { pathInWords, titleOf } from "../draft/words";
import { MessageInput } from "../form/MessageInput";
import { ProblemNote, problemsOf } from "../inspector/problems";
import { textsOf } from "./entryTexts";
import { isAbout } from "./search";

/** An entry's texts: those at the paths given, or all. */
export const EntryRow = memo(({ id, paths }: { id: number; paths?: Set<string> }) => {
  const prefix = useId();
  const entry = useDraft((state) => state.entries.get(id));
  const page = useDraft((state) => state.pages.get(entry?.page ?? 0));
  const problems = useDraft((state) => problemsOf(state, id));
  const isHeld = useDraft((state) => state.holds.has(id));
  if (!entry || !page || !isLive(entry)) return null;
  const isOwn = mayRewordOn(page.id);
  const texts = textsOf(entry).filter(({ path }) => paths?.has(path.join(".")) ?? true);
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
        {isHeld && (
          <p className="callout error" role="alert">
            This is not saved. <Link to={entryRoute(id)}>Open it, and choose what to keep.</Link>
          </p>
        )}
        {texts.map((each) => {
          const name = each.path.join(".");
          return (
            <div key={name}>
              <label htmlFor={prefix + name}>{pathInWords(each.path)}</label>
              <MessageInput
                input={{ id: prefix + name }}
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
