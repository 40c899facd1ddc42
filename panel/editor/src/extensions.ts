/** Parts of the editor that are found by their file's name, and so need no registration. */
import type { ComponentType } from "react";
import type { Entry, EntryType } from "./draft/store";
import type { Position } from "./form/positions";

/** A tab beside the graph: the default export of a `src/FOLDER/NAME.view.tsx`. */
export interface EntryView {
  /** Its name in the address, as `?view=ID`. */
  id: string;
  title: string;
  /** Tabs are shown lowest first. */
  order: number;
  /** `type` is undefined for the entry of an extension that the hub has not read. */
  appliesTo(entry: Entry, type: EntryType | undefined): boolean;
  /** Fills the canvas. It may be a `React.lazy`. */
  Component: ComponentType<{ entry: Entry }>;
}

/** What a button on a position field gets: the default export of a `NAME.position.tsx`. */
export interface PositionButtonProps {
  entry: Entry;
  position: Position;
  /** Changes the parts given. It is safe to call long after the click. */
  onChange(position: Partial<Position>): void;
}

export const entryViews = Object.values(
  import.meta.glob<EntryView>("./*/*.view.tsx", { eager: true, import: "default" }),
).sort((a, b) => a.order - b.order);

export const positionButtons = Object.values(
  import.meta.glob<ComponentType<PositionButtonProps>>("./*/*.position.tsx", {
    eager: true,
    import: "default",
  }),
);
