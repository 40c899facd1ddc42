/** Restoring a release, and discarding the draft's changes. Each does only what it has listed. */
import { useState } from "react";
import { FormDialog } from "../controls/Dialog";
import { notify } from "../controls/notices";
import { saveNow, write } from "../draft/sync";
import { forgetAll } from "../draft/undo";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { Differences } from "./Differences";
import { askServers, showRollout } from "./Rollout";

const numbered = (number: number) => ({ params: { path: { number } } });

export const askChanges = (number: number) =>
  ask(api.GET("/api/v1/releases/{number}/changes/", numbered(number)));

async function askDiscarded(number: number) {
  await saveNow();
  return ask(api.GET("/api/v1/releases/{number}/revert-draft/", numbered(number)));
}

async function revertDraft(number: number, digest?: string): Promise<void> {
  const request = { ...numbered(number), body: { digest } };
  await write(() => ask(api.POST("/api/v1/releases/{number}/revert-draft/", request)));
  forgetAll();
}

/** An answer to read before a write. It is asked for again only if that write is refused. */
function useListing<T>(question: () => Promise<T>) {
  const [round, setRound] = useState(0);
  const { answer, failure } = useAnswer(async () => ({ round, listing: await question() }), round);
  async function thenAgain(job: () => Promise<void>) {
    try {
      await job();
    } catch (error) {
      setRound(round + 1);
      throw error;
    }
  }
  return { listing: answer?.round === round ? answer.listing : undefined, failure, thenAgain };
}

export function Restore({ release: { number, trial_server } }: { release: Shapes["Release"] }) {
  const [wanted, setWanted] = useState<boolean>();
  const { answer: servers = [] } = useAnswer(askServers);
  const { listing, failure, thenAgain } = useListing(async () => {
    const changes = await askChanges(number);
    const unpublished = await askDiscarded(changes.live);
    return { ...changes, unpublished };
  });
  // Work that was never published is not put aside unless its owner asks.
  const draftToo = wanted ?? listing?.unpublished.is_live ?? false;
  async function restore() {
    const digest = draftToo ? listing?.unpublished.digest : undefined;
    const request = { ...numbered(number), body: { live: listing?.live, digest } };
    const made = await write(() => ask(api.POST("/api/v1/releases/{number}/restore/", request)));
    if (draftToo) {
      await revertDraft(number, digest).catch(() =>
        notify(`Release ${number} is restored, but the draft could not be put back.`, true),
      );
    }
    showRollout(made.number, trial_server);
  }
  return (
    <FormDialog
      title={`Restore release ${number}?`}
      className="wide"
      action="Restore"
      disabled={!listing}
      onSubmit={() => thenAgain(restore)}
    >
      <p>The servers go back to it, as a new release. For players, this changes:</p>
      {listing ? (
        <Differences differences={listing.restoring} />
      ) : (
        <p className="muted">{failure ?? "Comparing…"}</p>
      )}
      {servers.some(({ is_linked }) => is_linked) && (
        <p className="callout warning">
          On linked servers, this also undoes what was published in Typewriter's panel and has gone
          into a release since then. Each server keeps the files that are replaced in
          plugins/Typewriter/backup/puzzlehub.
        </p>
      )}
      <label className="check">
        <input type="checkbox" checked={draftToo} onChange={() => setWanted(!draftToo)} />
        Put the draft back too. What it replaces stays in the history of each entry and snippet.
      </label>
      {draftToo && !!listing?.unpublished.differences.length && (
        <>
          <p className="callout warning">That also discards this unpublished work:</p>
          <Differences differences={listing.unpublished.differences} />
        </>
      )}
    </FormDialog>
  );
}

export function Discard({ number }: { number: number }) {
  const { listing, failure, thenAgain } = useListing(() => askDiscarded(number));
  const { answer: servers = [] } = useAnswer(askServers);
  async function discard() {
    await revertDraft(number, listing?.digest);
    notify(`The draft is as release ${number} had it.`);
  }
  return (
    <FormDialog
      title="Discard the draft's changes?"
      className="wide"
      action="Discard"
      danger
      disabled={!listing}
      onSubmit={() => thenAgain(discard)}
    >
      <p>
        The draft goes back to release {number} for all staff, and loses the changes below. Changed
        entries and snippets keep their history, and added ones can be restored under Deleted.
        {servers.some(({ is_linked }) => is_linked) &&
          " What was changed on a linked server's own pages stays."}
      </p>
      {listing ? (
        <Differences differences={listing.differences} />
      ) : (
        <p className="muted">{failure ?? "Comparing…"}</p>
      )}
    </FormDialog>
  );
}
