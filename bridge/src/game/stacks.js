import prismarineItem from "prismarine-item";
import nbt from "prismarine-nbt";
import { textTag } from "./packets.js";

/**
 * Turns the protocol's items into the game's, and back. An item carries the hub's description of
 * itself as custom data, so that it is reported just as it was given.
 */
export class Stacks {
  #registry;
  /** @type {any} */
  #Item;

  /** @param {any} registry */
  constructor(registry) {
    this.#registry = registry;
    this.#Item = /** @type {any} */ (prismarineItem)(registry);
  }

  /**
   * @param {Stack} stack
   * @returns {Item}
   */
  item({ material, amount = 1, ...rest }) {
    const kind = this.#registry.itemsByName[material.toLowerCase()];
    if (kind?.id === undefined) throw new Error(`There is no item named ${material}.`);
    const item = new this.#Item(kind.id, amount);
    const described = Object.entries(rest).sort(([a], [b]) => a.localeCompare(b));
    item.nbt = described.length
      ? nbt.comp({ puzzlehub: nbt.string(JSON.stringify(Object.fromEntries(described))) })
      : null;
    return this.dress(item);
  }

  /**
   * All that is needed to make an item again.
   * @param {Item} item
   * @returns {Stack & {amount: number}}
   */
  stack(item) {
    return { ...descriptionOf(item), material: item.name.toUpperCase(), amount: item.count };
  }

  /**
   * Gives an item the name and lore in its description, which a split stack has lost.
   * @param {Item} item
   */
  dress(item) {
    item.nbt ??=
      item.components.find((/** @type {any} */ c) => c.type === "custom_data")?.data ?? null;
    if (item.components.length > 0 || !item.nbt?.value?.puzzlehub) return item;
    const { name_components: name, lore_components: lore } = descriptionOf(item);
    const upright = (/** @type {Component} */ text) => textTag({ italic: false, ...text });
    item.components = [{ type: "custom_data", data: item.nbt }];
    if (name) item.components.push({ type: "custom_name", data: upright(name) });
    if (lore) item.components.push({ type: "lore", data: lore.map(upright) });
    return item;
  }

  /** @param {Item | null} item */
  slot(item) {
    return this.#Item.toNotch(item);
  }
}

/**
 * @param {Item} item
 * @returns {Partial<Stack>}
 */
function descriptionOf(item) {
  try {
    return { ...JSON.parse(item.nbt?.value?.puzzlehub?.value ?? "{}") };
  } catch {
    // A player in creative mode can write any custom data.
    return {};
  }
}

/**
 * A stack as the hub is told of it.
 * @param {Stack} stack
 * @returns {Stack}
 */
export const reported = ({ name_components, lore_components, ...stack }) => stack;

/**
 * Whether a stack has all that `wanted` names, its count aside.
 * @param {Stack} stack
 * @param {Stack} wanted
 */
export function matches(stack, wanted) {
  const { amount, ...named } = reported(wanted);
  return Object.entries(named).every(
    ([key, value]) => JSON.stringify(value) === JSON.stringify(Reflect.get(stack, key)),
  );
}
