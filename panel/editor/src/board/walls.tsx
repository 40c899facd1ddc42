/** The real blocks around a puzzle, and the choice of which game server's they are. */
import { create } from "zustand";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import type { Cell } from "./cells";

export type Walls = Shapes["Walls"];
const UNKNOWN: Walls = { servers: [], server: null, blocks: [] };

export const useServer = create<{ name?: string }>(() => ({}));

export function useWalls(page: number, near: Cell, occasion?: unknown): Walls {
  const server = useServer((chosen) => chosen.name);
  // Rounded, so that a small move asks nothing new.
  const middle = (at: number, span: number) => Math.floor(at / span) * span + span / 2;
  const spot = { x: middle(near.x, 16), y: middle(near.y, 8), z: middle(near.z, 16) };
  const query = { page, server, world: near.world, ...spot };
  const { answer } = useAnswer(
    () => ask(api.GET("/api/v1/board/walls/", { params: { query } })),
    JSON.stringify([query, occasion]),
  );
  return answer ?? UNKNOWN;
}

export function WallsSource({ walls }: { walls: Walls }) {
  if (walls.servers.length > 1) {
    return (
      <select
        aria-label="Whose walls"
        value={walls.server ?? ""}
        onChange={(event) => useServer.setState({ name: event.target.value })}
      >
        {walls.servers.map((name) => (
          <option key={name} value={name}>
            Walls from {name}
          </option>
        ))}
      </select>
    );
  }
  if (walls.server) return <span>Walls from {walls.server}</span>;
  return (
    <span title="A hosted server reports the blocks that its published puzzles depend on.">
      No walls known
    </span>
  );
}
