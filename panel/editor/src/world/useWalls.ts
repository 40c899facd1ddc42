/** The real blocks where a builder looks, kept up to date, and whose they are. */
import { useEffect, useState } from "react";
import { create } from "zustand";
import type { Cell } from "../board/cells";
import { same } from "../draft/json";
import { draft, useDraft } from "../draft/store";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { type Blocks, decoded, holds, type Spot } from "./blocks";
import { useWorlds } from "./worlds";

export interface Walls {
  page: number;
  world: string;
  /** The middle of the view, once there is one. */
  focus?: Spot;
  blocks?: Blocks;
  /** Where the blocks came from and when, and why some are unknown. */
  about?: Shapes["Volume"];
  failure?: string;
  /** Says where the view is, and how many blocks it shows to each side. */
  look(focus: Spot, reach: number): void;
}

export const useServer = create<{ name?: string }>(() => ({}));
export const askAgain = () => useDraft.setState({ blocksHeard: draft().blocksHeard + 1 });

/** How far a box goes to each side. These end on chunks' edges. */
const REACHES = [40, 72, 104];
const [BELOW, ABOVE] = [12, 19];
/** The socket tells of new blocks, but not of a survey, a check or the end of a refresh. */
const [POLL, POLL_WHILE_WAITING] = [15_000, 700];

export function useWalls(page: number, { world }: Cell, occasion?: unknown): Walls {
  const chosen = useServer(({ name }) => name);
  // The choice outlives the page on which it was made, and that server may not run this one.
  const server = useWorlds(page)?.servers.find(({ name }) => name === chosen)?.name;
  const changes = useDraft((state) => state.blocksHeard);
  const [view, setView] = useState<{ focus: Spot; reach: number }>();
  const [polls, setPolls] = useState(0);
  const query = view && { page, server, world: world || "world", ...boxOf(view.focus, view.reach) };
  const outcome = useAnswer(
    async (): Promise<{ about: Shapes["Volume"]; blocks: Blocks } | undefined> => {
      if (!query) return undefined;
      const had = outcome.answer?.blocks.world === world ? outcome.answer.blocks : undefined;
      const params = { query: { ...query, have: had?.version } };
      const about = await ask(api.GET("/api/v1/world/volume/", { params }));
      return { about, blocks: had?.version === about.version ? had : decoded(about, world) };
    },
    JSON.stringify([query, occasion, changes, polls]),
  );
  const { answer, failure } = outcome;
  useEffect(() => {
    const pause = outcome.answer?.about.refresh?.waiting ? POLL_WHILE_WAITING : POLL;
    // One poll for each outcome, since a second would discard the answer of a slow first.
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      setPolls((old) => old + 1);
    }, pause);
    return () => clearInterval(timer);
  }, [outcome]);

  function look(focus: Spot, wanted: number) {
    const next = { focus, reach: REACHES.find((each) => each >= wanted + 8) ?? 104 };
    setView((old) => (same(old, next) ? old : next));
  }
  const known = answer?.blocks.world === world ? answer : undefined;
  return { page, world, focus: view?.focus, ...known, failure, look };
}

/** Rounded, so that a small move asks nothing new. */
function boxOf(focus: Spot, reach: number) {
  const middle = (at: number, span: number) => Math.floor(at / span) * span + span / 2;
  const [x, y, z] = [middle(focus.x, 16), middle(focus.y, 8), middle(focus.z, 16)];
  return {
    from: `${x - reach},${y - BELOW},${z - reach}`,
    to: `${x + reach - 1},${y + ABOVE},${z + reach - 1}`,
  };
}

/** The hub's reason, if it says that this block is unknown. */
export const whyUnknown = ({ about }: Walls, { x, y, z }: Spot) =>
  about?.unknown.find((box) => holds(box, x, y, z))?.reason;
