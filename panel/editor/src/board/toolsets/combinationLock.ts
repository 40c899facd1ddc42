import { asList } from "../../draft/json";
import { listed, type Toolset } from "../toolset";

export default {
  blueprint: "puzzle_combination_lock",
  advice: "Click where each digit is. Then click the code in.",
  kinds: [
    listed({
      name: "Digit",
      field: "digits",
      bare: true,
      look: (_, index) => ({ text: String(index), colour: "#7fa8d9" }),
      describe: (_, index) => `Digit ${index}`,
      removed(data, index) {
        if (!Array.isArray(data.code)) return data;
        const kept = data.code.filter((digit) => digit !== index);
        return { ...data, code: kept.map((digit) => (digit > index ? digit - 1 : digit)) };
      },
    }),
  ],
  sequence: {
    tool: "Click the code in",
    help: "Click the digits as a player must. The first click starts a new code.",
    read: (data) => `Code: ${asList(data.code).join(" ") || "none yet"}`,
    click: (data, piece, earlier) => ({
      ...data,
      // The code is read again, so that an undo takes back one click.
      code: [...(earlier.length ? asList(data.code) : []), piece.index],
    }),
  },
} satisfies Toolset;
