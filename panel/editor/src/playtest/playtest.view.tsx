import { lazy } from "react";
import { toolsetOf } from "../board/toolsetOf";
import type { EntryView } from "../extensions";

export default {
  id: "playtest",
  title: "Playtest",
  order: 2,
  appliesTo: (entry) => Boolean(toolsetOf(entry)),
  Component: lazy(() => import("./Playtest")),
} satisfies EntryView;
