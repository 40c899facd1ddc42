import { asFields, asText } from "../draft/json";
import { positionButtons } from "../extensions";
import { WorldInput } from "../world/WorldInput";
import { pastedWorld, usualWorld } from "../world/worlds";
import { ParsedInput } from "./ParsedInput";
import { type Position, parsePosition, positionOf } from "./positions";
import { type ControlProps, useForm } from "./props";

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
    const world = pastedWorld(entry.page, parts.world, position.world || usualWorld(entry));
    return { ...asFields(value), ...position, yaw: 0, pitch: 0, ...parts, world };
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
      <WorldInput
        page={entry.page}
        label={`World of ${label.toLowerCase()}`}
        value={asText(asFields(value).world ?? position.world)}
        set={(world) => change({ world })}
      />
      {positionButtons.map((Button, index) => (
        <Button key={index} entry={entry} position={position} onChange={change} />
      ))}
    </div>
  );
}
