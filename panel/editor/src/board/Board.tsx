/** The board view: a puzzle's pieces, placed and moved by hand. */
import { ListOrdered, MousePointer2, Move } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { CaptureButton } from "../capture/CaptureButton";
import { same, startsWith } from "../draft/json";
import { type Entry, type Problem, useDraft } from "../draft/store";
import { pathInWords } from "../draft/words";
import { colourOf } from "../form/materials";
import { api, ask } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { isVerdict, toneOf } from "../inspector/problems";
import { sortsFor } from "../world/fixtures";
import { UseFixtures } from "../world/UseFixtures";
import { useStart } from "../world/useStart";
import { useWalls } from "../world/useWalls";
import { BrushBar, PieceBar, SequenceBar, SiteBar, WholeBar } from "./bars";
import { type Cell, idOf, NOWHERE, sameCell, shifted } from "./cells";
import { Plan } from "./Plan";
import { freeSiteNear, toFreeFloor } from "./site";
import { Chip } from "./Token";
import { asDrawn, type Piece, type Toolset } from "./toolset";
import { toolsetOf } from "./toolsetOf";
import { type Builder, startingCell, type Tool, useBuilder } from "./useBuilder";

function inBrief(problem: Problem): string {
  const { severity, message, assumed, path } = problem;
  if (!isVerdict(problem) && path.length) return `${pathInWords(path)}: ${message}`;
  const first = message.split(". ")[0]?.replace(/\.$/, "");
  return severity === "note" ? `${first}${assumed ? ", but its room is not known" : ""}` : message;
}

