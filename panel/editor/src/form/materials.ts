/** Our own colour for each block and item, from the words in its name. */
const COLOURS: [RegExp, string][] = [
  [/^(CAVE_|VOID_)?AIR$/, "transparent"],
  [/^LIGHT_BLUE_|ICE|DIAMOND|SEA_LANTERN|BEACON/, "#6cc6ea"],
  [/^LIGHT_GRAY_|IRON/, "#b4b7b8"],
  [/^WHITE_|QUARTZ|SNOW|BONE|CALCITE|DIORITE/, "#eceeee"],
  [/^ORANGE_|COPPER|PUMPKIN|LAVA|MAGMA|ACACIA/, "#e98433"],
  [/^MAGENTA_|PURPUR/, "#bd55b6"],
  [/^YELLOW_|GOLD|GLOWSTONE|HAY|SPONGE|HONEY|TORCH|LANTERN/, "#f3cd45"],
  [/^LIME_|EMERALD|SLIME/, "#62c94a"],
  [/^PINK_|CHERRY/, "#ee9db6"],
  [/^GRAY_|DEEPSLATE|BASALT|TUFF|BEDROCK|ANVIL/, "#565b61"],
  [/^CYAN_|PRISMARINE|WARPED|SCULK|ENDER/, "#23959a"],
  [/^PURPLE_|AMETHYST/, "#8a48c0"],
  [/^BLUE_|LAPIS|WATER/, "#3f55c0"],
  [/^GREEN_|LEAVES|GRASS|MOSS|VINE|CACTUS/, "#57823a"],
  [/^BLACK|OBSIDIAN|COAL|NETHERITE/, "#24232b"],
  [/^RED|NETHER|CRIMSON|TNT|^BRICK/, "#b63a32"],
  [/^BROWN_|DIRT|MUD|SOUL|SPRUCE|DARK_OAK/, "#77533a"],
  [/SAND|BIRCH|END_STONE/, "#dccf9e"],
  [/OAK|JUNGLE|PLANKS|LOG|WOOD|CHEST|BARREL|BAMBOO|STICK/, "#b38c55"],
  [/GLASS/, "#c4e3e8"],
];

export function colourOf(material: string): string {
  const name = material.toUpperCase().replace("MINECRAFT:", "");
  return COLOURS.find(([pattern]) => pattern.test(name))?.[1] ?? "#8b8e91";
}
