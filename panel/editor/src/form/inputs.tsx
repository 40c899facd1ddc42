/** The controls for the single values that only extensions' entries have. */
import { asFields, asText } from "../draft/json";
import { useDraft } from "../draft/store";
import { inWords } from "../draft/words";
import { WorldInput } from "../world/WorldInput";
import { colourInHex, parseColour } from "./colours";
import { ParsedInput } from "./ParsedInput";
import { parsePosition, positionOf } from "./positions";
import { type ControlProps, useForm } from "./props";

export function LinesInput({ value, input, set }: ControlProps) {
  return <textarea {...input} value={asText(value)} onChange={({ target }) => set(target.value)} />;
}

/** One line that is read by a program, such as a pattern. */
export function CodeInput({ schema, value, input, set }: ControlProps) {
  const spell = (text: string) =>
    schema["x-widget"] === "snake_case" ? text.toLowerCase().replace(/[\s-]/g, "_") : text;
  return (
    <input
      {...input}
      className="code"
      autoComplete="off"
      spellCheck={false}
      value={asText(value)}
      onChange={({ target }) => set(spell(target.value))}
    />
  );
}

export function ColourInput({ schema, value, label, input, set }: ControlProps) {
  const hasAlpha = schema["x-alpha"] === true;
  const shown = colourInHex(Number(value));
  return (
    <div className="colour">
      <input
        type="color"
        aria-label={`Pick ${label.toLowerCase()}`}
        value={shown.slice(0, 7)}
        onChange={({ target }) => set(parseColour(target.value + shown.slice(7)))}
      />
      <ParsedInput
        {...{ input, value, shown, set }}
        parse={parseColour}
        advice={`Type a colour such as #ff8800${hasAlpha ? ", or #ff880080 to see through it" : ""}.`}
      />
    </div>
  );
}

/** A vector, or a coordinate: a position with no world. */
export function VectorInput({ schema, value, input, set }: ControlProps) {
  const turns = schema["x-widget"] === "coordinate";
  const { x, y, z, yaw, pitch } = positionOf(value);
  function parse(text: string): unknown {
    const { world: _, ...parts } = parsePosition(text) ?? {};
    if (parts.x === undefined || (!turns && parts.yaw !== undefined)) return undefined;
    return { ...asFields(value), ...(turns && { yaw: 0, pitch: 0 }), ...parts };
  }
  return (
    <ParsedInput
      {...{ input, value, parse, set }}
      shown={[x, y, z, ...(turns && (yaw || pitch) ? [yaw, pitch] : [])].join(" ")}
      placeholder="x y z"
      advice={`Type x y z${turns ? ", and yaw and pitch if it turns" : ""}.`}
    />
  );
}

export function WorldField({ value, label, set }: ControlProps) {
  const { entry } = useForm();
  return <WorldInput page={entry.page} label={label} value={asText(value)} set={set} />;
}

/** A value that an extension hands to every entry. */
export function GlobalKeySelect({ value, input, set }: ControlProps) {
  const keys = useDraft((state) => state.catalog.global_keys);
  const chosen = asText(value);
  return (
    <select {...input} value={chosen} onChange={({ target }) => set(target.value)}>
      {!keys.some((key) => key.key_class === chosen) && (
        <option value={chosen}>{chosen ? `Missing: ${chosen}` : "None"}</option>
      )}
      {keys.map((key) => (
        <option key={key.key_class} value={key.key_class}>
          {inWords(key.name)}
        </option>
      ))}
    </select>
  );
}
