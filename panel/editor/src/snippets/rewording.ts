/** Changing a snippet. Each change can be undone. */
import { same } from "../draft/json";
import { draft, type Rewording } from "../draft/store";
import { saveSoon } from "../draft/sync";
import { isLatest, remember, type Step } from "../draft/undo";
import { putRewording } from "../draft/unsaved";

interface Change {
  key: string;
  from: unknown;
  to: unknown;
}

let typing: { change: Change; step: Step } | undefined;

const savedValue = (key: string) => draft().snippets.find((snippet) => snippet.key === key)?.value;

/** How a snippet reads in this tab, saved or not. */
export const wordingOf = (key: string) => draft().rewordings.get(key)?.value ?? savedValue(key);

/** Whether a held edit was typed over a text that someone has changed since. */
export const isClash = ({ was }: Rewording, saved: unknown) => !same(was, saved);

/** A clash stays until it is settled; a refused edit is tried again. */
function show(key: string, value: unknown): void {
  const edit: Rewording = { was: savedValue(key), ...draft().rewordings.get(key), value };
  putRewording(key, isClash(edit, savedValue(key)) ? edit : { ...edit, refusal: undefined });
  saveSoon();
}

function stepFor(change: Change): Step {
  return {
    reverse() {
      const { key, from, to } = change;
      if (!same(wordingOf(key), to)) return { isPartial: true };
      show(key, from);
      return { step: stepFor({ key, from: to, to: from }), isPartial: false };
    },
  };
}

/** Keystrokes in one snippet are undone together, unless someone else changed it between them. */
export function reword(key: string, from: unknown, value: unknown, isTyped: boolean): void {
  show(key, value);
  const change = typing && isLatest(typing.step) ? typing.change : undefined;
  if (isTyped && change?.key === key && same(change.to, from)) {
    change.to = value;
    return;
  }
  const begun = { key, from, to: value };
  const step = stepFor(begun);
  typing = isTyped ? { change: begun, step } : undefined;
  remember(step);
}

/** End a hold: send this value after all or, without one, take the hub's. */
export function settle(key: string, value: unknown): void {
  const was = savedValue(key);
  putRewording(key, { was, value: value ?? was });
  saveSoon(0);
}
