/** The parts of the review that are about publishing at a set time. */
import { FormDialog, showDialog } from "../controls/Dialog";
import { root, type Shapes } from "../hub/client";
import type { Chosen } from "./PartChoice";

type Held = Shapes["Held"];

/** As typed, with no offset: the hub reads them in the site's time zone. */
export interface Times {
  start: string;
  end: string;
}

const LIST = `${root}console/schedules/`;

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
    return "To change what goes live then, schedule it again below. It cannot be published here.";
  }
  return held.map((each) => (
    <p
      key={`${each.title} ${each.status}`}
      className={`callout ${isChosen(each, chosen) ? "warning" : ""}`}
    >
      <b>{each.title}</b> has <a href={LIST}>a schedule</a>. {each.status} {effect(each)}
    </p>
  ));
}

interface TimesProps {
  /** Null is now. */
  times: Times | null;
  setTimes(times: Times | null): void;
  zone: string;
}

export function TimesChoice({ times, setTimes, zone }: TimesProps) {
  return (
    <>
      <div className="columns">
        <label>
          When
          <select
            value={times ? "later" : "now"}
            onChange={({ target }) =>
              setTimes(target.value === "now" ? null : { start: "", end: "" })
            }
          >
            <option value="now">Now</option>
            <option value="later">At a set time</option>
          </select>
        </label>
        {times && (
          <>
            <label>
              Goes live
              <input
                type="datetime-local"
                required
                value={times.start}
                onChange={({ target }) => setTimes({ ...times, start: target.value })}
              />
            </label>
            <label>
              Comes off (optional)
              <input
                type="datetime-local"
                min={times.start}
                value={times.end}
                onChange={({ target }) => setTimes({ ...times, end: target.value })}
              />
            </label>
          </>
        )}
      </div>
      {times && (
        <p className="muted">
          Times are in {zone}, the site's time zone. Just what is listed above goes live: later
          edits stay in the draft. At the end it is undone, and whatever else was published stays.
        </p>
      )}
    </>
  );
}

export function showScheduled({ title, status }: Shapes["Schedule"]): void {
  showDialog(
    <FormDialog title="The publish is scheduled" onSubmit={() => {}}>
      <p>
        <b>{title}</b>: {status}
      </p>
      <p className="muted">
        Other publishes leave it out until then. You can start it early or call it off{" "}
        <a href={LIST}>in the console</a>.
      </p>
    </FormDialog>,
  );
}
