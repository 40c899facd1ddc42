/** What is open, and its address. */
import { create } from "zustand";
import { root } from "../hub/client";
import type { Path } from "./json";
import { draft, entryWithKey, keyOf, livePages } from "./store";

const SCREENS = ["texts", "releases", "files", "deleted"] as const;
export type Screen = (typeof SCREENS)[number];

export interface Route {
  /** Without one, a page is shown. */
  screen?: Screen;
  page?: number;
  entry?: number;
  /** The id of an `EntryView`, or `world`; without one, the graph. */
  view?: string;
  /** A field to bring into sight. It is not part of the address. */
  field?: Path;
  /** The id in an address that names no entry. */
  missing?: string;
}

export const useRoute = create<Route>(() => ({}));
const home = `${root}editor/`;

export function addressOf(route: Route): string {
  const entry = draft().entries.get(route.entry ?? 0);
  const query = new URLSearchParams(route.view ? { view: route.view } : {});
  const page = route.page ? `pages/${route.page}${query.size ? `?${query}` : ""}` : "";
  if (!entry) return home + (route.screen ?? page);
  if (entryWithKey(keyOf(entry))?.id !== entry.id) query.set("row", String(entry.id));
  return `${home}entries/${encodeURIComponent(keyOf(entry))}${query.size ? `?${query}` : ""}`;
}

export function go(route: Route): void {
  const address = addressOf(route);
  if (address !== location.pathname + location.search) history.pushState(null, "", address);
  useRoute.setState(route, true);
}

export function entryRoute(id: number, field?: Path): Route {
  const page = draft().entries.get(id)?.page;
  return { page, entry: id, view: useRoute.getState().view, field };
}

export const openEntry = (id: number, field?: Path) => go(entryRoute(id, field));

export function followAddress(): void {
  const read = () => useRoute.setState(routeAt(location), true);
  read();
  addEventListener("popstate", read);
}

function routeAt({ pathname, search }: Location): Route {
  const [first, ...rest] = pathname.slice(home.length).replace(/\/$/, "").split("/");
  const query = new URLSearchParams(search);
  const screen = SCREENS.find((name) => name === first);
  if (first === "snippets") return { screen: "texts" };
  if (screen) return { screen };
  if (first === "pages") return { page: Number(rest[0]), view: query.get("view") ?? undefined };
  if (first !== "entries") return { page: livePages()[0]?.id };
  const key = decoded(rest.join("/"));
  const entry =
    draft().entries.get(Number(query.get("row"))) ??
    entryWithKey(key) ??
    [...draft().entries.values()].findLast((each) => keyOf(each) === key);
  if (!entry) return { missing: key };
  return { page: entry.page, entry: entry.id, view: query.get("view") ?? undefined };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
