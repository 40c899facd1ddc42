/** The colours of lasers. */
import { constantOf } from "./cells";

const LIGHT: Record<string, string> = {
  RED: "#f0524f",
  GREEN: "#4cc95e",
  BLUE: "#5583f7",
  YELLOW: "#f3d545",
  PURPLE: "#d666e8",
  CYAN: "#47d3df",
  WHITE: "#f2f2f2",
};
export const COLOUR = { label: "Colour", usual: "RED", choices: Object.keys(LIGHT) };
export const shadeOf = (stored: unknown) => LIGHT[constantOf(stored, "RED")] ?? "#8b8e91";
