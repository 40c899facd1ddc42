import fc from "fast-check";
import { expect, test } from "vitest";
import { durationInWords, parseDuration } from "../../src/form/durations";

test.each([
  ["90", 90_000],
  ["1:30", 90_000],
  ["1:02:03", 3_723_000],
  ["0:01,5", 1500],
  ["1,5s", 1500],
  [".5 S", 500],
  ["1m30", 90_000],
  ["1h30", 5_400_000],
  ["1 minute and 30 seconds", 90_000],
  ["1d, 2h", 93_600_000],
  ["10t", 500],
  ["250 milliseconds", 250],
])("%s is %i ms", (text, milliseconds) => {
  expect(parseDuration(text)).toBe(milliseconds);
});

test.each(["", "1:3", "1:75", "1 30", "1s5", "5 months", "1m 1m", "1,500s", "-1s", "1o s", "1..5"])(
  "“%s” is not guessed at",
  (text) => expect(parseDuration(text)).toBeUndefined(),
);

test("what is shown reads back as the same duration", () => {
  fc.assert(fc.property(fc.nat(), (ms) => parseDuration(durationInWords(ms)) === ms));
});
