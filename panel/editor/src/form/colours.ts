/** Typewriter's colours, which are one number: alpha, red, green and blue, a byte each. */

/** As in CSS, with any alpha last. The engine writes a negative number where its panel does not. */
export function colourInHex(colour: number): string {
  const digits = (colour >>> 0).toString(16).padStart(8, "0");
  return `#${digits.slice(2)}${digits.slice(0, 2).replace("ff", "")}`;
}

export function parseColour(text: string): number | undefined {
  const [, rgb, alpha = "ff"] = /^#?([\da-f]{6})([\da-f]{2})?$/i.exec(text.trim()) ?? [];
  return rgb ? Number.parseInt(alpha + rgb, 16) : undefined;
}
