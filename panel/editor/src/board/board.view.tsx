import { lazy } from "react";
import type { EntryView } from "../extensions";
import { kitOf } from "./kits";

export default {
  id: "board",
  title: "Board",
  order: 1,
  appliesTo: (entry) => Boolean(kitOf(entry)),
  Component: lazy(() => import("./Board")),
} satisfies EntryView;
