// The protocol as this bridge reads it. docs/protocol.schema.json is the whole of it.

/** flying-squid has no types, and builds these objects up at run time. */
type Server = any;
type Player = any;
type Entity = any;
type World = any;
type Item = any;
type Packet = any;
declare module "flying-squid";

type Vec3 = import("vec3").Vec3;
type Bridge = import("./bridge.js").Bridge;
type Component = Record<string, any>;
type BlockState = Record<string, string | boolean>;
type GameEvent = { type: string; [field: string]: unknown };
type Effect = { type: string; id?: number; player?: string };

/** A block, in whole numbers, or an exact place. */
interface Address {
  world: string;
  x: number;
  y: number;
  z: number;
  yaw?: number;
  pitch?: number;
}

interface Box {
  low: Address;
  high: Address;
}

interface Line {
  start: Address;
  end: Address;
  color: string;
  density: number;
}

interface Stack {
  material: string;
  amount?: number;
  name?: string;
  lore?: string[];
  id?: string;
  name_components?: Component;
  lore_components?: Component[];
}

interface Frame {
  block: Address;
  facing: string;
  rotation: number;
  item?: Stack;
}

/** What a server's world starts with. */
interface Scene {
  spawn: Address;
  /** The height of the top layer of the ground. */
  floor: number;
  blocks: { block: Address; material: string; state?: BlockState }[];
  frames: Frame[];
  items: Stack[];
}

/** A click on a block or a frame, before the server has acted on it. */
interface Click {
  block: Address;
  button: "left" | "right";
  face?: string;
  /** Where the held block would go. */
  cell?: Address;
  /** Added to the `click` event. */
  details: Record<string, unknown>;
  /** Events to send after it. */
  sequels: GameEvent[];
  /** Keeps it from the real world. */
  cancelled: boolean;
  /** Keeps it from the puzzles. */
  claimed: boolean;
}

interface Tile {
  block: Address;
  id: string;
}

interface WordSetup {
  items: { id: string; name: string; material: string; state?: BlockState }[];
  woods: string[];
  tools: string[];
  commands: string[];
}

interface Effects {
  word_game: { game?: WordSetup };
  take_blocks: { ticket: string; blocks: Tile[] };
  away_notice: { components: Component; text: string };
  capture: { request: number };
  close_inventory: object;
  stop_sound: { sound: string };
  command: { as: "console" | "player"; line: string; sudo?: boolean };
  drop_item: { item: Stack; position?: Address };
  give_item: { item: Stack };
  guard: { key: string; clicks: Address[]; placements: Address[] };
  message: { slot: "chat" | "action_bar"; components: Component };
  particles: {
    particle: string;
    count: number;
    offset: number[];
    speed: number;
    position?: Address;
  };
  potion: {
    potion: string;
    duration: number;
    amplifier: number;
    ambient: boolean;
    particles: boolean;
    icon: boolean;
  };
  remove_item: { item: Stack };
  run_entry: { entry: { type?: string } };
  set_block: { block: Address; material: string };
  set_frame: { block: Address; rotation: number; item?: Stack };
  show_block: { block: Address; material: string; state?: BlockState; restore?: boolean };
  show_lines: { key: string; lines: Line[] };
  sound: { sound: string; track: string; volume: number; pitch: number; position?: Address };
  take_item: { item: Stack; ticket: string; entity?: string; inventory?: boolean };
  teleport: { position: Address };
  title: {
    title_components: Component;
    subtitle_components: Component;
    fade_in: number;
    stay: number;
    fade_out: number;
  };
  watch: {
    boxes: Box[];
    placeholders: string[];
    variables: { key: string; ref: string; data: unknown }[];
  };
}

/** What the bridge's modules tell each other. */
interface Happenings {
  /** A player is in the world, and the hub has been told. */
  join: [player: Player];
  /** Before the join of a player whom this server has never seen. */
  newcomer: [player: Player];
  quit: [player: Player];
  click: [player: Player, click: Click];
  /** A socket has opened, and the hub will send again what still stands. */
  welcome: [];
  tick: [count: number];
  block: [block: Address];
  frame: [block: Address];
  /** An item that a player dropped has entered another block, or come to rest. */
  drop: [player: Player, entity: string, item: Stack, position: Address];
  pickup: [player: Player, item: Stack, position: Address];
}
