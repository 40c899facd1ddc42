import { MapPin } from "lucide-react";
import { useId, useRef, useState } from "react";
import { type Cell, idOf } from "../board/cells";
import { IconButton } from "../controls/IconButton";
import { nameOf } from "../draft/store";
import { matcher } from "../draft/words";
import { parsePosition } from "../form/positions";
import { api, ask } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { entriesBeside, placesOf } from "./places";
import { middleOf } from "./Schematics";
import { pastedWorld, spawnOf, useWorlds } from "./worlds";

interface Props {
  page: number;
  world: string;
  goTo(cell: Cell): void;
}

const MOST_LISTED = 30;

/** A popover, since it may be opened from a dialog. */
export function GoTo(props: Props) {
  const id = useId();
  const popover = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  function goTo(cell: Cell) {
    popover.current?.hidePopover();
    props.goTo(cell);
  }
  return (
    <>
      <IconButton
        icon={MapPin}
        label="Go to a place"
        popoverTarget={id}
        onClick={(event) => {
          const { top, right } = event.currentTarget.getBoundingClientRect();
          const side = Math.max(8, Math.min(innerWidth - right - 40, innerWidth - 348));
          popover.current?.style.setProperty(
            "inset",
            `auto ${side}px ${innerHeight - top + 6}px auto`,
          );
        }}
      />
      <div
        id={id}
        ref={popover}
        className="menu go-to"
        popover="auto"
        onToggle={(event) => setOpen(event.newState === "open")}
      >
        {isOpen && <Places {...props} goTo={goTo} />}
      </div>
    </>
  );
}

function Places({ page, world, goTo }: Props) {
  const [text, setText] = useState("");
  const servers = useWorlds(page)?.servers ?? [];
  const { answer: schematics = [] } = useAnswer(() => ask(api.GET("/api/v1/world/schematics/")));
  const known = [
    ...servers.flatMap(({ worlds }) =>
      worlds.flatMap((each) => {
        const cell = spawnOf(each);
        return cell ? { name: `Spawn of ${each.name}`, cell } : [];
      }),
    ),
    ...schematics.map((each) => ({ name: each.name, cell: middleOf(each) })),
    ...entriesBeside(page)
      .sort((a, b) => Number(b.page === page) - Number(a.page === page))
      .flatMap((entry) => placesOf(entry).slice(0, 1))
      .map(({ entry, cell }) => ({ name: nameOf(entry), cell })),
  ];
  const { x, y = 0, z = 0, world: named } = parsePosition(text) ?? {};
  const pasted = x !== undefined && {
    name: "This position",
    cell: {
      world: pastedWorld(page, named, world),
      x: Math.floor(x),
      y: Math.floor(y),
      z: Math.floor(z),
    },
  };
  const matches = matcher(text);
  const listed = pasted
    ? [pasted]
    : known.filter(({ name }) => matches(name)).slice(0, MOST_LISTED);
  return (
    <>
      <input
        aria-label="Place"
        placeholder="Search, or paste F3+C or F3+I"
        spellCheck={false}
        ref={(input) => input?.focus()}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !listed[0]) return;
          // Or the same key would press the button that gets the focus back.
          event.preventDefault();
          goTo(listed[0].cell);
        }}
      />
      {listed.map(({ name, cell }, index) => (
        <button key={index} type="button" onClick={() => goTo(cell)}>
          <span>{name}</span> <small>{idOf(cell)}</small>
        </button>
      ))}
      {!listed.length && <p>Stand in your room in game, press F3+C, and paste that here.</p>}
    </>
  );
}
