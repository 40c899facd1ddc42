/** Reading a number as people write it. One that could mean two things is not read. */

/** `1.5`, `1,5` or `−2`, but not `1,500`, which is 1.5 in some countries and 1500 in others. */
export function parseNumber(text: string): number | undefined {
  const word = text.trim().replace(/^[−–]/, "-");
  if (!/^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i.test(word)) return undefined;
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(word)) return undefined;
  const number = Number(word.replace(",", "."));
  // Adding 0 turns -0 into 0.
  return Number.isFinite(number) ? number + 0 : undefined;
}

/** `1.000` is not read as 1, since whoever types it for a whole number means a thousand. */
export function parseWhole(text: string): number | undefined {
  const number = parseNumber(text);
  return Number.isSafeInteger(number) && !/\.\d{3}/.test(text) ? number : undefined;
}
