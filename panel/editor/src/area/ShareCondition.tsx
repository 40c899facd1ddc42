/** Gives one component's condition to several others, such as the blocks of one door. */
import { useState } from "react";
import { type Cell, cellOf, stepTo } from "../board/cells";
import { changeEntry } from "../draft/edits";
import { asFields, asText, type Fields, same, setAt } from "../draft/json";
import { mayBuildOn } from "../draft/limits";
import type { Entry } from "../draft/store";
import { counted, inWords } from "../draft/words";
import { componentsOf, kindOf, modOf, tables, targetsFor } from "./conditions";

const touch = (a?: Cell, b?: Cell) =>
  a && b && Object.values(stepTo(a, b)).every((gap) => Math.abs(gap) <= 1);

/** The components of its kind that form one body with it. */
function joinedTo(owner: Fields, all: Fields[]): Set<Fields> {
  const kin = all
    .filter((each) => kindOf(each) === kindOf(owner))
    .map((each) => [each, cellOf(each.position)] as const);
  const body = new Set([owner]);
  for (const member of body) {
    const at = cellOf(member.position);
    for (const [each, cell] of kin) if (touch(at, cell)) body.add(each);
  }
  return body;
}

export function ShareCondition({ entry, owner }: { entry: Entry; owner: Fields }) {
  const [isOpen, setOpen] = useState(false);
  if (!mayBuildOn(entry.page) || componentsOf(entry.data).length < 2) return null;
  return isOpen ? (
    <Takers {...{ entry, owner }} close={() => setOpen(false)} />
  ) : (
    <button type="button" className="small share-condition" onClick={() => setOpen(true)}>
      Give this condition to others
    </button>
  );
}

function Takers({ entry, owner, close }: { entry: Entry; owner: Fields; close(): void }) {
  const [all, mod] = [componentsOf(entry.data), modOf(owner.condition)];
  const target = mod === "COMPONENT_STATE" && asText(asFields(owner.condition).target);
  const takers = all.filter(
    (each) =>
      tables()["x-mods"][kindOf(each)]?.includes(mod) &&
      !same(each.condition, owner.condition) &&
      (!target || targetsFor(entry.data, each).includes(target)),
  );
  const [ticked, setTicked] = useState(() => [...joinedTo(owner, all)].map(({ id }) => id));
  const chosen = takers.filter(({ id }) => ticked.includes(id));
  const tick = (id: unknown, on: boolean) =>
    setTicked(on ? [...ticked, id] : ticked.filter((other) => other !== id));

  function give() {
    changeEntry(entry.id, (data) =>
      chosen.reduce(
        (next, each) =>
          setAt(next, ["components", all.indexOf(each), "condition"], owner.condition),
        data,
      ),
    );
    close();
  }

  return (
    <fieldset className="takers" aria-label="Components to take this condition">
      {!takers.length && <p className="muted">Every component that can have it has it already.</p>}
      <div>
        {takers.map((each, index) => (
          <label key={index} className="check">
            <input
              type="checkbox"
              checked={ticked.includes(each.id)}
              onChange={(event) => tick(each.id, event.target.checked)}
            />
            {asText(each.id) || inWords(kindOf(each))}
          </label>
        ))}
      </div>
      <span>
        <button type="button" className="small" disabled={!chosen.length} onClick={give}>
          Give it to {counted(chosen.length, "component")}
        </button>{" "}
        <button type="button" className="small" onClick={close}>
          Cancel
        </button>
      </span>
    </fieldset>
  );
}
