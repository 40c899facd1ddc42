import { type KeyboardEvent, useRef, useState } from "react";
import { abandon, during } from "../draft/edits";
import { same } from "../draft/json";
import { useUndo } from "../draft/undo";
import type { ControlProps } from "./props";

interface Props extends Pick<ControlProps, "input" | "value"> {
  /** The value as text. */
  shown: string;
  /** The value of a text, or undefined if it has none. */
  parse(text: string): unknown;
  set(value: unknown): void;
  /** What to say while the text has no value. */
  advice: string;
  unit?: string;
  placeholder?: string;
}

/**
 * An input that stores its text's value as it is typed. While the text has none, the field goes
 * back to what it was before the typing began, so `100 64 -2o5` does not leave `100 64 -2`.
 */
export function ParsedInput({ input, value, shown, parse, set, ...words }: Props) {
  const moves = useUndo((steps) => steps.moves);
  const [typed, setTyped] = useState<{ text: string; value: unknown; moves: number } | null>(null);
  const typing = useRef(Symbol());
  // An undo replaces what was typed, and so does someone else's change to what was stored.
  const stands = typed?.moves === moves && (typed.value === undefined || same(typed.value, value));
  const text = stands ? typed.text : shown;
  const unreadable = text !== shown && parse(text) === undefined;

  function endTyping() {
    typing.current = Symbol();
  }

  function onChange(next: string) {
    if (!isKeystroke(text, next)) endTyping();
    const parsed = parse(next);
    setTyped({ text: next, value: parsed, moves });
    if (parsed === undefined) abandon(typing.current);
    else during(typing.current, () => set(parsed));
  }

  function onKeyDown(event: KeyboardEvent) {
    const withControl = event.ctrlKey || event.metaKey;
    const undoes = withControl && !event.shiftKey && event.key.toLowerCase() === "z";
    if (event.key === "Enter") endTyping();
    if (!unreadable || !(undoes || event.key === "Escape")) return;
    // The text is all there is to take back. The draft's undo would take an earlier step.
    event.preventDefault();
    setTyped(null);
  }

  return (
    <div className="parsed">
      <div className="with-unit">
        <input
          {...input}
          aria-invalid={unreadable || input["aria-invalid"]}
          autoComplete="off"
          spellCheck={false}
          placeholder={words.placeholder}
          value={text}
          onKeyDown={onKeyDown}
          onChange={({ target }) => onChange(target.value)}
          onBlur={() => {
            endTyping();
            if (!unreadable) setTyped(null);
          }}
        />
        {words.unit && <span>{words.unit}</span>}
      </div>
      {unreadable && (
        <p className="advice">
          {words.advice} Until then it stays {shown || "empty"}.
        </p>
      )}
    </div>
  );
}

/** Whether one character was typed or deleted, rather than the text pasted over or cleared. */
function isKeystroke(before: string, after: string): boolean {
  const [short, long] = before.length < after.length ? [before, after] : [after, before];
  if (long.length !== short.length + 1) return false;
  return long.split("").some((_, at) => long.slice(0, at) + long.slice(at + 1) === short);
}
