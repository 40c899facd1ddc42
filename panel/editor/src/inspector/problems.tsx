/** Problems, on a field and in the list of all. */
import { Check, Wrench, X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/IconButton";
import { Link } from "../controls/Link";
import { SeverityMark } from "../controls/marks";
import { attempt } from "../controls/notices";
import { mayBuildOn, mayEditAll, mayRewordOn, mayRewordSnippets } from "../draft/limits";
import { entryRoute, type Route } from "../draft/route";
import { type Draft, draft, nameOf, type Problem, useDraft } from "../draft/store";
import { pathInWords } from "../draft/words";
import { applyFix } from "./fixes";

const NONE: Problem[] = [];
const grouped = new WeakMap<Problem[], Map<number | null, Problem[]>>();

export const allProblems = (state: Draft) => state.verdict?.problems ?? NONE;

/** Errors and warnings. Notes, such as that a puzzle is solvable, show on their entry alone. */
export const useFaults = () => useDraft(allProblems).filter(({ severity }) => severity !== "note");

/** The problems that say whether a puzzle can be solved, and if not, why. */
const VERDICTS = new Set([
  "solvable",
  "unsolvable",
  "undecided",
  "old_walls",
  "room_changed",
  "missing_block",
  "sealed_start",
  "never_opens",
  "closes_on_start",
  "outside_world",
  "air_in_pattern",
]);

export const isVerdict = ({ code }: Problem) => VERDICTS.has(code);

/** A verdict that was reached without knowing the room is not green. */
export const toneOf = ({ severity, assumed }: Problem) => (assumed ? "warning" : severity);

/** An entry's problems, worst first. */
export function problemsOf(state: Draft, entry: number): Problem[] {
  const all = allProblems(state);
  if (!grouped.has(all)) {
    grouped.set(
      all,
      Map.groupBy(all, (problem) => problem.entry),
    );
  }
  return grouped.get(all)?.get(entry) ?? NONE;
}

/** The severity of the first problem, unless it is only a note. */
export function worstOf(problems: readonly Problem[]): "error" | "warning" | undefined {
  const severity = problems[0]?.severity;
  return severity === "note" ? undefined : severity;
}

/** `isOfText` says that the problem is of one text, which is then all that its fix changes. */
type NoteProps = { problem: Problem; isOfText?: boolean };

function mayFix({ problem: { page, fix }, isOfText }: NoteProps): boolean {
  if (page === null) return mayRewordSnippets();
  // A Puzzle Artifact serves a whole server, so it belongs to no chapter.
  if (fix?.add) return mayEditAll();
  return isOfText ? mayRewordOn(page) : mayBuildOn(page);
}

function FixButton({ problem, isOfText, onFix }: NoteProps & { onFix?(): void }) {
  const { fix, dismissal } = problem;
  const [busy, setBusy] = useState(false);
  if (!fix || !mayFix({ problem, isOfText })) return null;
  function apply(chosen: Problem["fix"]) {
    setBusy(true);
    attempt(() => applyFix({ ...problem, fix: chosen }).finally(() => setBusy(false))).then(onFix);
  }
  return (
    <span>
      <button type="button" className="small" disabled={busy} onClick={() => apply(fix)}>
        <Wrench /> {fix.label}
      </button>{" "}
      {dismissal && (
        <button type="button" className="small" disabled={busy} onClick={() => apply(dismissal)}>
          <Check /> {dismissal.label}
        </button>
      )}
    </span>
  );
}

export function ProblemNote({ problem, isOfText }: NoteProps) {
  return (
    <div className={`problem ${toneOf(problem)}`}>
      <SeverityMark severity={toneOf(problem)} />
      <span>
        {problem.message} <FixButton {...{ problem, isOfText }} />
      </span>
    </div>
  );
}

const SHOWN = 100;

export function ProblemList(props: {
  problems: readonly Problem[];
  onOpen?(): void;
  onFix?(): void;
}) {
  const [limit, setLimit] = useState(SHOWN);
  return (
    <ul className="problem-list">
      {props.problems.slice(0, limit).map((problem, index) => {
        const entry = draft().entries.get(problem.entry ?? 0);
        const page = draft().pages.get(problem.page ?? 0);
        const elsewhere: Route = page ? { page: page.id } : { screen: "texts" };
        return (
          <li key={index}>
            <SeverityMark severity={problem.severity} />
            <Link
              to={entry ? entryRoute(entry.id, problem.path) : elsewhere}
              onClick={props.onOpen}
            >
              <b>{entry ? nameOf(entry) : (page?.name ?? problem.snippet)}</b>{" "}
              <span className="muted">{pathInWords(problem.path)}</span> {problem.message}
            </Link>
            <FixButton problem={problem} onFix={props.onFix} />
          </li>
        );
      })}
      {props.problems.length > limit && (
        <li>
          <button type="button" className="small" onClick={() => setLimit(limit + SHOWN)}>
            Show more
          </button>
        </li>
      )}
    </ul>
  );
}

export function ProblemsPanel({ onClose }: { onClose(): void }) {
  const problems = useFaults();
  return (
    <section className="problems" aria-label="Problems">
      <header>
        <h2>Problems</h2>
        <span className="muted">Errors block a publish. Warnings do not.</span>
        <IconButton icon={X} label="Close problems" onClick={onClose} />
      </header>
      {problems.length ? (
        <ProblemList problems={problems} />
      ) : (
        <p className="muted">Nothing is wrong with the draft. Publish it when you are ready.</p>
      )}
    </section>
  );
}
