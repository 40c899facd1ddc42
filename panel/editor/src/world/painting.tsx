/** Painting walls by hand, where no server or schematic tells of them. */
import { Eraser } from "lucide-react";
import { useState } from "react";
import { type Cell, cellsAlong, idOf, shifted } from "../board/cells";
import { Chip } from "../board/Token";
import { IconButton } from "../controls/IconButton";
import { attempt } from "../controls/notices";
import { inWords } from "../draft/words";
import { colourOf } from "../form/materials";
import { api, ask } from "../hub/client";
import { askAgain } from "./useWalls";

export type Painter = ReturnType<typeof usePainter>;
const BRUSHES = ["STONE", "OAK_PLANKS", "GLASS", "AIR"];
const HEIGHTS = [1, 2, 3, 4];
/** The most blocks that the hub takes in one request. */
const AT_ONCE = 4096;

export function usePainter(world: string) {
  const [isOn, setOn] = useState(false);
  /** Null takes paint off. */
  const [material, setMaterial] = useState<string | null>("STONE");
  const [height, setHeight] = useState(2);
  const [stroke, setStroke] = useState<Cell[]>([]);

  async function paint(feet: Cell[]) {
    const cells = feet.flatMap((cell) =>
      HEIGHTS.slice(0, height).map((n) => shifted(cell, { y: n - 1 })),
    );
    try {
      for (let start = 0; start < cells.length; start += AT_ONCE) {
        const some = cells.slice(start, start + AT_ONCE).map(({ x, y, z }) => ({ x, y, z }));
        await ask(api.POST("/api/v1/world/paint/", { body: { world, material, cells: some } }));
      }
    } finally {
      setStroke([]);
      askAgain();
    }
  }

  function onPress(start: Cell) {
    const cells = new Map([[idOf(start), start]]);
    let last = start;
    return {
      enter(cell: Cell) {
        for (const each of cellsAlong(last, cell)) cells.set(idOf(each), each);
        last = cell;
        setStroke([...cells.values()]);
      },
      drop: () => void attempt(() => paint([...cells.values()])),
    };
  }

  const look = { colour: colourOf(material ?? "AIR") };
  return {
    ...{ isOn, material, setMaterial, height, setHeight, look, onPress },
    toggle: () => setOn(!isOn),
    onTap: (cell: Cell) => void attempt(() => paint([cell])),
    things: stroke.map((cell) => ({ cell, look, name: "", mood: "preview" })),
  };
}

export function PaintBar({ painter }: { painter: Painter }) {
  return (
    <div className="plan-bars">
      <fieldset aria-label="Wall brush">
        <span>
          {BRUSHES.map((material) => (
            <button
              key={material}
              type="button"
              className="icon"
              title={inWords(material)}
              aria-label={inWords(material)}
              aria-pressed={material === painter.material}
              onClick={() => painter.setMaterial(material)}
            >
              <Chip look={{ colour: colourOf(material) }} />
            </button>
          ))}
          <IconButton
            icon={Eraser}
            label="Take paint off"
            aria-pressed={painter.material === null}
            onClick={() => painter.setMaterial(null)}
          />
        </span>
        <select
          aria-label="Height"
          value={painter.height}
          onChange={(event) => painter.setHeight(Number(event.target.value))}
        >
          {HEIGHTS.map((height) => (
            <option key={height} value={height}>
              {height} high
            </option>
          ))}
        </select>
        <button type="button" onClick={painter.toggle}>
          Done
        </button>
      </fieldset>
    </div>
  );
}
