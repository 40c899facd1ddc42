// The feature `away`: telling players that the hub cannot be reached.

import { tell } from "../game/packets.js";

/** A shorter break is not worth a message. */
const GRACE_TICKS = 20;
/** For a server that has never reached its hub. */
const FIRST_NOTICE = {
  text: "Puzzles are paused. Your progress and items are safe.",
  color: "red",
};

/** @param {Bridge} bridge */
export function away(bridge) {
  const { journal, link, players } = bridge;
  let ticksAway = 0;

  /**
   * @param {Player} player
   * @param {"chat" | "action_bar"} slot
   */
  function notify(player, slot) {
    const notice = journal.table("link").get("away") ?? FIRST_NOTICE;
    if (notice && ticksAway >= GRACE_TICKS) tell(player, notice, slot);
  }

  bridge.handle("away_notice", ({ text, components }) =>
    journal.set("link", "away", text.trim() ? components : false),
  );
  bridge.on("tick", () => {
    ticksAway = link.isUp ? 0 : ticksAway + 1;
    if (ticksAway === GRACE_TICKS) for (const player of players.values()) notify(player, "chat");
  });
  bridge.on("join", (player) => notify(player, "chat"));
  bridge.on("click", (player, click) => {
    if (click.cancelled) notify(player, "action_bar");
  });
}
