/** Whether the plan, the 3D view or both are shown. The browser remembers the choice. */
import { create } from "zustand";

export const LAYOUTS = { plan: "Plan", both: "Both", scene: "3D" };
export type Layout = keyof typeof LAYOUTS;
const REMEMBERED = "puzzlehub.layout";

const stored = localStorage.getItem(REMEMBERED) ?? "";
export const useLayout = create<{ layout: Layout }>(() => ({
  layout: Object.hasOwn(LAYOUTS, stored) ? (stored as Layout) : "plan",
}));

export function chooseLayout(layout: Layout): void {
  localStorage.setItem(REMEMBERED, layout);
  useLayout.setState({ layout });
}
