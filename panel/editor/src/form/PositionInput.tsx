import { asFields, asText, isFields } from "../draft/json";
import { liveEntries } from "../draft/store";
import { positionButtons } from "../extensions";
import { type Position, parsePosition, positionOf } from "./positions";
import { type ControlProps, useForm } from "./props";
import { ParsedInput } from "./scalars";

function worldIn(value: unknown): string {
  const own = asText(asFields(value).world);
  const inner = Array.isArray(value) || isFields(value) ? Object.values(value) : [];
  return inner.reduce<string>((found, item) => found || worldIn(item), own);
}

export function PositionInput({ value, label, path, input, update }: ControlProps) {
  const { entry } = useForm();
  const position = positionOf(value);
  const { x, y, z, yaw, pitch } = position;
  const coordinates = [x, y, z, ...(yaw || pitch ? [yaw, pitch] : [])];

  function change(parts: Partial<Position>) {
    update((old) => ({ ...asFields(old), ...positionOf(old), ...parts }), path);
  }

  function read(text: string): unknown {
    const parts = parsePosition(text);
    if (!parts) return undefined;
    const neighbours = () => liveEntries().filter((other) => other.page === entry.page);
    const usual = position.world || worldIn(entry.data) || worldIn(neighbours()) || "world";
    // The game calls every main world "overworld", whatever its folder's name.
    const world = !parts.world || parts.world === "world" ? usual : parts.world;
    const overworld = parts.world === "world" ? world.replace(/_(nether|the_end)$/, "") : world;
    return { ...asFields(value), ...position, yaw: 0, pitch: 0, ...parts, world: overworld };
  }

  return (
    <div className="position">
      <ParsedInput
        input={input}
        value={value}
        shown={coordinates.some(Boolean) || position.world ? coordinates.join(" ") : ""}
        placeholder="x y z, or paste F3+I"
        parse={read}
        set={(next) => change(next as Position)}
        advice="Type x y z, or paste a /tp line or what F3+C or F3+I copies."
      />
      <input
        aria-label={`World of ${label.toLowerCase()}`}
        placeholder="world"
        spellCheck={false}
        value={asText(asFields(value).world ?? position.world)}
        onChange={(event) => change({ world: event.target.value })}
      />
      {positionButtons.map((Button, index) => (
        <Button key={index} entry={entry} position={position} onChange={change} />
      ))}
    </div>
  );
}