export default function Board({ entry }: { entry: Entry }) {
  const builder = useBuilder(entry, toolsetOf(entry) as Toolset);
  const { toolset, pieces, cursor, tool, kind, chosen, clicked, editable } = builder;
  const walls = useWalls(entry.page, pieces[0]?.cell.world ? pieces[0].cell : cursor);
  const [site, setSite] = useState<Cell>();
  function goTo(cell: Cell) {
    if (pieces.length) return;
    builder.point(cell);
    setSite(cell);
  }
  useStart(entry.page, !pieces.length && !site && sameCell(cursor, NOWHERE), (cell) =>
    goTo(freeSiteNear(entry, cell)),
  );
  // A new puzzle starts east of its page's others, which may be outside their room.
  const enterRoom = useEffectEvent(() => {
    const near = startingCell(entry);
    if (!walls.blocks || pieces.length || site || near === NOWHERE) return;
    if (!sameCell(cursor, freeSiteNear(entry, near))) return;
    const step = toFreeFloor(entry, [near], walls.blocks);
    if (step) goTo(shifted(near, step));
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the first blocks are the trigger.
  useEffect(() => enterRoom(), [!walls.blocks]);
  if (site && pieces.length) setSite(undefined);
  const body = { entry: entry.data, page: entry.page, server: walls.about?.server ?? undefined };
  const { answer: picture, failure } = useAnswer(
    async () => (toolset.asksHub ? ask(api.POST("/api/v1/board/beams/", { body })) : undefined),
    toolset.asksHub && JSON.stringify([body, walls.blocks?.version]),
  );
  const problems = useDraft((all) => all.verdict?.problems)?.filter((p) => p.entry === entry.id);
  const isFaulty = (piece: Piece) =>
    problems?.some(({ severity, path }) => severity === "error" && startsWith(path, piece.path));
  const drawn = new Map(picture?.blocks?.map((block) => [idOf(block), block.material]));
  function shown(piece: Piece): Piece {
    const material = piece.kind.looksAsDrawn && drawn.get(idOf(piece.cell));
    return material ? asDrawn(piece, material) : piece;
  }
  const things = pieces.map((piece) => {
    const picked = piece === chosen || tool === "whole" || same(piece.path, clicked.at(-1)?.path);
    return { ...shown(piece), mood: picked ? "chosen" : isFaulty(piece) ? "faulty" : "" };
  });

  const tools = toolsOf(toolset);
  const keys = editable && {
    ...Object.fromEntries(tools.map(({ tool }, at) => [at + 1, () => builder.pick(tool)])),
    escape: () => builder.pick("select"),
    r: () => (tool === "whole" ? builder.rotate(1) : builder.turn()),
    delete: () => builder.remove(),
    backspace: () => builder.remove(),
  };
  const brushed = kind?.brushes && { colour: colourOf(builder.brush) };
  const summary = [
    toolset.sequence && pieces.length > 0 && toolset.sequence.read(entry.data),
    pieces.length > 0 && toolset.explain?.(entry.data, chosen),
    failure ??
      (!picture?.blocks && picture?.beams.length && `Receivers lit at the start: ${picture.lit}`),
  ].filter(Boolean);
  // A fault such as more blocks than holes keeps a puzzle from the solver, and so is the verdict.
  const fault = problems?.find(({ severity }) => severity === "error");
  const verdict = problems?.find(isVerdict) ?? (pieces.length > 0 && !toolset.unsolved && fault);
  return (
    <div className="board">
      {editable && (
        <fieldset className="board-tools" aria-label="Tools">
          {tools.map(({ tool: each, name, mark }, at) => (
            <button
              key={name}
              type="button"
              className="quiet"
              title={`${name} (${at + 1})`}
              aria-pressed={each === tool}
              disabled={!pieces.length && (each === "whole" || each === "sequence")}
              onClick={() => builder.pick(each)}
            >
              {mark} {name}
            </button>
          ))}
          {kind && (
            <CaptureButton
              label="Place by a click in game"
              onCapture={(cell) => builder.place(kind, cell)}
            />
          )}
        </fieldset>
      )}
      <Plan
        label="Board"
        help={helpFor(builder)}
        {...{ cursor, walls, things, site }}
        goTo={pieces.length ? undefined : goTo}
        paints
        shown={[entry.id]}
        wanted={sortsFor(kind)}
        aim={kind && kind.look.glyph !== "pedestal" ? "air" : "block"}
        setCursor={builder.point}
        subject={pieces.map(({ cell }) => cell)}
        beams={picture?.beams ?? []}
        marks={toolset.marks?.(entry.data)}
        preview={brushed ?? kind?.look}
        onPress={builder.onPress}
        onTap={builder.onTap}
        onShove={builder.onShove}
        keys={keys || {}}
      >
        <div className="plan-notes">
          {!pieces.length && <p>{editable ? toolset.advice : "This puzzle has no pieces yet."}</p>}
          {summary.map((line) => (
            <p key={String(line)}>{line}</p>
          ))}
          {verdict && <p className={`verdict ${toneOf(verdict)}`}>{inBrief(verdict)}</p>}
        </div>
        <div className="plan-bars">
          {editable && <UseFixtures {...{ builder, walls }} />}
          {editable && !pieces.length && (
            <SiteBar builder={builder} blocks={walls.blocks} go={goTo} />
          )}
          {kind?.brushes && <BrushBar builder={builder} brushes={kind.brushes} />}
          {tool === "whole" && pieces[0] && <WholeBar builder={builder} first={pieces[0]} />}
          {tool === "sequence" && <SequenceBar builder={builder} />}
          {chosen && editable && <PieceBar builder={builder} piece={shown(chosen)} />}
        </div>
      </Plan>
    </div>
  );
}

function toolsOf({ kinds, sequence }: Toolset): { tool: Tool; name: string; mark: ReactNode }[] {
  return [
    { tool: "select", name: "Select", mark: <MousePointer2 /> },
    ...kinds.map((kind) => ({ tool: kind, name: kind.name, mark: <Chip look={kind.look} /> })),
    ...(sequence
      ? [{ tool: "sequence" as const, name: sequence.tool, mark: <ListOrdered /> }]
      : []),
    { tool: "whole", name: "Whole puzzle", mark: <Move /> },
  ];
}

function helpFor({ toolset, tool, kind, chosen, editable }: Builder): string {
  if (!editable) return "Drag to pan. Arrows move the cursor; Page Up and Down change the layer.";
  if (tool === "whole") return "Drag any piece, or press Shift and an arrow. R rotates.";
  if (tool === "sequence") return toolset.sequence?.help ?? "";
  if (kind?.brushes) return "Click or drag to paint, or use the arrows and Enter.";
  if (chosen) {
    const turning = chosen.kind.turn ? " Click it again, or press R, to turn it." : "";
    return `Drag it, or press Shift and an arrow.${turning}`;
  }
  if (kind) return "Click a cell to place one, or use the arrows and Enter.";
  return "Click or drag a piece. Arrows move the cursor; Page Up and Down change the layer.";
}
