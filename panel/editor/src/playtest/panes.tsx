/** What is shown beside a playtest: its chat, what has happened, and the facts. */
import { type ReactNode, useEffect, useRef, useState } from "react";
import { SeverityMark } from "../controls/marks";
import { entryWithKey, nameOf } from "../draft/store";
import { inWords } from "../draft/words";
import { Message } from "../form/Message";
import type { Send, ViewState } from "./session";

export const clock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function nameFor(key: string, page: number): string {
  const entry = entryWithKey(key, page);
  return entry ? nameOf(entry) : key;
}

/** Such as "Red stained glass at 15 64 6", with the position kept on one line. */
function blockInWords(text: string): string {
  return text.replace(
    /^(\w+) at (.+)/,
    (_, material, at) => `${inWords(material)} at ${at.replaceAll(" ", "\u00a0")}`,
  );
}

/** Its CSS keeps the end in viewState as lines are added. */
function Lines({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keyboard.
    <div className="lines" role="log" aria-label={label} tabIndex={0}>
      <div>{children}</div>
    </div>
  );
}

export function Chat({ viewState, send }: { viewState: ViewState; send: Send }) {
  const [line, setLine] = useState("");
  return (
    <section className="chat-pane">
      <h2>{viewState.players[viewState.watched]?.name}’s chat</h2>
      <Lines label="Chat">
        {!viewState.chat.length && <p className="silence">Messages appear here as you play.</p>}
        {viewState.chat.map(({ id, text }) => (
          <Message key={id} text={text} />
        ))}
      </Lines>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (line.trim()) send({ type: "command", line });
          setLine("");
        }}
      >
        <input
          aria-label="Command"
          placeholder="/tw puzzle status"
          maxLength={256}
          spellCheck={false}
          value={line}
          onChange={(event) => setLine(event.target.value)}
        />
      </form>
    </section>
  );
}

export function Log({ viewState, page }: { viewState: ViewState; page: number }) {
  const [hearsSounds, setHearsSounds] = useState(false);
  const lines = viewState.log.filter(({ kind }) => hearsSounds || kind !== "sound");
  return (
    <section>
      <header>
        <h2>Triggers and effects</h2>
        <label className="check">
          <input
            type="checkbox"
            checked={hearsSounds}
            onChange={(event) => setHearsSounds(event.target.checked)}
          />
          Sounds
        </label>
      </header>
      <Lines label="Triggers and effects">
        {!lines.length && <p className="muted">Nothing has fired yet.</p>}
        {lines.map(({ id, at, kind, text, player }) => (
          <p key={id} className="happening">
            <time>{clock(Math.floor(at / 1000))}</time>
            <span>
              {kind === "trigger" ? (
                <b>{nameFor(text, page)}</b>
              ) : (
                <>
                  {kind === "warning" ? <SeverityMark severity={kind} /> : `${inWords(kind)}:`}{" "}
                  {kind === "set_block" ? blockInWords(text) : text.replace("minecraft:", "")}
                </>
              )}
              {viewState.players.length > 1 && player && (
                <span className="muted"> for {player}</span>
              )}
            </span>
          </p>
        ))}
      </Lines>
    </section>
  );
}

export function Facts({
  viewState,
  page,
  send,
}: {
  viewState: ViewState;
  page: number;
  send: Send;
}) {
  return (
    <section>
      <h2>{viewState.players[viewState.watched]?.name}’s facts</h2>
      <div className="fact-values">
        {!viewState.facts.length && <p className="muted">This puzzle reads and writes no fact.</p>}
        {viewState.facts.map(({ key, value, settable }) => (
          <FactInput
            key={`${viewState.watched} ${key}`}
            name={nameFor(key, page)}
            value={value}
            set={settable ? (next) => send({ type: "fact", fact: key, value: next }) : undefined}
          />
        ))}
      </div>
    </section>
  );
}

function FactInput(props: { name: string; value: number; set?(value: number): void }) {
  const input = useRef<HTMLInputElement>(null);
  // Not controlled, so that an answer from the hub cannot undo the next keystroke.
  const show = () => input.current && Object.assign(input.current, { value: props.value });
  useEffect(() => {
    if (document.activeElement !== input.current) show();
  });
  return (
    <label>
      <span title={props.name}>{props.name}</span>
      <input
        ref={input}
        type="number"
        min={-(2 ** 31)}
        max={2 ** 31 - 1}
        readOnly={!props.set}
        onBlur={show}
        onChange={({ target }) => {
          if (target.value && target.validity.valid) props.set?.(target.valueAsNumber);
        }}
      />
    </label>
  );
}
