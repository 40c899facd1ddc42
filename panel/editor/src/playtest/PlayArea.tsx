/** The playtest's world: a click acts on a piece, or else walks. */
import { ArrowDownToLine, Plus } from "lucide-react";
import { useState } from "react";
import { sentenceOf } from "../area/conditions";
import {
  type Cell,
  nearestIn,
  type Step,
  sameColumn,
  shifted,
  type Way,
  wayFrom,
} from "../board/cells";
import { type Drag, Plan } from "../board/Plan";
import { piecesOf, type Toolset } from "../board/toolset";
import { toolsetOf } from "../board/toolsetOf";
import { startingCell } from "../board/useBuilder";
import { IconButton } from "../controls/IconButton";
import { attempt } from "../controls/notices";
import type { Entry } from "../draft/store";
import { counted, inWords } from "../draft/words";
import { Message } from "../form/Message";
import { chooseName, Swatch } from "../form/NamePicker";
import { useWalls } from "../world/useWalls";
import { FrameBar } from "./FrameBar";
import { clock } from "./panes";
import type { Player, Send, ViewState } from "./session";
import { cellIn, thingsIn } from "./things";

const OPPOSITE = { NORTH: "SOUTH", EAST: "WEST", SOUTH: "NORTH", WEST: "EAST" } as const;
const STATUS: Record<Player["status"], string> = {
  playing: "Playing",
  locked: "Locked out by mistakes: walk away and back",
  solved: "Solved",
  outside: "Outside: walk in to start a run",
  lost: "Run lost",
  tainted: "Playing, tainted: sets no record",
  away: "Out of range: walk closer",
  expired: "The lifespan ran out: walk away and back",
  stopped: "Stopped by a command",
  kept_out: "Kept out by criteria or an audience: try the facts",
};

interface Props {
  entry: Entry;
  viewState: ViewState;
  round: number;
  send: Send;
}

export function PlayArea({ entry, viewState, round, send }: Props) {
  const pieces = piecesOf(toolsetOf(entry) as Toolset, entry.data);
  const [cursor, setCursor] = useState(() => startingCell(entry));
  const known = useWalls(entry.page, pieces[0]?.cell ?? cursor, round);
  const player = viewState.players[viewState.watched] as Player;
  const [feet, isHolding] = [cellIn(player), viewState.inventory.some(({ held }) => held)];
  const among = (cells: Cell[], at: Cell) =>
    nearestIn(
      cells.map((cell) => ({ cell })),
      at,
    )?.cell;
  const seatAt = (cell: Cell) => viewState.players.findLastIndex((each) => sameColumn(each, cell));

  /** The hub finds the way and the height. A piece's layer matters only if it is a plate. */
  function walk(cell: Cell) {
    send({
      type: "walk",
      block: nearestIn(
        pieces.filter(({ kind }) => !kind.aloof),
        cell,
      )?.cell ?? { ...cell, y: feet.y },
    });
  }

  function onTap(cell: Cell) {
    setCursor({ ...cell, y: cursor.y });
    const [place, click] = [among(viewState.placements, cell), among(viewState.clicks, cell)];
    if (place && (isHolding || !click)) send({ type: "place", block: place });
    else if (click) send({ type: "click", block: click, facing: wayFrom(feet, click) });
    else if (seatAt(cell) >= 0) send({ type: "watch", player: seatAt(cell) });
    else walk(cell);
  }

  /** Clicks the side from which one looks that way: it pushes a block, or aims a mirror. */
  function clickTowards(block: Cell, facing: Way) {
    send({ type: "click", block, facing, face: OPPOSITE[facing] });
  }

  function onPress(start: Cell): Drag | undefined {
    const [block, seat] = [among(viewState.clicks, start), seatAt(start)];
    if (block) {
      return {
        drop: (cell) => sameColumn(cell, start) || clickTowards(block, wayFrom(start, cell)),
      };
    }
    if (seat < 0) return undefined;
    return {
      drop(cell) {
        send({ type: "watch", player: seat });
        walk(cell);
      },
    };
  }

  function onShove(step: Step) {
    const block = among(viewState.clicks, cursor);
    if (block && !step.y) clickTowards(block, wayFrom(cursor, shifted(cursor, step)));
  }

  const stride = (way: Way) => () => send({ type: "step", way });
  const keys = {
    ...{ w: stride("NORTH"), a: stride("WEST"), s: stride("SOUTH"), d: stride("EAST") },
    ...Object.fromEntries(
      viewState.inventory
        .slice(0, 9)
        .map((_, slot) => [slot + 1, () => send({ type: "hold", slot })]),
    ),
    q: () => send({ type: "drop_here" }),
    t: () => send({ type: "teleport", block: cursor }),
  };
  return (
    <Plan
      label="Playtest"
      help="Click a piece, or drag from it to push or aim. Click the floor, or press W A S D, to walk. T teleports."
      {...{ cursor, setCursor, onTap, onPress, onShove, keys }}
      subject={pieces.map(({ cell }) => cell)}
      walls={known}
      gone={viewState.built}
      things={thingsIn(viewState, pieces)}
      beams={viewState.beams}
      marks={toolsetOf(entry)?.marks?.(entry.data)}
    >
      <div className="plan-notes">
        <p className={`standing ${player.status}`} role="status">
          <b>{STATUS[player.status]}</b>
          {player.steps !== undefined && ` ${player.progress}/${player.steps}`}
          {Boolean(player.mistakes) && ` · ${counted(player.mistakes ?? 0, "mistake")}`}
        </p>
        {player.reason && (
          <p className="reason">
            {player.reason} {player.unmet && sentenceOf(entry.data.victory)}
          </p>
        )}
        {viewState.uncounted.length > 0 && (
          <p className="reason">A block marked “!” no longer counts. Place it again.</p>
        )}
        {viewState.timers.map(({ name, seconds }, index) => (
          <p key={index} className="timer">
            {name} <b>{clock(seconds)}</b>
          </p>
        ))}
      </div>
      <div className="plan-bars">
        {viewState.title && (
          <div key={`${round} ${viewState.title.id}`} className="in-game title">
            <Message text={viewState.title.text} />
            <Message text={viewState.title.subtitle} />
          </div>
        )}
        <div role="status" aria-label="Action bar">
          {viewState.action_bar && (
            <div key={`${round} ${viewState.action_bar.id}`} className="in-game">
              <Message text={viewState.action_bar.text} />
            </div>
          )}
        </div>
        <FrameBar {...{ pieces, viewState, send }} />
        <Inventory viewState={viewState} send={send} drop={keys.q} />
      </div>
    </Plan>
  );
}

function Inventory({ viewState, send, drop }: { viewState: ViewState; send: Send; drop(): void }) {
  const give = (material: string) => send({ type: "give", material });
  return (
    <fieldset className="inventory" aria-label="Inventory">
      {viewState.inventory.map(({ material, amount, held }, slot) => (
        <button
          key={slot}
          type="button"
          className="quiet"
          aria-pressed={held}
          onClick={() => send({ type: "hold", slot: held ? null : slot })}
        >
          <Swatch material={material} /> {inWords(material)} <b>{amount}</b>
        </button>
      ))}
      {viewState.inventory.some(({ held }) => held) && (
        <IconButton icon={ArrowDownToLine} label="Drop one" onClick={drop} />
      )}
      <button
        type="button"
        className="quiet"
        onClick={() => attempt(() => chooseName("material", "Item", give))}
      >
        <Plus /> Item
      </button>
    </fieldset>
  );
}
