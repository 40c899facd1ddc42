// Core effects that a player sees or hears once. Texts come ready-made, through `components`.

import { showParticles, tell, textTag } from "../game/packets.js";

const TRACKS = "master music record weather block hostile neutral player ambient voice".split(" ");
/** A client that is sent a malformed name disconnects. */
const SOUND_KEY = /^[a-z0-9_.-]+:[a-z0-9_./-]+$/;
/** The flag of `stop_sound` that names one sound, on any track. */
const BY_NAME = 2;
/** Particles that need more than the protocol gives, other than dust. */
const WITH_DATA =
  /^(block.*|falling_dust|dust_.*_transition|dust_pillar|entity_effect|item|sculk_charge|shriek|vibration|trail)$/;

/** @param {number} milliseconds */
export const ticks = (milliseconds) => Math.round(milliseconds / 50);

/** @param {string} key */
export const bare = (key) => key.toLowerCase().replace(/^minecraft:/, "");

/** @param {Bridge} bridge */
export function display(bridge) {
  bridge.handle("message", ({ components, slot }, player) => tell(player, components, slot));

  bridge.handle("title", (title, { _client: client }) => {
    const [fadeIn, stay, fadeOut] = [title.fade_in, title.stay, title.fade_out].map(ticks);
    client.write("set_title_time", { fadeIn, stay, fadeOut });
    client.write("set_title_subtitle", { text: textTag(title.subtitle_components) });
    client.write("set_title_text", { text: textTag(title.title_components) });
  });

  bridge.handle("sound", ({ sound, track, volume, pitch, position }, player) => {
    if (!SOUND_KEY.test(sound)) throw new Error("That is no sound's key.");
    const { x, y, z } = position ?? player.position;
    player._client.write("sound_effect", {
      sound: { data: { soundName: sound } },
      soundCategory: TRACKS.find((each) => each === track.toLowerCase()) ?? "master",
      ...{ x: Math.round(x * 8), y: Math.round(y * 8), z: Math.round(z * 8) },
      ...{ volume, pitch, seed: 0n },
    });
  });

  bridge.handle("stop_sound", ({ sound }, player) => {
    if (SOUND_KEY.test(sound)) player._client.write("stop_sound", { flags: BY_NAME, sound });
  });

  bridge.handle("particles", (effect, player) => {
    const type = bare(effect.particle);
    if (!bridge.server.registry.particlesByName[type]?.name || WITH_DATA.test(type)) {
      throw new Error("That particle cannot be shown.");
    }
    const data = type === "dust" ? { color: 0xff0000, scale: 1 } : undefined;
    showParticles(player, { type, data }, effect.position ?? player.position, effect);
  });

  bridge.handle("close_inventory", (_, player) =>
    player._client.write("close_window", { windowId: player.windowType ? player.windowId : 0 }),
  );
}
