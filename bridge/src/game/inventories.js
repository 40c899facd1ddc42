import { intercept } from "./packets.js";
import { addressOf } from "./places.js";
import { matches } from "./stacks.js";

const HOTBAR = 36;
const OFF_HAND = 45;
const OUTSIDE = -999;
const [PICK, SHIFT, SWAP, THROW] = [0, 1, 2, 4];
const [DROP_ALL, DROP_ONE] = [3, 4];
/** The slots that a new item may go into, the hotbar first. */
const POCKETS = Array.from({ length: 36 }, (_, index) => 9 + ((index + 27) % 36));

/** @typedef {{slot: number | null, stack: Stack, components?: unknown[]}} Saved */

/**
 * Players' items. They are kept in the journal, and so are saved in one commit with the effects
 * that gave or took them.
 */
export class Inventories {
  #bridge;

  /** @param {Bridge} bridge */
  constructor(bridge) {
    this.#bridge = bridge;
  }

  /**
   * Gives a player who has just come in what the journal says is theirs, and keeps it from now on.
   * @param {Player} player
   */
  open(player) {
    const { journal, stacks } = this.#bridge;
    const { inventory } = player;
    /** @type {Saved[] | undefined} */
    const saved = journal.table("inventories").get(player.uuid);
    if (saved) inventory.slots.fill(null);
    for (const { slot, stack, components } of saved ?? []) {
      const item = Object.assign(stacks.item(stack), { slot }, components && { components });
      if (slot === null) inventory.selectedItem = item;
      else inventory.slots[slot] = item;
    }
    inventory.prependListener("updateSlot", (/** @type {number} */ slot) => {
      if (inventory.slots[slot]) stacks.dress(inventory.slots[slot]);
      this.#save(player);
    });
    this.#putCursorAway(player);
    this.#save(player);
    this.resend(player);

    player.on("respawned", () => this.resend(player));
    player._client.on("close_window", () => this.#putCursorAway(player));
    intercept(player, "window_click", (click) => this.#click(player, click));
    intercept(player, "block_dig", ({ status }) => {
      if (status !== DROP_ALL && status !== DROP_ONE) return false;
      this.#throw(player, HOTBAR + player.heldItemSlot, status === DROP_ALL);
      return true;
    });
    if (!saved) this.#bridge.emit("newcomer", player);
  }

  /**
   * @param {Player} player
   * @returns {Stack | undefined}
   */
  held(player) {
    const item = player.inventory.slots[HOTBAR + player.heldItemSlot];
    return item ? this.#bridge.stacks.stack(item) : undefined;
  }

  /** @param {Player} player */
  takeOneHeld(player) {
    return this.#take(player, HOTBAR + player.heldItemSlot, 1);
  }

  /**
   * What does not fit falls at the player's feet.
   * @param {Player} player
   * @param {Stack} stack
   */
  give(player, stack) {
    const { ground, server } = this.#bridge;
    if (stack.material === "AIR") return;
    const amount = this.stow(player, stack);
    if (amount > 0) ground.drop({ ...stack, amount }, addressOf(server, player));
  }

  /**
   * @param {Player} player
   * @param {Stack} stack
   * @returns {number} How many did not fit.
   */
  stow({ inventory }, stack) {
    const { stacks } = this.#bridge;
    const { type, nbt, stackSize, count } = stacks.item(stack);
    const isAlike = (/** @type {Item} */ item) =>
      item?.type === type && item.nbt?.value?.puzzlehub?.value === nbt?.value.puzzlehub.value;
    const alike = POCKETS.filter((slot) => isAlike(inventory.slots[slot]));
    let left = count;
    for (const slot of [...alike, ...POCKETS.filter((each) => !inventory.slots[each])]) {
      const item = inventory.slots[slot] ?? stacks.item({ ...stack, amount: 0 });
      const added = Math.min(left, stackSize - item.count);
      if (added <= 0) continue;
      item.count += added;
      left -= added;
      inventory.updateSlot(slot, item);
    }
    return left;
  }

  /**
   * @param {Player} player
   * @param {Stack} wanted
   */
  remove(player, wanted) {
    let left = wanted.amount ?? 1;
    for (const slot of [...POCKETS, OFF_HAND]) {
      const item = player.inventory.slots[slot];
      if (left > 0 && item && matches(this.#bridge.stacks.stack(item), wanted)) {
        left -= this.#take(player, slot, left).amount;
      }
    }
  }

  /**
   * Removes the whole amount, or nothing if the player no longer has that many.
   * @param {Player} player
   * @param {Stack} wanted
   */
  takeAll(player, wanted) {
    const items = [...POCKETS, OFF_HAND].map((slot) => player.inventory.slots[slot]);
    const alike = items.filter((item) => item && matches(this.#bridge.stacks.stack(item), wanted));
    if (alike.reduce((sum, item) => sum + item.count, 0) < (wanted.amount ?? 1)) return undefined;
    this.remove(player, wanted);
    return wanted;
  }

  /**
   * Corrects whatever the client has assumed.
   * @param {Player} player
   */
  resend({ inventory, _client, heldItemSlot }) {
    const { stacks } = this.#bridge;
    _client.write("window_items", {
      windowId: 0,
      stateId: 0,
      items: inventory.slots.map((/** @type {Item} */ item) => stacks.slot(item)),
      carriedItem: stacks.slot(inventory.selectedItem && stacks.dress(inventory.selectedItem)),
    });
    // flying-squid may have restored another slot than the client's.
    _client.write("held_item_slot", { slot: heldItemSlot });
  }

  /**
   * @param {Player} player
   * @param {number} slot
   * @param {number} most
   */
  #take({ inventory }, slot, most) {
    const item = inventory.slots[slot];
    const taken = { ...this.#bridge.stacks.stack(item), amount: Math.min(most, item.count) };
    item.count -= taken.amount;
    inventory.updateSlot(slot, item.count > 0 ? item : null);
    return taken;
  }

  /**
   * @param {Player} player
   * @param {number} slot
   * @param {boolean} all
   */
  #throw(player, slot, all) {
    if (!player.inventory.slots[slot]) return;
    this.#bridge.ground.throw(player, this.#take(player, slot, all ? Infinity : 1));
  }

  /**
   * flying-squid ignores most clicks in the inventory, and destroys what is dropped from it.
   * @param {Player} player
   * @param {Packet} click
   */
  #click(player, click) {
    const { inventory } = player;
    const { slot, mode, mouseButton, windowId } = click;
    const carried = inventory.selectedItem;
    if (windowId === 0 && mode === PICK && slot === OUTSIDE && carried) {
      const amount = mouseButton === 0 ? carried.count : 1;
      this.#bridge.ground.throw(player, { ...this.#bridge.stacks.stack(carried), amount });
      carried.count -= amount;
      if (carried.count === 0) inventory.selectedItem = null;
    } else if (windowId === 0 && slot > 0 && slot <= OFF_HAND) {
      if (mode === THROW) this.#throw(player, slot, mouseButton === 1);
      else if ([PICK, SHIFT, SWAP].includes(mode) && mouseButton <= (mode === SWAP ? 8 : 1)) {
        inventory.acceptClick({ ...click, item: inventory.slots[slot] });
      }
    }
    this.#save(player);
    this.resend(player);
    return true;
  }

  /** @param {Player} player */
  #putCursorAway(player) {
    const carried = player.inventory.selectedItem;
    if (!carried) return;
    player.inventory.selectedItem = null;
    this.give(player, this.#bridge.stacks.stack(carried));
    this.#save(player);
  }

  /** @param {Player} player */
  #save({ inventory, uuid }) {
    const { journal, stacks } = this.#bridge;
    const slots = [...inventory.slots.entries(), [null, inventory.selectedItem]];
    const saved = slots
      .filter(([, item]) => item && item.name !== "unknown")
      .map(([slot, item]) => ({
        slot,
        stack: stacks.stack(item),
        components: item.components.length > 0 ? item.components : undefined,
      }));
    journal.set("inventories", uuid, saved);
  }
}
