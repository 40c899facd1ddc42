/** Placing WorldEdit's schematics, and taking them away again. */
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { type Cell, idOf } from "../board/cells";
import { Dialog, FormDialog, showDialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { attempt, notify } from "../controls/notices";
import { go, useRoute } from "../draft/route";
import { draft, livePages, useDraft } from "../draft/store";
import { parsePosition } from "../form/positions";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { askAgain } from "./useWalls";
import { WorldInput } from "./WorldInput";
import { mainWorld, usualWorld } from "./worlds";
import "./schematics.css";

/** Where the schematic that was last placed lies, until a view has gone there. */
export const useArrival = create<{ cell?: Cell }>(() => ({}));

/** On the layer above its floor. */
export const middleOf = ({ world, from, to }: Shapes["Schematic"]): Cell => ({
  world,
  x: Math.floor((from.x + to.x) / 2),
  y: Math.min(from.y + 1, to.y),
  z: Math.floor((from.z + to.z) / 2),
});

export const askToPlace = (file: File) => showDialog(<PlaceDialog file={file} />);

function PlaceDialog({ file }: { file: File }) {
  const route = useRoute.getState();
  const entry = draft().entries.get(route.entry ?? 0);
  const page = entry?.page ?? route.page ?? livePages()[0]?.id ?? 0;
  const [world, setWorld] = useState(() => (entry ? usualWorld(entry) : mainWorld(page)));
  const [corner, setCorner] = useState("");
  async function place() {
    const form = new FormData();
    form.set("file", file);
    form.set("world", world || "world");
    if (corner.trim()) {
      const { x, y = 0, z = 0 } = parsePosition(corner) ?? {};
      if (x === undefined) throw new Error("Type x y z, or paste what F3+C or F3+I copies.");
      form.set("at", [x, y, z].map(Math.floor).join());
    }
    const placed = await ask(
      api.POST("/api/v1/world/schematics/", {
        body: { file: file.name },
        bodySerializer: () => form,
      }),
    );
    notify(`Placed ${placed.name} from ${idOf(placed.from)} to ${idOf(placed.to)}.`);
    askAgain();
    useArrival.setState({ cell: middleOf(placed) });
    if (page && !(entry && route.view)) go({ page, entry: entry?.id, view: "world" });
  }
  return (
    <FormDialog title={`Place ${file.name}`} action="Place" onSubmit={place}>
      <p>
        Its blocks become the walls that boards, playtests and checks go by. No server is changed.
      </p>
      <div className="columns">
        <label>
          Lowest north-west corner
          <input
            data-autofocus
            placeholder="Where it was copied from"
            spellCheck={false}
            value={corner}
            onChange={(event) => setCorner(event.target.value)}
          />
        </label>
        {/* biome-ignore lint/a11y/noLabelWithoutControl: WorldInput is the control. */}
        <label>
          World
          <WorldInput {...{ page }} label="World" value={world} set={setWorld} />
        </label>
      </div>
    </FormDialog>
  );
}

export function SchematicsDialog() {
  const { answer: placed, failure } = useAnswer(
    () => ask(api.GET("/api/v1/world/schematics/")),
    useDraft((state) => state.blocksHeard),
  );
  async function remove(id: number) {
    await ask(api.DELETE("/api/v1/world/schematics/{id}/", { params: { path: { id } } }));
    askAgain();
  }
  return (
    <Dialog title="Schematics" className="schematics">
      <div className="body">
        {failure && <p className="callout error">{failure}</p>}
        <p>
          In game, select a room with WorldEdit, and run <span className="code">{"//copy"}</span>{" "}
          and <span className="code">{"//schem save room"}</span>. Then drop the file from{" "}
          <span className="code">plugins/WorldEdit/schematics</span> on the editor, or choose it
          here.
        </p>
        <input
          type="file"
          accept=".schem"
          aria-label="Schematic file"
          onChange={({ target }) => target.files?.[0] && askToPlace(target.files[0])}
        />
        <ul>
          {placed?.map(({ id, name, world, from, to, server }) => (
            <li key={id}>
              <b>{name}</b>
              <span className="muted">
                {idOf(from)} to {idOf(to)} in {world}
                {server && `, on ${server}`}
              </span>
              <IconButton
                icon={Trash2}
                label={`Remove ${name}`}
                onClick={() => attempt(() => remove(id))}
              />
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
