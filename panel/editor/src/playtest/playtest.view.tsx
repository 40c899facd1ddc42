import { lazy } from "react";
import { kitOf } from "../board/kits";
import type { EntryView } from "../extensions";

export default {
  id: "playtest",
  title: "Playtest",
  order: 2,
  appliesTo: (entry) => Boolean(kitOf(entry)),
  Component: lazy(() => import("./Playtest")),
} satisfies EntryView;
