/** New random ids. */
const randomBytes = (count: number) => [...crypto.getRandomValues(new Uint8Array(count))];

/** An id of the kind that Typewriter's panel makes. */
export function newKey(): string {
  const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  return randomBytes(15)
    .map((byte) => letters[byte % letters.length])
    .join("");
}

/** `crypto.randomUUID` needs HTTPS, which a hub on a home network may not have. */
export function newUuid(): string {
  const digits = randomBytes(31).map((byte) => (byte % 16).toString(16));
  return "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replace(/x/g, () => digits.pop() ?? "0");
}
