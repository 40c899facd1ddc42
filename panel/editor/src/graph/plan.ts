/** Which boxes and arrows a page has, and where they go. */
import { Graph, layout } from "@dagrejs/dagre";
import { type Path, startsWith } from "../draft/json";
import { linksOf } from "../draft/references";
import { type Entry, entriesOn, entryWithKey, keyOf, liveEntries } from "../draft/store";

export const WIDTH = 220;
export const HEAD = 52;
export const ROW = 22;
const GAP = 28;

export interface Box {
  id: string;
  entry: number;
  /** Whether the entry is on another page, and shown only for its link to this one. */
  away: boolean;
  /** The fields that have a handle. More than one are listed under the name. */
  ports: string[];
}

export interface Arrow {
  /** The ids of two boxes. */
  from: string;
  to: string;
  port: string | null;
  /** The entry that holds the reference, and where. */
  entry: number;
  path: Path;
  /** Whether one entry leads to the other, rather than just reading it. */
  flows: boolean;
}

export interface Plan {
  boxes: Box[];
  arrows: Arrow[];
}

export const heightOf = ({ ports }: Box) => HEAD + (ports.length > 1 ? ports.length * ROW + 6 : 0);

export function planOf(page: number): Plan {
  const here = entriesOn(page);
  const keys = new Set(here.map(keyOf));
  const boxes = new Map<string, Box>();
  const arrows: Arrow[] = [];
  for (const entry of here) {
    const ports = linksOf(entry).ports.map((port) => port.name);
    boxes.set(String(entry.id), { id: String(entry.id), entry: entry.id, away: false, ports });
  }
  // Another page's entry is drawn beside each entry that it is linked with. Drawn once, a shared
  // reward or a menu would pull the whole page into one knot.
  function boxFor(entry: Entry, side: string, beside: Entry): string {
    if (entry.page === page) return String(entry.id);
    const id = `${entry.id}-${side}-${beside.id}`;
    boxes.set(id, { id, entry: entry.id, away: true, ports: [] });
    return id;
  }
  for (const from of liveEntries()) {
    for (const { key, path, role } of linksOf(from).references) {
      if (from.page !== page && !keys.has(key)) continue;
      const to = entryWithKey(key, from.page);
      const port = linksOf(from).ports.find((each) => startsWith(path, each.path))?.name;
      const flows = ["action", "audience", "puzzle"].includes(role);
      // Criteria would tie nearly everything to a few facts; the inspector lists them instead.
      if (!to || !(port || flows) || (from.page !== page && to.page !== page)) continue;
      arrows.push({
        from: boxFor(from, "before", to),
        to: boxFor(to, "after", from),
        port: (from.page === page && port) || null,
        entry: from.id,
        path,
        flows,
      });
    }
  }
  return { boxes: [...boxes.values()], arrows };
}

type Point = { x: number; y: number };
type Cluster = { width: number; height: number; corners: Point[] };
const clusters = new Map<string, Cluster>();

/** The top left corner of each box. Linked boxes are laid out together, and the groups in rows. */
export function arrange({ boxes, arrows }: Plan): Map<string, Point> {
  const leaders = new Map<string, string>();
  const leaderOf = (id: string): string => {
    let leader = id;
    while (leaders.has(leader)) leader = leaders.get(leader) as string;
    if (leader !== id) leaders.set(id, leader);
    return leader;
  };
  for (const { from, to } of arrows) {
    if (leaderOf(from) !== leaderOf(to)) leaders.set(leaderOf(to), leaderOf(from));
  }
  const links = Map.groupBy(arrows, ({ from }) => leaderOf(from));
  const groups = [...Map.groupBy(boxes, ({ id }) => leaderOf(id))].map(([leader, members]) => ({
    members,
    ...cluster(members, links.get(leader) ?? []),
  }));
  const area = groups.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const rowWidth = Math.max(Math.sqrt(area) * 1.2, 2 * WIDTH + 2 * GAP);
  const corners = new Map<string, Point>();
  let [x, y, bottom] = [0, 0, 0];
  for (const group of groups) {
    if (x && x + group.width > rowWidth) [x, y] = [0, bottom + GAP];
    for (const [index, { id }] of group.members.entries()) {
      const corner = group.corners[index] as Point;
      corners.set(id, { x: x + corner.x, y: y + corner.y });
    }
    x += group.width + 2 * GAP;
    bottom = Math.max(bottom, y + group.height);
  }
  return corners;
}

/** Groups of the same shape are laid out once, so an edit costs only the group that it is in. */
function cluster(boxes: Box[], arrows: Arrow[]): Cluster {
  const indexes = new Map(boxes.map(({ id }, index) => [id, String(index)]));
  const heights = boxes.map(heightOf);
  const pairs = arrows.map(
    ({ from, to }) => [indexes.get(from), indexes.get(to)] as [string, string],
  );
  const shape = JSON.stringify([heights, pairs]);
  let found = clusters.get(shape);
  if (!found) {
    const graph = new Graph().setGraph({
      rankdir: "LR",
      nodesep: 18,
      ranksep: 64,
      ranker: "tight-tree",
    });
    for (const [index, height] of heights.entries()) {
      graph.setNode(String(index), { width: WIDTH, height });
    }
    for (const [from, to] of pairs) graph.setEdge(from, to, {});
    // Keeps a puzzle's targets in the order of its handles, and is far quicker on a large group.
    layout(graph, { disableOptimalOrderHeuristic: true });
    const corners = heights.map((height, index) => {
      const { x, y } = graph.node(String(index));
      return { x: x - WIDTH / 2, y: y - height / 2 };
    });
    found = { width: graph.graph().width, height: graph.graph().height, corners };
    clusters.set(shape, found);
  }
  return found;
}
