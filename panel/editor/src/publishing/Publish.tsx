import { Rocket } from "lucide-react";
import { useEffect, useState } from "react";
import { closeDialog, FormDialog, showDialog } from "../controls/Dialog";
import { may, useDraft } from "../draft/store";
import { saveNow, write } from "../draft/sync";
import { counted } from "../draft/words";
import { api, ask } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { ProblemList } from "../inspector/problems";
import { Differences } from "./Differences";
import { LinkedServers } from "./LinkedServers";
import { askServers, ReleaseButton, ServersInTrouble, showRollout } from "./Rollout";

export function PublishButton() {
  const live = useDraft(
    ({ verdict, bases, rewordings }) => verdict?.is_live && !bases.size && !rewordings.size,
  );
  const release = useDraft((state) => state.verdict?.release ?? 0);
  // The console's first steps link here.
  useEffect(() => {
    if (location.hash !== "#review") return;
    history.replaceState(null, "", location.pathname);
    showDialog(<PublishDialog />);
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

function PublishDialog() {
  const [note, setNote] = useState("");
  const [trialServer, setTrialServer] = useState("");
  // Not asked again by itself: what is published must be what was read.
  const [reviews, setReviews] = useState(0);
  const { answer: review, failure } = useAnswer(async () => {
    const saved = await saveNow();
    return { saved, ...(await ask(api.GET("/api/v1/draft/review/"))) };
  }, reviews);
  const { answer: servers = [] } = useAnswer(askServers);
  const errors = review?.problems.filter(({ severity }) => severity === "error") ?? [];
  const warnings = review?.problems.filter(({ severity }) => severity === "warning") ?? [];
  const again = () => setReviews(reviews + 1);

  async function publish() {
    const body = { note, digest: review?.digest, trial_server: trialServer };
    try {
      const { number } = await write(() => ask(api.POST("/api/v1/releases/", { body })));
      showRollout(number, trialServer);
    } catch (error) {
      again();
      throw error;
    }
  }

  const action = trialServer ? `Try on ${trialServer}` : "Publish now";
  return (
    <FormDialog
      title="Publish the draft"
      className="wide"
      action={may("publish") ? action : undefined}
      disabled={!review || errors.length > 0}
      aside={!may("publish") && "Your role may not publish. Ask a publisher or an owner."}
      onSubmit={publish}
    >
      {!review && <p className="muted">{failure ?? "Checking the draft…"}</p>}
      {review && !review.saved && (
        <p className="callout warning">Some of your edits are not saved, and are left out.</p>
      )}
      {errors.length > 0 && (
        <section className="callout error blockers">
          <b>Mend {counted(errors.length, "error")} first, or switch those entries off.</b>
          <ProblemList problems={errors} onOpen={closeDialog} onFix={again} />
        </section>
      )}
      <ServersInTrouble servers={servers} />
      {review && !trialServer && <LinkedServers forecasts={review.linked} />}
      {review && <Differences differences={review.differences} />}
      {warnings.length > 0 && (
        <details>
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
          {servers.length > 1 && (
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
          The other servers keep the pages that they have. Snippets wait for a full publish.
        </p>
      )}
    </FormDialog>
  );
}
