/** Sets up a puzzle's item frames, as someone might have left them in the world. */
import { useState } from "react";
import { sameCell } from "../board/cells";
import type { Piece } from "../board/toolset";
import { attempt } from "../controls/notices";
import { chooseName } from "../form/NamePicker";
import type { Send, ViewState } from "./session";

export function FrameBar(props: { pieces: readonly Piece[]; viewState: ViewState; send: Send }) {
  const [index, setIndex] = useState(0);
  const frames = props.pieces.flatMap(({ cell, name, kind }) => {
    const frame = props.viewState.frames.find((each) => sameCell(each, cell));
    return frame && !kind.drawn ? { cell, name: name.split(",")[0], item: frame.item } : [];
  });
  const frame = frames[index] ?? frames[0];
  if (!frame) return null;
  const fill = (material: string) => props.send({ type: "frame", block: frame.cell, material });
  return (
    <fieldset className="inventory" aria-label="Set up a frame">
      <select aria-label="Frame" value={index} onChange={(event) => setIndex(+event.target.value)}>
        {frames.map(({ name }, at) => (
          <option key={name} value={at}>
            {name}
          </option>
        ))}
      </select>
      <button
        type="button"
        className="quiet"
        onClick={() => attempt(() => chooseName("material", `Item in ${frame.name}`, fill))}
      >
        Put any item in
      </button>
      <button type="button" className="quiet" disabled={!frame.item} onClick={() => fill("AIR")}>
        Empty it
      </button>
    </fieldset>
  );
}
