/** A playtest's socket. The shapes are those of panel/playtest/view_state.py and commands.py. */
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Cell, Way } from "../board/cells";
import { notify } from "../controls/notices";
import type { Entry } from "../draft/store";
import { saveNow } from "../draft/sync";
import { root, type Shapes } from "../hub/client";
import { socketUrl } from "../hub/socket";
import { useServer } from "../world/useWalls";

export interface Player extends Cell {
  name: string;
  team: string | null;
  status:
    | "playing"
    | "locked"
    | "solved"
    | "away"
    | "expired"
    | "stopped"
    | "kept_out"
    | "outside"
    | "lost"
    | "tainted";
  progress?: number;
  steps?: number;
  mistakes?: number;
  /** Why the last run was lost, and whether that was for want of the victory condition. */
  reason?: string;
  unmet?: boolean;
}

export interface Line {
  id: number;
  /** Milliseconds into the playtest. */
  at: number;
  text: string;
}

export interface ViewState {
  solving: boolean;
  /** The linked servers that run it, and how they would play it otherwise. */
  linked: { servers: string[]; departures: string[] };
  has_teams: boolean;
  players: Player[];
  watched: number;
  inventory: { material: string; amount: number; held: boolean }[];
  drawn: (Cell & { material: string; state: Record<string, unknown> })[];
  built: (Cell & { material: string })[];
  /** Those of them that the board no longer counts. */
  uncounted: Cell[];
  /** The cells of the watched player's last walk. */
  trail: Cell[];
  frames: (Cell & { item: string | null; rotation: number })[];
  dropped: (Cell & { material: string })[];
  beams: Shapes["Beam"][];
  clicks: Cell[];
  placements: Cell[];
  chat: Line[];
  action_bar: Line | null;
  title: (Line & { subtitle: string }) | null;
  log: (Line & { kind: string; player: string | null })[];
  timers: { name: string; seconds: number }[];
  facts: { key: string; value: number; settable: boolean }[];
}

export type Command =
  | { type: "walk" | "teleport" | "click" | "place"; block: Cell; face?: Way; facing?: Way }
  | { type: "step"; way: Way }
  | { type: "frame"; block: Cell; material: string }
  | { type: "add_player" | "remove_player" | "die" | "reconnect" | "drop_here" | "stop_solution" }
  | { type: "watch"; player: number }
  | { type: "team"; team: string | null }
  | { type: "give"; material: string }
  | { type: "hold"; slot: number | null }
  | { type: "fact"; fact: string; value: number }
  | { type: "command"; line: string }
  | { type: "skip"; seconds: number };

type Frame =
  | { type: "started"; sight: ViewState }
  | { type: "changed"; sight: Partial<ViewState> }
  | { type: "refused" | "unplayable" | "ended"; message: string };

interface State {
  viewState?: ViewState;
  /** Why there is nothing to play. */
  halt?: { type: "unplayable" | "ended"; message: string };
  /** Grows with each start. */
  round: number;
}

export type Send = (command: Command) => void;
/** Milliseconds from an edit to the restart that it causes. */
const PAUSE = 300;
const LOST = { type: "ended", message: "The connection to the hub was lost." } as const;

/** Plays an entry, and starts again whenever it is edited. */
export function usePlaytest(entry: Entry) {
  const [state, setState] = useState<State>({ round: 0 });
  const socket = useRef<WebSocket>(null);
  const mounted = useRef(true);
  const server = useServer((chosen) => chosen.name);

  function hear(frame: Frame) {
    if (frame.type === "started") {
      setState(({ round }) => ({ viewState: frame.sight, round: round + 1 }));
    } else if (frame.type === "changed") {
      setState((old) => ({
        ...old,
        viewState: old.viewState && { ...old.viewState, ...frame.sight },
      }));
    } else if (frame.type === "refused") {
      notify(frame.message);
    } else {
      const halt = { type: frame.type, message: frame.message };
      setState(({ round }) => ({ round, halt }));
    }
  }

  async function start(solve = false) {
    if (!(await saveNow())) notify("Some edits are not saved, so they are not played.", true);
    if (!mounted.current) return;
    if (!socket.current || socket.current.readyState > WebSocket.OPEN) {
      socket.current = new WebSocket(socketUrl(`${root}ws/playtest/`));
      socket.current.onmessage = (message) => hear(JSON.parse(message.data));
      socket.current.onclose = () =>
        setState(({ round, halt }) => ({ round, halt: halt?.type === "ended" ? halt : LOST }));
    }
    const line = socket.current;
    const command = () =>
      line.send(JSON.stringify({ type: "start", entry: entry.id, server, solve }));
    if (line.readyState === WebSocket.OPEN) command();
    else line.onopen = command;
  }

  const restart = useEffectEvent(start);
  const played = JSON.stringify([entry.data, server]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: what is played is the trigger.
  useEffect(() => {
    const timer = setTimeout(() => restart(), socket.current ? PAUSE : 0);
    return () => clearTimeout(timer);
  }, [played]);
  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
      socket.current?.close();
    };
  }, []);

  const send: Send = (command) => {
    if (socket.current?.readyState === WebSocket.OPEN) socket.current.send(JSON.stringify(command));
  };
  return { ...state, start, send };
}
