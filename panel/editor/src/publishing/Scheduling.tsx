/** The parts of the review that are about publishing at a set time. */
import { FormDialog, showDialog } from "../controls/Dialog";
import { root, type Shapes } from "../hub/client";
import type { Chosen } from "./PartChoice";

type Held = Shapes["Held"];

/** Two times as typed, which the hub reads in the site's time zone, or a competition's slug. */
export type Times = Pick<Shapes["NewSchedule"], "starts_at" | "ends_at" | "competition">;

const LIST = `${root}console/schedules/`;

/** No slug has a space. */
const LATER = "set time";

const isChosen = ({ pages, snippets }: Held, chosen: Chosen | null) =>
  [...pages, ...snippets].some((part) => chosen?.includes(part));

export const isWaitingFor = (held: Held, chosen: Chosen | null) =>
  held.state === "waiting" && isChosen(held, chosen);

interface HeldProps {
  held: Held[];
  chosen: Chosen | null;
  trialServer: string;
  isTimed: boolean;
}

/** What this publish does with the pages that schedules keep off the servers. */
export function HeldBack({ held, chosen, trialServer, isTimed }: HeldProps) {
  function effect(each: Held) {
    if (!isChosen(each, chosen)) {
      if (each.state === "waiting") return "This publish leaves it out.";
      return "This publish leaves it out, unless you choose its pages.";
    }
    if (trialServer) return `Only ${trialServer} gets it now.`;
    if (each.state !== "waiting") return `This puts it live${isTimed ? " at the new time" : ""}.`;
    if (isTimed) return "This takes the place of that schedule.";
    return "To change what goes live then, set When and schedule it again. The console can start it early.";
  }
  // The list of pages marks the others already.
  const concerned = held.filter((each) => !chosen || isChosen(each, chosen));
  return concerned.map((each) => (
    <p
      key={`${each.title} ${each.status}`}
      className={`callout ${isChosen(each, chosen) ? "warning" : ""}`}
    >
      <span>
        <b>{each.title}</b> has <a href={LIST}>a schedule</a>. {each.status} {effect(each)}
      </span>
    </p>
  ));
}

interface TimesProps {
  /** Null is now. */
  times: Times | null;
  setTimes(times: Times | null): void;
  review: Shapes["Review"];
}

export function TimesChoice({ times, setTimes, review }: TimesProps) {
  return (
    <>
      <div className="columns even">
        <label>
          When
          <select
            value={times ? (times.competition ?? LATER) : ""}
            onChange={({ target: { value } }) =>
              setTimes(value === LATER ? {} : value ? { competition: value } : null)
            }
          >
            <option value="">Now</option>
            <option value={LATER}>At a set time</option>
            {review.competitions.map(({ slug, title }) => (
              <option key={slug} value={slug}>
                During {title}
              </option>
            ))}
          </select>
        </label>
        {times && !times.competition && (
          <>
            <label>
              Goes live
              <input
                type="datetime-local"
                required
                value={times.starts_at ?? ""}
                onChange={({ target }) => setTimes({ ...times, starts_at: target.value })}
              />
            </label>
            <label>
              Comes off (optional)
              <input
                type="datetime-local"
                min={times.starts_at}
                value={times.ends_at ?? ""}
                onChange={({ target }) => setTimes({ ...times, ends_at: target.value || null })}
              />
            </label>
          </>
        )}
      </div>
      {times && (
        <p className="muted">
          {times.competition
            ? "It follows the competition's dates, and each round if it repeats."
            : `Times are in ${review.time_zone}, the site's time zone.`}{" "}
          Just what is listed below goes live: later edits stay in the draft. At the end it is
          undone, and whatever else was published stays.
        </p>
      )}
    </>
  );
}

export function showScheduled({ title, status, starts_at }: Shapes["Schedule"]): void {
  const isDue = new Date(starts_at) <= new Date();
  showDialog(
    <FormDialog title="The publish is scheduled" onSubmit={() => {}}>
      <p>
        <b>{title}</b>: {status}
      </p>
      <p className="muted">
        {isDue
          ? "Its start has passed, so the hub publishes it within a few seconds. You can follow it"
          : "Other publishes leave it out until then. You can start it early or call it off"}{" "}
        <a href={LIST}>in the console</a>.
      </p>
    </FormDialog>,
  );
}
