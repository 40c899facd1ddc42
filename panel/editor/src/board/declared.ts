/** The board view's tools for a puzzle type, made from what the hub declares about it. */
import type { Fields } from "../draft/json";
import { resolve, type Schema } from "../draft/schema";
import type { EntryType } from "../draft/store";
import { inWords } from "../draft/words";
import type { Shapes } from "../hub/client";
import { COMPASS } from "./cells";
import type { Look } from "./Token";
import { blockLook, type Kind, listed, type Option, single, type Toolset } from "./toolset";

type Declared = Partial<Shapes["Piece"]> & { field: string };
type Schemas = Record<string, Schema>;

/** For pieces with no look of their own, until the hub says what is drawn there. */
const COLOURS = ["#7fa8d9", "#c9a36b", "#b79be0", "#8fce6b", "#f27d9b"];

export function declaredToolset(type: EntryType, board: Shapes["PuzzleBoard"]): Toolset {
  const fields = fieldsIn(type.schema as Schema);
  const others = Object.keys(fields)
    .filter((field) => board.pieces.every((piece) => piece.field !== field))
    .map((field) => ({ field }));
  const kinds = [...board.pieces, ...others]
    .filter(({ field }) => fields[field] && holdsPositions(fields[field]))
    .map((piece, index) => kindOf(piece, fields, COLOURS[index % COLOURS.length] as string));
  return {
    blueprint: type.blueprint,
    advice: board.advice,
    kinds,
    stacks: true,
    asksHub: kinds.some((kind) => kind.looksAsDrawn),
    unsolved: !board.has_solver,
  };
}

function fieldsIn(schema: Schema | undefined): Schemas {
  const fields = Object.entries(resolve(schema ?? {}).properties ?? {});
  return Object.fromEntries(fields.map(([name, field]) => [name, resolve(field)]));
}

const isPosition = (schema: Schema | undefined) => resolve(schema ?? {})["x-widget"] === "position";
const positionIn = (fields: Schemas) => Object.keys(fields).find((key) => isPosition(fields[key]));
const holdsPositions = (field: Schema) =>
  isPosition(field) || isPosition(field.items) || Boolean(positionIn(fieldsIn(field.items)));

function kindOf(piece: Declared, fields: Schemas, spareColour: string): Kind {
  const { field, colour, material, drawn } = piece;
  const { items } = fields[field] as Schema;
  const own = isPosition(items) ? {} : fieldsIn(items);
  const glyph = piece.glyph || undefined;
  const name = piece.name ?? inWords(items ? field.replace(/s$/, "") : field);

  function look(item: Fields, _index: number, data: Fields): Look {
    if (!material) return { glyph, colour: colour || spareColour };
    const [values, schemas] = material in own ? [item, own] : [data, fields];
    return blockLook(glyph, values[material], String(schemas[material]?.default ?? "STONE"));
  }

  const common = { name, field, drawn, look, looksAsDrawn: !colour && !material };
  if (!items) return single(common);
  const isCompass = (key: string) => Object.keys(COMPASS).every((w) => own[key]?.enum?.includes(w));
  return listed({
    ...common,
    bare: isPosition(items),
    at: positionIn(own),
    direction: Object.keys(own).find(isCompass),
    options: Object.entries(own).flatMap(([key, schema]) => optionFor(key, schema) ?? []),
  });
}

/** Switches, choices and materials are set beside the board, and all else in the form. */
function optionFor(field: string, schema: Schema): Option | undefined {
  const label = inWords(field);
  if (schema.type === "boolean") return { field, label, usual: schema.default === true };
  const usual = String(schema.default ?? "");
  if (schema["x-widget"] === "material") return { field, label, usual };
  if (schema.type === "string" && schema.enum?.every((one) => one === String(one).toUpperCase())) {
    return { field, label, usual, choices: schema.enum.map(String) };
  }
  return undefined;
}
