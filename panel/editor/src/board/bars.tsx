/** The bars at the foot of the board: for the chosen piece, the brush, or the whole puzzle. */
import { ArrowDown, ArrowUp, Eraser, RotateCcw, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { CaptureButton } from "../capture/CaptureButton";
import { IconButton } from "../controls/IconButton";
import { attempt, notify } from "../controls/notices";
import { getAt, isVariable, setAt } from "../draft/json";
import { typeOf } from "../draft/store";
import { inWords } from "../draft/words";
import { colourOf } from "../form/materials";
import { chooseName, Swatch } from "../form/NamePicker";
import { parsePosition } from "../form/positions";
import type { Blocks } from "../world/blocks";
import { pastedWorld } from "../world/worlds";
import { type Cell, constantOf, idOf, stepTo } from "./cells";
import { Chip } from "./Token";
import type { Option, Piece } from "./toolset";
import type { Builder } from "./useBuilder";

export function PieceBar({ builder, piece }: { builder: Builder; piece: Piece }) {
  const lift = (y: number) => () => attempt(() => builder.onShove({ y }));
  return (
    <fieldset aria-label="Chosen piece">
      <Chip look={piece.look} />
      <b>{piece.name}</b>
      {piece.kind.options?.map((option) => (
        <OptionInput key={option.field} {...{ builder, piece, option }} />
      ))}
      <span>
        {piece.kind.turn && (
          <IconButton icon={RotateCw} label="Turn" onClick={() => builder.turn()} />
        )}
        <IconButton icon={ArrowUp} label="Raise" onClick={lift(1)} />
        <IconButton icon={ArrowDown} label="Lower" onClick={lift(-1)} />
        <IconButton icon={Trash2} label="Remove" onClick={() => attempt(builder.remove)} />
      </span>
    </fieldset>
  );
}

function OptionInput(props: { builder: Builder; piece: Piece; option: Option }) {
  const { field, label, usual, choices } = props.option;
  const path = [...props.piece.path, field];
  const stored = getAt(props.builder.entry.data, path);
  const set = (value: unknown) => props.builder.edit((data) => setAt(data, path, value));
  if (isVariable(stored)) return null;
  if (typeof usual === "boolean") {
    return (
      <label className="check">
        <input
          type="checkbox"
          checked={Boolean(stored ?? usual)}
          onChange={(event) => set(event.target.checked)}
        />
        {label}
      </label>
    );
  }
  const value = constantOf(stored, usual);
  if (choices) {
    return (
      <select aria-label={label} value={value} onChange={(event) => set(event.target.value)}>
        {[...new Set([...choices, value])].map((choice) => (
          <option key={choice} value={choice}>
            {inWords(choice)}
          </option>
        ))}
      </select>
    );
  }
  return (
    <button
      type="button"
      title={`${label}: ${inWords(value)}`}
      onClick={() => attempt(() => chooseName("material", label, set))}
    >
      <Swatch material={value} /> {label}
    </button>
  );
}

/** A code may repeat a digit, so only the builder knows where one pass ends. */
export function SequenceBar({ builder }: { builder: Builder }) {
  const count = builder.clicked.length;
  return (
    <fieldset aria-label="Sequence">
      <span role="status">{count ? `${count} clicked so far` : "The next click comes first"}</span>
      <button type="button" disabled={!count} onClick={() => builder.pick("sequence")}>
        Start over
      </button>
      <button type="button" onClick={() => builder.pick("select")}>
        Done
      </button>
    </fieldset>
  );
}

export function BrushBar({ builder, brushes }: { builder: Builder; brushes: string[] }) {
  const { brush, setBrush, pieces } = builder;
  const used = pieces.flatMap(({ look }) => look.material ?? []).sort();
  const materials = [...new Set([...brushes, ...used, brush])].filter((each) => each !== "AIR");
  return (
    <fieldset aria-label="Brush">
      <span>
        {materials.map((material) => (
          <button
            key={material}
            type="button"
            className="icon"
            title={inWords(material)}
            aria-label={inWords(material)}
            aria-pressed={material === brush}
            onClick={() => setBrush(material)}
          >
            <Chip look={{ colour: colourOf(material) }} />
          </button>
        ))}
        <IconButton
          icon={Eraser}
          label="Erase"
          aria-pressed={brush === "AIR"}
          onClick={() => setBrush("AIR")}
        />
      </span>
      <button
        type="button"
        onClick={() => attempt(() => chooseName("material", "Block", setBrush))}
      >
        Other block
      </button>
    </fieldset>
  );
}

export function WholeBar({ builder, first }: { builder: Builder; first: Piece }) {
  const rotate = (quarters: number) => () => attempt(() => builder.rotate(quarters));
  const lift = (y: number) => () => attempt(() => builder.moveWhole({ y }));
  return (
    <fieldset aria-label="Whole puzzle">
      <span>
        <IconButton icon={RotateCcw} label="Rotate left" onClick={rotate(3)} />
        <IconButton icon={RotateCw} label="Rotate right" onClick={rotate(1)} />
        <IconButton icon={ArrowUp} label="Raise" onClick={lift(1)} />
        <IconButton icon={ArrowDown} label="Lower" onClick={lift(-1)} />
      </span>
      <Destination
        page={builder.entry.page}
        label={first.kind.move ? `${first.name.split(",")[0]} to` : "North-west corner to"}
        action="Move all"
        from={first.cell}
        go={(cell) => builder.moveWhole(stepTo(first.cell, cell), undefined, cell.world)}
      />
    </fieldset>
  );
}

export function SiteBar(props: { builder: Builder; blocks?: Blocks; go(cell: Cell): void }) {
  const { builder, blocks, go } = props;
  return (
    <fieldset aria-label="Site">
      <Destination
        page={builder.entry.page}
        label="Build near"
        action="Go"
        from={builder.cursor}
        go={go}
      />
      {typeOf(builder.entry)?.example && (
        <button type="button" onClick={() => attempt(() => builder.placeExample(blocks))}>
          Start from an example
        </button>
      )}
    </fieldset>
  );
}

function Destination(props: {
  page: number;
  label: string;
  action: string;
  from: Cell;
  go(cell: Cell): void;
}) {
  const [text, setText] = useState("");
  function submit() {
    const { x, y, z, world } = parsePosition(text) ?? {};
    if (x === undefined || y === undefined || z === undefined) {
      return notify("Type x y z, or paste a /tp line or what F3+C or F3+I copies.", true);
    }
    const named = pastedWorld(props.page, world, props.from.world || "world");
    props.go({ world: named, x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });
    setText("");
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void attempt(submit);
      }}
    >
      <label>
        {props.label}
        <input
          value={text}
          placeholder={idOf(props.from)}
          spellCheck={false}
          onChange={(event) => setText(event.target.value)}
        />
      </label>
      <button type="submit">{props.action}</button>
      <CaptureButton label={`${props.label} a block clicked in game`} onCapture={props.go} />
    </form>
  );
}
