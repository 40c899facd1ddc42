import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { memo } from "react";
import { colouring, EntryMark, familyOf, SeverityMark } from "../controls/marks";
import { nameOf, typeOf, useDraft } from "../draft/store";
import { portInWords, titleOf } from "../draft/words";
import { problemsOf, worstOf } from "../inspector/problems";
import { Colleagues } from "../shell/Colleagues";
import { type Box, HEAD, heightOf, ROW, WIDTH } from "./plan";

export type BoxNode = Node<{ box: Box }, "entry">;
const HANDLE = 12;
/** The handle of the links that belong to no listed field. */
export const BODY = ":body";

const portY = ({ ports }: Box, index: number) =>
  ports.length > 1 && index >= 0 ? HEAD + (index + 0.5) * ROW : HEAD / 2;

/** Sizes and handles are given ahead, so that boxes out of sight need never be drawn. */
export function nodeOf(box: Box, position: { x: number; y: number }): BoxNode {
  const size = { width: WIDTH, height: heightOf(box) };
  const at = (x: number, y: number) => ({
    x: x - HANDLE / 2,
    y: y - HANDLE / 2,
    width: HANDLE,
    height: HANDLE,
  });
  const sources = [BODY, ...box.ports].map((id, index) => ({
    id,
    type: "source" as const,
    position: Position.Right,
    ...at(WIDTH, portY(box, index - 1)),
  }));
  const target = { type: "target" as const, position: Position.Left, ...at(0, HEAD / 2) };
  const handles = [target, ...sources];
  return {
    id: box.id,
    type: "entry",
    position,
    data: { box },
    ...size,
    measured: size,
    handles,
  };
}

export const EntryNode = memo(({ data: { box } }: NodeProps<BoxNode>) => {
  const entry = useDraft((state) => state.entries.get(box.entry));
  const page = useDraft((state) => state.pages.get(entry?.page ?? 0)?.name);
  const severity = useDraft((state) => worstOf(problemsOf(state, box.entry)));
  const type = useDraft(() => entry && typeOf(entry));
  if (!entry) return null;
  const classes = ["box", familyOf(type), box.away && "away", !entry.enabled && "off"];
  const unused = { isConnectable: false, style: { top: HEAD / 2 }, className: "unseen" };
  return (
    <div className={classes.filter(Boolean).join(" ")} style={colouring(type)}>
      <Handle type="target" position={Position.Left} {...unused} />
      <Handle id={BODY} type="source" position={Position.Right} {...unused} />
      <div className="head">
        <EntryMark type={type} />
        <div>
          <b>{nameOf(entry)}</b>
          <small>
            {box.away ? `On ${page}` : titleOf(entry)}
            {!entry.enabled && " · off"}
          </small>
        </div>
        <SeverityMark severity={severity} />
      </div>
      <Colleagues entry={box.entry} />
      {box.ports.map((port, index) => (
        <div key={port} className="port">
          {box.ports.length > 1 && <span>{portInWords(entry.data, port)}</span>}
          <Handle
            id={port}
            type="source"
            position={Position.Right}
            style={{ top: portY(box, index) }}
            title={`${portInWords(entry.data, port)}: drag to an entry to link it`}
          />
        </div>
      ))}
    </div>
  );
});
