import { lazy } from "react";
import type { EntryView } from "../extensions";
import { toolsetOf } from "./toolsetOf";

export default {
  id: "board",
  title: "Board",
  order: 1,
  appliesTo: (entry) => Boolean(toolsetOf(entry)),
  Component: lazy(() => import("./Board")),
} satisfies EntryView;
