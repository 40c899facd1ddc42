import { ArrowDown, ArrowUp, GripVertical, Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "../controls/IconButton";
import { notify } from "../controls/notices";
import { asFields, asList, isVariable, setAt, startsWith } from "../draft/json";
import { mayBuildOn } from "../draft/limits";
import { originsOf } from "../draft/rows";
import { blankOf, guessSchema, resolve } from "../draft/schema";
import { Field } from "./Field";
import { type ControlProps, FOCUSED, useForm } from "./props";
import { chooseEntry } from "./RefPicker";
import { useRowKeys } from "./useRowKeys";

/** A longer list starts cut short, which keeps typing quick. */
const SHOWN = 20;

export function ListFields({ schema, value, path, label, update }: ControlProps) {
  const { entry, revealed } = useForm();
  const list = useRef<HTMLOListElement>(null);
  /** The key of the row that is being dragged. */
  const dragged = useRef<number | null>(null);
  const [showsAll, showAll] = useState(!mayBuildOn(entry.page));
  const items = asList(value);
  const keys = useRowKeys(items);
  const itemSchema = resolve(schema.items ?? {});
  const wanted = revealed && startsWith(revealed, path) ? Number(revealed[path.length]) || 0 : 0;
  const shown = showsAll || wanted >= SHOWN ? items : items.slice(0, SHOWN);

  // An empty path keeps each of these apart in the undo history.
  const rearrange = (change: (items: unknown[]) => unknown[]) =>
    flushSync(() => update((old) => change(asList(old)), []));
  const focus = (index: number, selector: string) =>
    list.current?.children[index]?.querySelector<HTMLElement>(selector)?.focus();

  function move(from: number, to: number) {
    if (from < 0 || to < 0 || to >= items.length) return;
    showAll(showsAll || to >= SHOWN);
    // Levers take their turns as they now lie, or moving one would change nothing in play.
    const inTurn = (item: unknown, place: number) =>
      itemSchema.properties?.orderIndex && !isVariable(item)
        ? setAt(item, ["orderIndex"], place)
        : item;
    rearrange((old) => old.toSpliced(from, 1).toSpliced(to, 0, old[from]).map(inTurn));
    focus(to, `:scope > .tools > [data-step="${Math.sign(to - from)}"]`);
  }

  /** A picker or a capture answers later, and by then a colleague may have moved the row. */
  function withRowChanged(now: unknown[], index: number, change: (item: unknown) => unknown) {
    const at = originsOf(items, now).indexOf(index);
    if (at >= 0) return setAt(now, [at], change(now[at]));
    notify(`${label} ${index + 1} was removed elsewhere, so it could not be changed.`, true);
    return now;
  }

  function add() {
    if (itemSchema["x-widget"] === "ref") {
      chooseEntry(label, itemSchema["x-role"] ?? "", entry, (key) =>
        update((old) => [...asList(old), key], []),
      );
      return;
    }
    let blank = blankOf(itemSchema);
    // A field that numbers the items, such as a lever's turn, counts on.
    for (const [name, start] of Object.entries(asFields(blank))) {
      if (!/(^i|I)ndex$/.test(name) || start !== 0) continue;
      const taken = items.map((item) => Number(asFields(item)[name]) || 0);
      blank = setAt(blank, [name], Math.max(-1, ...taken) + 1);
    }
    showAll(showsAll || items.length >= SHOWN);
    rearrange((old) => [...old, blank]);
    focus(items.length, FOCUSED);
  }

  return (
    <>
      <ol
        ref={list}
        className={
          (itemSchema.properties || itemSchema.discriminator) && !itemSchema["x-widget"]
            ? "list cards"
            : "list"
        }
      >
        {shown.map((item, index) => {
          const name = `${label} ${index + 1}`;
          // Without a schema, the items of one list may differ in shape.
          const differs = itemSchema.guessed && item !== "";
          return (
            <li
              key={keys[index]}
              onDragOver={(event) => dragged.current !== null && event.preventDefault()}
              onDrop={() => dragged.current !== null && move(keys.indexOf(dragged.current), index)}
            >
              <span
                className="grip"
                aria-hidden
                draggable
                onDragStart={(event) => {
                  dragged.current = keys[index] ?? null;
                  event.dataTransfer.setDragImage(
                    event.currentTarget.parentElement as Element,
                    0,
                    0,
                  );
                }}
                onDragEnd={() => {
                  dragged.current = null;
                }}
              >
                <GripVertical />
                {index + 1}
              </span>
              <Field
                bare
                schema={differs ? guessSchema(item) : itemSchema}
                value={item}
                label={name}
                path={[...path, index]}
                update={(change, at) =>
                  update((old) => withRowChanged(asList(old), index, change), at)
                }
              />
              <span className="tools">
                <IconButton
                  icon={ArrowUp}
                  label={`Move ${name} up`}
                  data-step={-1}
                  aria-disabled={index === 0}
                  onClick={() => move(index, index - 1)}
                />
                <IconButton
                  icon={ArrowDown}
                  label={`Move ${name} down`}
                  data-step={1}
                  aria-disabled={index === items.length - 1}
                  onClick={() => move(index, index + 1)}
                />
                <IconButton
                  icon={X}
                  label={`Remove ${name}`}
                  onClick={() => {
                    rearrange((old) => old.toSpliced(index, 1));
                    if (index === items.length - 1) {
                      list.current?.parentElement
                        ?.querySelector<HTMLElement>(":scope > .add")
                        ?.focus();
                    }
                  }}
                />
              </span>
            </li>
          );
        })}
      </ol>
      {shown.length < items.length && (
        <button type="button" className="small" onClick={() => showAll(true)}>
          Show all {items.length}
        </button>
      )}
      <button type="button" className="small add" aria-label={`Add to ${label}`} onClick={add}>
        <Plus /> Add
      </button>
    </>
  );
}
