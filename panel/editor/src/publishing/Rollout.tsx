import { Check, Clock, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { FormDialog, showDialog } from "../controls/Dialog";
import { counted } from "../draft/words";
import { api, ask, root } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";

export const askServers = () => ask(api.GET("/api/v1/servers/"));

type Server = Awaited<ReturnType<typeof askServers>>[number];
const TONES: Record<string, string> = { good: "good", warn: "warning", bad: "error" };
const needsStaff = ({ tone }: Server) => tone === "bad" || tone === "warn";

/** The servers' statuses, asked for again after each answer and for each release. */
function useServers(release: number, pause: number) {
  const [looks, setLooks] = useState(0);
  const state = useAnswer(
    async () => ({ release, all: await askServers() }),
    `${release} ${looks}`,
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: each answer starts the next wait.
  useEffect(() => {
    const timer = setTimeout(() => setLooks((count) => count + 1), pause);
    return () => clearTimeout(timer);
  }, [state, pause]);
  const { answer, failure } = state;
  const all = !failure && answer?.release === release ? answer.all : undefined;
  return { servers: all?.filter((server) => server.online || !server.is_example), failure };
}

function ServerList({ servers }: { servers: Server[] }) {
  return (
    <ul className="rollout" aria-label="Game servers">
      {servers.map(({ name, tone, title, text, since, remedy }) => (
        <li key={name} className={TONES[tone]}>
          <b>{name}</b> <span className="state">{title}</span>
          <p className="muted">
            {text} {since && `Out of touch since ${new Date(since).toLocaleString()}. `}
            {remedy && <a href={remedy.url}>{remedy.title}</a>}
          </p>
        </li>
      ))}
    </ul>
  );
}

/** Which servers have the live release, kept up to date. */
export function Rollout({ release }: { release: number }) {
  const { servers, failure } = useServers(release, 1000);
  if (!servers) return <p className="muted">{failure ?? "Asking the servers…"}</p>;
  if (servers.length) return <ServerList servers={servers} />;
  return (
    <p className="muted">
      No game server is added yet. <a href={`${root}console/servers/`}>Add one in the console</a>.
    </p>
  );
}

/** For the review before a publish: the servers that it may not reach. */
export function ServersInTrouble({ servers }: { servers: Server[] }) {
  const troubled = servers.filter(needsStaff);
  if (!troubled.length) return null;
  return (
    <section className="callout warning">
      <b>{counted(troubled.length, "server")} may not get this yet.</b>
      <ServerList servers={troubled} />
    </section>
  );
}

/** Green only while every server plays the release. With a changed draft, only trouble shows. */
export function ReleaseButton({ release, isLive }: { release: number; isLive: boolean }) {
  const { servers } = useServers(release, 2000);
  const troubled = servers?.filter(needsStaff) ?? [];
  if (!isLive && !troubled.length) return null;
  const [first] = troubled;
  const isPlayed = servers?.every(({ state }) => state === "playing");
  const Icon = first ? TriangleAlert : isPlayed ? Check : Clock;
  const worst = troubled.some(({ tone }) => tone === "bad") ? "error" : "warning";
  return (
    <button
      type="button"
      className={`live ${first ? worst : isPlayed ? "good" : ""}`}
      onClick={() => showRollout(release)}
    >
      <Icon />
      {troubled.length > 1
        ? `${counted(troubled.length, "server")} need you`
        : first
          ? `${first.name}: ${first.title.toLowerCase()}`
          : isPlayed
            ? "Live"
            : "Published"}
    </button>
  );
}

export function showRollout(release: number, trialServer = ""): void {
  showDialog(
    <FormDialog title={release ? `Release ${release} is live` : "Game servers"} onSubmit={() => {}}>
      {trialServer && (
        <p>
          Only <b>{trialServer}</b> plays the changed pages. Publish again to give them to the rest.
        </p>
      )}
      <Rollout release={release} />
    </FormDialog>,
  );
}
