/** What every test starts with: a fixed seed, and as much of a page as the modules need to load. */
import fc from "fast-check";
import { vi } from "vitest";

fc.configureGlobal({ seed: Number(import.meta.env.VITE_SEED ?? 1) });
const editor = { dataset: { root: "http://hub.test/" } };
vi.stubGlobal("document", { cookie: "", getElementById: () => editor });
vi.stubGlobal("location", { pathname: "/editor/", search: "" });
vi.stubGlobal("history", { pushState() {} });

// Browsers have this, and Node.js 20 has not.
Map.groupBy ??= <Key, Item>(items: Iterable<Item>, keyOf: (item: Item, at: number) => Key) => {
  const groups = new Map<Key, Item[]>();
  for (const [at, item] of [...items].entries()) {
    const key = keyOf(item, at);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return groups;
};
