/** Changing a snippet. Each change can be undone. */
import { draft, useDraft, withKey } from "../draft/store";
import { saveSoon } from "../draft/sync";
import { remember, type Step, useUndo } from "../draft/undo";

let typing: { key: string; value: unknown; step: Step } | undefined;

const savedValue = (key: string) => draft().snippets.find((snippet) => snippet.key === key)?.value;

/** How a snippet reads in this tab, saved or not. */
export const wordingOf = (key: string) => draft().rewordings.get(key)?.value ?? savedValue(key);

function show(key: string, value: unknown): void {
  const { rewordings } = draft();
  const edit = { was: savedValue(key), ...rewordings.get(key), value };
  useDraft.setState({ rewordings: withKey(rewordings, key, edit) });
  saveSoon();
}

/** Keystrokes in one snippet are undone together. */
export function reword(key: string, from: unknown, value: unknown, isTyped: boolean): void {
  show(key, value);
  if (isTyped && typing?.key === key && typing.step === useUndo.getState().done.at(-1)) {
    typing.value = value;
    return;
  }
  const step = { undo: () => show(key, from), redo: () => show(key, edit.value) };
  const edit = { key, value, step };
  typing = isTyped ? edit : undefined;
  remember(step);
}

export function settle(key: string, value: unknown): void {
  const edit = value === undefined ? undefined : { was: savedValue(key), value };
  useDraft.setState({ rewordings: withKey(draft().rewordings, key, edit) });
  saveSoon(0);
}
