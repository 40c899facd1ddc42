import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { showDialog } from "../controls/Dialog";
import { mayEditAll } from "../draft/limits";
import { draft, may, useDraft } from "../draft/store";
import { counted, when } from "../draft/words";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { Differences, listed } from "./Differences";
import { askChanges, Discard, Restore } from "./goingBack";
import { Rollout } from "./Rollout";

type Release = Shapes["Release"];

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
          {release.selection && <span className="tag">Only {partInWords(release.selection)}</span>}{" "}
          {release.note}
          <br />
          <span className="muted">
            {release.author}, {when(release.created_at)}
          </span>
        </span>
        {isLive && !draftIsLive && mayEditAll() && (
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
        {open && <Made number={number} />}
      </details>
    </li>
  );
}

function Made({ number }: { number: number }) {
  const { answer, failure } = useAnswer(() => askChanges(number));
  if (!answer) return <p className="muted">{failure ?? "Comparing…"}</p>;
  return <Differences differences={answer.made} />;
}

function partInWords({ pages, snippets }: Shapes["Selection"]): string {
  const names = pages.map((id) => draft().pages.get(id)?.name ?? "a page");
  return listed([
    ...(names.length > 3 ? [counted(names.length, "page")] : names),
    ...(snippets.length ? [counted(snippets.length, "snippet")] : []),
  ]);
}
