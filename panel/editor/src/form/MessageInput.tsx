import { type ComponentProps, useRef } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { asText } from "../draft/json";
import { Message } from "./Message";
import type { ControlProps } from "./props";

const COLOURS = {
  white: "#ffffff",
  gray: "#aaaaaa",
  red: "#ff5555",
  gold: "#ffaa00",
  yellow: "#ffff55",
  green: "#55ff55",
  aqua: "#55ffff",
  blue: "#5555ff",
  light_purple: "#ff55ff",
};
const PLAYER_NAME = "%player_name%";
const SAMPLES: Record<string, string> = {
  progress: "1",
  total: "3",
  player: "Steve",
  puzzle: "vault_door",
  seconds: "5",
  count: "2",
  rank: "1",
  attempts: "12",
  solves: "4",
};

/** The input that shows its buttons. Hiding them on blur would move what is being clicked. */
const useLastFocused = create<string | undefined>(() => undefined);

interface Props {
  input: ComponentProps<"textarea">;
  text: string;
  placeholders: readonly string[];
  set(text: string): void;
}

/** MiniMessage, with its preview and buttons for colours and for the placeholders it can use. */
export function MessageInput({ input, text, placeholders, set }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  const isCurrent = useLastFocused((id) => id === input.id);
  const sample = placeholders.reduce(
    (filled, name) => filled.replaceAll(`{${name}}`, SAMPLES[name] ?? `{${name}}`),
    text.replaceAll(PLAYER_NAME, "Steve"),
  );

  function insert(opening: string, closing = "") {
    const { selectionStart: start = 0, selectionEnd: end = 0 } = area.current ?? {};
    const middle = closing && end > start ? text.slice(start, end) + closing : "";
    flushSync(() => set(text.slice(0, start) + opening + middle + text.slice(end)));
    const caret = start + opening.length + middle.length;
    area.current?.focus();
    area.current?.setSelectionRange(caret, caret);
  }

  return (
    <div className="message-input">
      <textarea
        {...input}
        ref={area}
        rows={1}
        className="code"
        spellCheck={false}
        value={text}
        onFocus={() => useLastFocused.setState(input.id, true)}
        onChange={(event) => set(event.target.value)}
      />
      {text && (
        // The colours are the author's, so it counts as a picture of the game.
        <div className="chat" role="img" aria-label="Preview of how it looks in the game">
          <Message text={sample} />
        </div>
      )}

      <div className="inserts" hidden={!isCurrent}>
        {Object.entries(COLOURS).map(([name, colour]) => (
          <button
            key={name}
            type="button"
            className="swatch"
            tabIndex={-1}
            title={`<${name}>`}
            aria-label={`Insert ${name}`}
            style={{ background: colour }}
            onClick={() => insert(`<${name}>`, `</${name}>`)}
          />
        ))}
        <button type="button" tabIndex={-1} onClick={() => insert("<bold>", "</bold>")}>
          <b>Bold</b>
        </button>
        {[...placeholders.map((name) => `{${name}}`), PLAYER_NAME].map((slot) => (
          <button key={slot} type="button" className="code" onClick={() => insert(slot)}>
            {slot}
          </button>
        ))}
      </div>
    </div>
  );
}

export function MessageField({ schema, value, input, set }: ControlProps) {
  const placeholders = schema["x-placeholders"] ?? [];
  return <MessageInput {...{ input, placeholders, set }} text={asText(value)} />;
}
