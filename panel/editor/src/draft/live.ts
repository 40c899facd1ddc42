/** The socket that reports changes to the draft, and who else is in the editor. */
import { root } from "../hub/client";
import { lastingSocket } from "../hub/socket";
import { useRoute } from "./route";
import { readAccount } from "./saving";
import { type Colleague, draft, useDraft, withKey } from "./store";
import { refresh } from "./sync";

const HEARTBEAT = 10_000;
/** Browsers slow a hidden tab's timers to one a minute. */
const FORGOTTEN = 75_000;

type Frame =
  | { type: "changed"; blocks: string }
  | { type: "left"; tab: string }
  | ({ type: "here"; tab: string } & Omit<Colleague, "seen">);

let socket: ReturnType<typeof lastingSocket> | undefined;
let blocksVersion: string | undefined;

export function goLive(): void {
  connect();
  useRoute.subscribe(sayHere);
  setInterval(() => {
    sayHere();
    for (const [tab, { seen }] of draft().colleagues) {
      if (Date.now() - seen > FORGOTTEN) meet(tab, undefined);
    }
  }, HEARTBEAT);
}

function connect(): void {
  socket = lastingSocket(`${root}ws/editor/`);
  socket.onopen = sayHere;
  socket.onmessage = (message) => hear(JSON.parse(message.data));
  socket.onclose = () => {
    useDraft.setState({ colleagues: new Map() });
    // Finds out why, and keeps changes coming where a proxy lets no socket through.
    void refresh();
  };
}

function hear(frame: Frame): void {
  if (frame.type === "changed") {
    void refresh();
    // The write may have changed this account's role or limits. `refresh` reports a failure.
    readAccount().catch(() => {});
    if (frame.blocks !== blocksVersion) useDraft.setState({ blocksHeard: draft().blocksHeard + 1 });
    blocksVersion = frame.blocks;
  } else if (frame.type === "left") {
    meet(frame.tab, undefined);
  } else {
    if (!draft().colleagues.has(frame.tab)) sayHere();
    meet(frame.tab, { ...frame, seen: Date.now() });
  }
}

function meet(tab: string, colleague: Colleague | undefined): void {
  useDraft.setState({ colleagues: withKey(draft().colleagues, tab, colleague) });
}

function sayHere(): void {
  const { page, entry } = useRoute.getState();
  socket?.send(JSON.stringify({ type: "here", page, entry }));
}
