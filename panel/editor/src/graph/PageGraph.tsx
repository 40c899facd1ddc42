import {
  Background,
  Controls,
  type Edge,
  MarkerType,
  type OnConnectEnd,
  type OnNodesChange,
  Panel,
  ReactFlow,
  ReactFlowProvider,
} from "@xyflow/react";
import "@xyflow/react/base.css";
import { Copy, CopyPlus, FolderInput, Trash2 } from "lucide-react";
import { memo, useMemo, useRef, useState } from "react";
import { IconButton } from "../controls/IconButton";
import { attempt, notify } from "../controls/notices";
import { changeEntry } from "../draft/edits";
import { mayBuildOn } from "../draft/limits";
import { fits, linked, linksOf, unlinked } from "../draft/references";
import { go, openEntry } from "../draft/route";
import { draft, keyOf, nameOf, useDraft } from "../draft/store";
import { pathInWords, titleOf } from "../draft/words";
import { chooseEntry } from "../form/RefPicker";
import { askToDelete, askToMove, copy, duplicate } from "../inspector/entryActions";
import { BODY, type BoxNode, EntryNode, nodeOf } from "./EntryNode";
import { type Arrow, arrange, type Plan, planOf } from "./plan";
import { selectedEntries, useSelection } from "./selection";
import { useFraming } from "./useFraming";

const NODE_TYPES = { entry: EntryNode };

const boxWithId = (plan: Plan, id?: string) => plan.boxes.find((box) => box.id === id);

export function PageGraph({ page }: { page: number }) {
  const entries = useDraft((state) => state.entries);
  const pages = useDraft((state) => state.pages);
  // As text, so that an edit which changes no link draws nothing again.
  // biome-ignore lint/correctness/useExhaustiveDependencies: planOf reads these from the store.
  const plan = useMemo(() => JSON.stringify(planOf(page)), [page, entries, pages]);
  return (
    <ReactFlowProvider key={page}>
      <Canvas page={page} planText={plan} />
    </ReactFlowProvider>
  );
}

const Canvas = memo(({ page, planText }: { page: number; planText: string }) => {
  const plan: Plan = useMemo(() => JSON.parse(planText), [planText]);
  const placed = useMemo(() => {
    const corners = arrange(plan);
    return plan.boxes.map((box) => nodeOf(box, corners.get(box.id) ?? { x: 0, y: 0 }));
  }, [plan]);
  const selected = useSelection((selection) => selection.ids);
  const [picked, pick] = useState<Arrow | null>(null);
  const arrow = picked && plan.arrows.includes(picked) ? picked : null;
  const frame = useFraming(placed);

  const nodes = useMemo(
    () =>
      placed.map((node) => (selected.has(Number(node.id)) ? { ...node, selected: true } : node)),
    [placed, selected],
  );
  const edges = useMemo(
    () =>
      plan.arrows.map(
        (each, index): Edge => ({
          id: String(index),
          source: each.from,
          target: each.to,
          sourceHandle: each.port ?? BODY,
          className: each.flows ? undefined : "reads",
          selected: each === arrow,
          markerEnd: { type: MarkerType.ArrowClosed, width: 14, height: 14 },
        }),
      ),
    [plan, arrow],
  );

  const onNodesChange: OnNodesChange<BoxNode> = (changes) => {
    const picks = changes.getByType("select");
    if (!picks.length) return;
    const ids = new Set(useSelection.getState().ids);
    for (const { id, selected } of picks) {
      const box = boxWithId(plan, id);
      // A frame drawn around several boxes is not meant to reach into other pages.
      if (box && !(box.away && isChoosingSeveral.current))
        ids[selected ? "add" : "delete"](box.entry);
    }
    const [only] = ids;
    pick(null);
    if (only && ids.size === 1 && !isChoosingSeveral.current) openEntry(only);
    else useSelection.setState({ ids });
  };
  const isChoosingSeveral = useRef(false);

  return (
    <div ref={frame} className="graph">
      <ReactFlow
        aria-label="Graph of the page's entries"
        {...{ nodes, edges, onNodesChange }}
        nodeTypes={NODE_TYPES}
        onConnectEnd={(event, state) => connect(plan, event, state)}
        onEdgeClick={(_, edge) => pick(plan.arrows[Number(edge.id)] ?? null)}
        onPaneClick={() => {
          pick(null);
          go({ page });
        }}
        onSelectionStart={() => {
          isChoosingSeveral.current = true;
        }}
        onSelectionEnd={() => {
          isChoosingSeveral.current = false;
        }}
        nodesDraggable={false}
        nodesConnectable={mayBuildOn(page)}
        edgesFocusable={false}
        connectOnClick={false}
        deleteKeyCode={null}
        defaultMarkerColor={null}
        minZoom={0.1}
        maxZoom={1.5}
        onlyRenderVisibleElements
      >
        <Background gap={24} />
        <Controls showInteractive={false} fitViewOptions={{ maxZoom: 1 }} />
        {selected.size > 1 && <SelectionBar count={selected.size} />}
        {arrow && mayBuildOn(draft().entries.get(arrow.entry)?.page ?? page) && (
          <Panel position="top-center" className="bar">
            {pathInWords(arrow.path)}
            <button
              type="button"
              className="small"
              onClick={() => changeEntry(arrow.entry, (data) => unlinked(data, [arrow.path]))}
            >
              Remove link
            </button>
          </Panel>
        )}
      </ReactFlow>
    </div>
  );
});

/** A link is dropped anywhere on its target. Dropped on the canvas, it asks for one. */
function connect(plan: Plan, ...[event, { fromNode, fromHandle }]: Parameters<OnConnectEnd>) {
  const from = draft().entries.get(Number(fromNode?.id));
  const port = from && linksOf(from).ports.find(({ name }) => name === fromHandle?.id);
  if (!from || !port) return;
  const { clientX, clientY } =
    "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
  const under = document
    .elementFromPoint(clientX, clientY)
    ?.closest<HTMLElement>(".react-flow__node");
  const to = draft().entries.get(boxWithId(plan, under?.dataset.id)?.entry ?? 0);
  const link = (key: string) => changeEntry(from.id, (data) => linked(data, port, key));
  // Opened any sooner, the dialog would take the end of this gesture for a click outside it.
  if (!to) setTimeout(() => chooseEntry(pathInWords(port.path), port.role, from, link));
  else if (to.id === from.id) return;
  else if (fits(to, port.role)) link(keyOf(to));
  else notify(`${pathInWords(port.path)} cannot link to ${nameOf(to)}, which is a ${titleOf(to)}.`);
}

function SelectionBar({ count }: { count: number }) {
  const areOwn = selectedEntries().every(({ page }) => mayBuildOn(page));
  const actions = [
    { icon: Copy, label: "Copy", run: copy },
    { icon: CopyPlus, label: "Duplicate", run: duplicate },
    { icon: FolderInput, label: "Move to another page", run: askToMove },
    { icon: Trash2, label: "Delete", run: askToDelete },
  ];
  return (
    <Panel position="top-center" className="bar">
      {count} selected
      {actions.slice(0, areOwn ? undefined : 1).map(({ run, ...look }) => (
        <IconButton
          key={look.label}
          {...look}
          onClick={() => attempt(() => run(selectedEntries()))}
        />
      ))}
    </Panel>
  );
}
