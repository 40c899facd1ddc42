/** The controls for single values. */
import { asText } from "../draft/json";
import { inWords } from "../draft/words";
import { durationInWords, parseDuration } from "./durations";
import { parseNumber, parseWhole } from "./numbers";
import { ParsedInput } from "./ParsedInput";
import type { ControlProps } from "./props";

export function TextInput({ value, input, set }: ControlProps) {
  // A one-line input would drop the line breaks of a text that has some.
  return (
    <textarea
      {...input}
      rows={1}
      value={asText(value)}
      onChange={(event) => set(event.target.value)}
      onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && event.preventDefault()}
    />
  );
}

export function Commands({ value, input, set }: ControlProps) {
  return (
    <textarea
      {...input}
      className="code"
      spellCheck={false}
      placeholder="say %player_name% opened the door"
      value={asText(value)}
      onChange={(event) => set(event.target.value)}
    />
  );
}

export function Switch({ value, input, set }: Pick<ControlProps, "value" | "input" | "set">) {
  const on = value === true || value === "true";
  return (
    <input
      {...input}
      type="checkbox"
      className="switch"
      checked={on}
      onChange={(event) => set(event.target.checked)}
    />
  );
}

export function Select({ schema, value, input, set }: ControlProps) {
  const known = [...(schema.nullable ? [null] : []), ...(schema.enum ?? [])];
  const options = known.includes(value ?? null) ? known : [value, ...known];
  return (
    <select
      {...input}
      value={options.indexOf(value ?? null)}
      onChange={(event) => set(options[Number(event.target.value)])}
    >
      {options.map((option, index) => (
        <option key={index} value={index}>
          {inWords(asText(option)) || "None"}
        </option>
      ))}
    </select>
  );
}

export function NumberInput({ schema, value, input, set }: ControlProps) {
  const { minimum = -Infinity, maximum = Infinity, nullable } = schema;
  const whole = schema.type === "integer";
  function parse(text: string) {
    if (!text.trim()) return nullable ? null : undefined;
    const number = whole ? parseWhole(text) : parseNumber(text);
    return number !== undefined && number >= minimum && number <= maximum ? number : undefined;
  }
  const from = minimum > -1e6 ? ` from ${minimum}` : "";
  const to = maximum < 1e6 ? ` up to ${maximum}` : "";
  return (
    <ParsedInput
      {...{ input, value, parse, set }}
      shown={asText(value)}
      unit={schema["x-unit"]}
      placeholder={nullable ? "None" : undefined}
      advice={`Type a ${whole ? "whole " : ""}number${from}${to}.`}
    />
  );
}

export function DurationInput({ value, input, set }: ControlProps) {
  return (
    <ParsedInput
      {...{ input, value, set }}
      shown={durationInWords(Number(value))}
      parse={parseDuration}
      advice="Type a time such as 1m 30s, 1:30, 2.5s or 10t for ticks."
    />
  );
}
