import { Rocket } from "lucide-react";
import { useEffect, useState } from "react";
import { closeDialog, FormDialog, showDialog } from "../controls/Dialog";
import { may, useDraft } from "../draft/store";
import { saveNow, write } from "../draft/sync";
import { counted } from "../draft/words";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { ProblemList } from "../inspector/problems";
import { Differences } from "./Differences";
import { LinkedServers } from "./LinkedServers";
import { type Chosen, PartChoice } from "./PartChoice";
import { askServers, ReleaseButton, ServersInTrouble, showRollout } from "./Rollout";
import { HeldBack, isWaitingFor, showScheduled, type Times, TimesChoice } from "./Scheduling";

/** More warnings than this start folded, or they would push the button out of sight. */
const FEW_WARNINGS = 5;

export function PublishButton() {
  const live = useDraft(
    ({ verdict, bases, rewordings }) => verdict?.is_live && !bases.size && !rewordings.size,
  );
  const release = useDraft((state) => state.verdict?.release ?? 0);
  // The console's first steps link here, and a competition's page does as "#review=cup&page=7".
  useEffect(() => {
    const asked = new URLSearchParams(location.hash.slice(1));
    if (!asked.has("review")) return;
    history.replaceState(null, "", location.pathname);
    const pages = asked.getAll("page").map(Number);
    showDialog(<PublishDialog competition={asked.get("review") ?? ""} pages={pages} />);
  }, []);
  return (
    <>
      <ReleaseButton release={release} isLive={Boolean(live)} />
      {!live && (
        <button type="button" className="primary" onClick={() => showDialog(<PublishDialog />)}>
          <Rocket /> {may("publish") ? "Publish" : "Review"}
        </button>
      )}
    </>
  );
}

/** Neither review is asked for again by itself: what is published must be what was read. */
function useReviews(choice: Shapes["Choice"]) {
  const [round, setRound] = useState(0);
  const isPlain = !choice.pages && !choice.trial_server;
  const isEmpty = choice.pages?.length === 0 && !choice.snippets?.length;
  const occasion = JSON.stringify([round, choice]);
  const whole = useAnswer(async () => {
    const saved = await saveNow();
    return { saved, round, ...(await ask(api.GET("/api/v1/draft/review/"))) };
  }, round);
  const part = useAnswer(async () => {
    if (isPlain || isEmpty) return undefined;
    await saveNow();
    return { occasion, ...(await ask(api.POST("/api/v1/draft/review/", { body: choice }))) };
  }, occasion);
  const isFresh = isPlain ? whole.answer?.round === round : part.answer?.occasion === occasion;
  const { answer, failure } = isPlain ? whole : part;
  return {
    whole: whole.answer,
    review: isFresh ? answer : undefined,
    waiting:
      isEmpty && whole.answer
        ? "Tick what to publish. The rest stays in the draft."
        : (failure ?? whole.failure),
    again: () => setRound(round + 1),
  };
}

function PublishDialog({ competition, pages = [] }: { competition?: string; pages?: Chosen }) {
  const [note, setNote] = useState("");
  const [trialServer, setTrialServer] = useState("");
  const [chosen, setChosen] = useState<Chosen | null>(competition ? pages : null);
  const [times, setTimes] = useState<Times | null>(competition ? { competition } : null);
  const choice = {
    trial_server: trialServer,
    pages: chosen?.filter((part) => typeof part === "number"),
    snippets: trialServer ? undefined : chosen?.filter((part) => typeof part === "string"),
  };
  const { whole, review, waiting, again } = useReviews(choice);
  const { answer: servers = [] } = useAnswer(askServers);
  const errors = review?.problems.filter(({ severity }) => severity === "error") ?? [];
  const warnings = review?.problems.filter(({ severity }) => severity === "warning") ?? [];
  const mayChoose = may("publish") && !!(whole?.differences.length || whole?.held.length);
  const isEarly = !times && !trialServer && whole?.held.some((each) => isWaitingFor(each, chosen));

  async function publish() {
    const body = { ...choice, note, digest: review?.digest };
    try {
      if (times) {
        const timed = { ...body, ...times };
        return showScheduled(
          await write(() => ask(api.POST("/api/v1/schedules/", { body: timed }))),
        );
      }
      const { number } = await write(() => ask(api.POST("/api/v1/releases/", { body })));
      showRollout(number, trialServer);
    } catch (error) {
      again();
      throw error;
    }
  }

  const action = times ? "Schedule" : trialServer ? `Try on ${trialServer}` : "Publish now";
  return (
    <FormDialog
      title="Publish the draft"
      className="wide"
      action={may("publish") ? action : undefined}
      disabled={!review || errors.length > 0 || isEarly}
      aside={!may("publish") && "Your role may not publish. Ask a publisher or an owner."}
      onSubmit={publish}
    >
      {whole && mayChoose && (
        <PartChoice {...{ whole, chosen }} choose={setChosen} withSnippets={!trialServer} />
      )}
      {whole && may("publish") && !trialServer && (
        <TimesChoice {...{ times, setTimes }} review={whole} />
      )}
      {(times?.competition || times?.ends_at) && !chosen && (
        <p className="callout warning">
          This schedules the whole draft, so every change below is undone at the end. To open and
          close just some pages, choose “Only chosen pages” above.
        </p>
      )}
      {whole && <HeldBack held={whole.held} {...{ chosen, trialServer }} isTimed={!!times} />}
      {!review && <p className="muted">{waiting ?? "Checking the draft…"}</p>}
      {whole && !whole.saved && (
        <p className="callout warning">Some of your edits are not saved, and are left out.</p>
      )}
      {errors.length > 0 && (
        <section className="callout error blockers">
          <b>Mend {counted(errors.length, "error")} first, or switch those entries off.</b>
          {mayChoose && !chosen && <p>To publish other work meanwhile, choose its pages above.</p>}
          <ProblemList problems={errors} onOpen={closeDialog} onFix={again} />
        </section>
      )}
      {!times && review?.live_trial && trialServer !== review.live_trial && (
        <p className="callout">
          {review.trial_server === review.live_trial
            ? `The trial on ${review.live_trial} carries on, and that server gets these changes too.`
            : `This ends the trial on ${review.live_trial}, which will play what the others do.`}
        </p>
      )}
      <ServersInTrouble servers={servers} />
      {review && <LinkedServers forecasts={review.linked} />}
      {review && <Differences differences={review.differences} />}
      {warnings.length > 0 && (
        <details open={warnings.length <= FEW_WARNINGS}>
          <summary>{counted(warnings.length, "warning")}</summary>
          <ProblemList problems={warnings} onOpen={closeDialog} onFix={again} />
        </details>
      )}
      {may("publish") && (
        <div className="columns">
          <label>
            Note
            <input
              placeholder="What is new, for the list of releases"
              maxLength={1000}
              value={note}
              onChange={(event) => setNote(event.target.value)}
            />
          </label>
          {servers.length > 1 && !times && (
            <label>
              Who gets it
              <select value={trialServer} onChange={(event) => setTrialServer(event.target.value)}>
                <option value="">Every server</option>
                {servers.map(({ name }) => (
                  <option key={name} value={name}>
                    Only {name}, as a trial
                  </option>
                ))}
              </select>
            </label>
          )}
        </div>
      )}
      {trialServer && (
        <p className="muted">
          The other servers keep the pages that they have. All servers share the snippets, so a
          trial holds none.
        </p>
      )}
    </FormDialog>
  );
}
