import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { FormDialog, showDialog } from "../controls/Dialog";
import { notify } from "../controls/notices";
import { draft, may, useDraft } from "../draft/store";
import { write } from "../draft/sync";
import { when } from "../draft/words";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { Differences } from "./Differences";
import { askServers, Rollout, showRollout } from "./Rollout";

type Release = Shapes["Release"];

const numbered = (number: number) => ({ params: { path: { number } } });
const askChanges = (number: number) =>
  ask(api.GET("/api/v1/releases/{number}/changes/", numbered(number)));
const revertDraft = (number: number) =>
  write(() => ask(api.POST("/api/v1/releases/{number}/revert-draft/", numbered(number))));

export function Releases() {
  const live = useDraft((state) => state.verdict?.release);
  return (
    <div className="screen">
      <h1>Releases</h1>
      {live === 0 && (
        <p className="muted">Nothing is published yet. Build a puzzle, then press Publish.</p>
      )}
      {!!live && (
        <>
          <Rollout release={live} />
          <ol className="rows">
            <ReleaseRows key={live} before={live + 1} live={live} />
          </ol>
        </>
      )}
    </div>
  );
}

function ReleaseRows({ before, live }: { before: number; live: number }) {
  const [showsOlder, showOlder] = useState(false);
  const { answer: releases = [], failure } = useAnswer(() =>
    ask(api.GET("/api/v1/releases/", { params: { query: { before } } })),
  );
  const oldest = releases.at(-1)?.number ?? 1;
  return (
    <>
      {failure && <li className="callout error">{failure}</li>}
      {releases.map((release) => (
        <ReleaseRow key={release.number} release={release} isLive={release.number === live} />
      ))}
      {showsOlder && <ReleaseRows before={oldest} live={live} />}
      {!showsOlder && oldest > 1 && (
        <li>
          <button type="button" onClick={() => showOlder(true)}>
            Show older
          </button>
        </li>
      )}
    </>
  );
}

function ReleaseRow({ release, isLive }: { release: Release; isLive: boolean }) {
  const [open, setOpen] = useState(false);
  const draftIsLive = useDraft((state) => state.verdict?.is_live);
  const { number } = release;
  return (
    <li>
      <div className="line">
        <span>
          <b>Release {number}</b> {isLive && <span className="tag good">Live</span>}{" "}
          {release.trial_server && <span className="tag">Trial on {release.trial_server}</span>}{" "}
          {release.note}
          <br />
          <span className="muted">
            {release.author}, {when(release.created_at)}
          </span>
        </span>
        {isLive && !draftIsLive && may("edit") && (
          <button type="button" onClick={() => showDialog(<Discard number={number} />)}>
            Discard draft changes
          </button>
        )}
        {!isLive && may("publish") && (
          <button
            type="button"
            aria-label={`Restore release ${number}`}
            onClick={() => showDialog(<Restore release={release} />)}
          >
            <RotateCcw /> Restore
          </button>
        )}
      </div>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>What it changed</summary>
        {open && <Changes number={number} which="made" />}
      </details>
    </li>
  );
}

function Changes({ number, which }: { number: number; which: "made" | "restoring" }) {
  const { answer, failure } = useAnswer(() => askChanges(number));
  if (!answer) return <p className="muted">{failure ?? "Comparing…"}</p>;
  return <Differences differences={answer[which]} />;
}

function Restore({ release: { number, trial_server } }: { release: Release }) {
  // Work that was never published is not put aside unless its owner asks.
  const [draftToo, setDraftToo] = useState(draft().verdict?.is_live ?? false);
  const { answer: servers = [] } = useAnswer(askServers);
  async function restore() {
    const made = await write(() =>
      ask(api.POST("/api/v1/releases/{number}/restore/", numbered(number))),
    );
    if (draftToo) await revertDraft(number);
    showRollout(made.number, trial_server);
  }
  return (
    <FormDialog
      title={`Restore release ${number}?`}
      className="wide"
      action="Restore"
      onSubmit={restore}
    >
      <p>The servers go back to it, as a new release. For players, this changes:</p>
      <Changes number={number} which="restoring" />
      {servers.some(({ is_linked }) => is_linked) && (
        <p className="callout warning">
          On linked servers, this also undoes what was published in Typewriter's panel and has gone
          into a release since then. Each server keeps the files that are replaced in
          plugins/Typewriter/backup/puzzlehub.
        </p>
      )}
      <label className="check">
        <input type="checkbox" checked={draftToo} onChange={() => setDraftToo(!draftToo)} />
        Put the draft back too. What it replaces stays in each entry's history.
      </label>
    </FormDialog>
  );
}

function Discard({ number }: { number: number }) {
  async function discard() {
    await revertDraft(number);
    notify(`The draft is as release ${number} had it.`);
  }
  return (
    <FormDialog title="Discard the draft's changes?" action="Discard" danger onSubmit={discard}>
      <p>
        The draft goes back to release {number}, for every admin. Changed entries keep their
        history, and added ones can be restored under Deleted.
      </p>
    </FormDialog>
  );
}
