import { useEffect, useState } from "react";
import { FormDialog, showDialog } from "../controls/Dialog";
import { api, ask, root } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";

export const askServers = () => ask(api.GET("/api/v1/servers/"));

/** Which servers have a release, kept up to date. */
export function Rollout({ release }: { release: number }) {
  const [looks, setLooks] = useState(0);
  const state = useAnswer(askServers, looks);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each answer starts the next wait.
  useEffect(() => {
    const timer = setTimeout(() => setLooks((count) => count + 1), 1000);
    return () => clearTimeout(timer);
  }, [state]);
  if (!state.answer) return <p className="muted">{state.failure ?? "Asking the servers…"}</p>;
  if (!state.answer.length) {
    return (
      <p className="muted">
        No game server is registered yet. <a href={`${root}console/`}>Add one in the console</a>; it
        gets this release when it connects.
      </p>
    );
  }
  return (
    <ul className="rollout" aria-label="Game servers">
      {state.answer.map(({ name, online, release: has }) => (
        <li key={name} className={has >= release ? "good" : online ? "warning" : undefined}>
          <b>{name}</b>{" "}
          <span className="muted">
            {has >= release
              ? `has release ${has}${online ? "" : ", and is offline"}`
              : online
                ? "is taking it…"
                : "is offline, and gets it when it connects"}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function showRollout(release: number, trialServer = ""): void {
  showDialog(
    <FormDialog title={`Release ${release} is live`} onSubmit={() => {}}>
      {trialServer && (
        <p>
          Only <b>{trialServer}</b> plays the changed pages. Publish again to give them to the rest.
        </p>
      )}
      <Rollout release={release} />
    </FormDialog>,
  );
}
