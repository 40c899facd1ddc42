import { expect, test } from "vitest";
import type { Fields } from "../../src/draft/json";
import { fits, linksOf, renamed, runsBeside, unlinked } from "../../src/draft/references";
import { type Entry, type EntryType, type Page, typeOf, useDraft } from "../../src/draft/store";

const ref = (role: string) => ({ "x-widget": "ref", "x-role": role });
const triggers = { type: "array", items: ref("action") };
const properties = {
  options: { type: "array", items: { type: "object", properties: { triggers } } },
  scores: { type: "object", propertyNames: ref("audience"), additionalProperties: ref("fact") },
};
const option: Partial<EntryType> = {
  extension: "Story",
  schema: { properties },
  roles: ["action"],
  tags: ["dialogue"],
  servers: ["lobby"],
};
const older = { ...option, servers: ["survival"] };
const SERVERS = [null, ["lobby"], ["survival"], ["lobby", "survival"], []];
useDraft.setState({
  types: new Map([["option", option as EntryType]]),
  olderTypes: new Map([["option", [older as EntryType]]]),
  pages: new Map(SERVERS.map((servers, id) => [id, { id, servers } as Page])),
});

const entry = (data: Fields, page = 0) =>
  ({ page, data: { type: "option", ...data } as Fields }) as Entry;

test("each option has a handle of its own", () => {
  const { ports } = linksOf(entry({ options: [{}, { triggers: ["a"] }] }));
  expect(ports.map(({ name }) => name)).toEqual(["options.0.triggers", "options.1.triggers"]);
});

test("a map's keys are links, which copies rename and a deletion removes", () => {
  const scored = entry({ scores: { a: "b", c: "a" } });
  expect(renamed(scored, new Map(Object.entries({ a: "x", b: "y" }))).scores).toEqual({
    x: "y",
    c: "x",
  });
  const paths = linksOf(scored).references.flatMap(({ key, path }) => (key === "a" ? [path] : []));
  expect(unlinked(scored.data, paths).scores).toEqual({ c: "" });
});

test("an entry fits by its roles or tags, and one of an unknown type is never a puzzle", () => {
  const roles = ["action", "tags:event,dialogue", "tags:event", "fact", "puzzle"];
  expect(roles.filter((role) => fits(entry({}), role))).toEqual(roles.slice(0, 2));
  expect(roles.filter((role) => !fits(entry({ type: "unread" }), role))).toEqual(["puzzle"]);
});

test("a page finds only the pages that share a server with it", () => {
  expect(SERVERS.map((_, other) => runsBeside(1, other))).toEqual([true, true, false, true, false]);
});

test("an entry has the newest version of its type that its page's servers have", () => {
  const types = [0, 1, 2, 3].map((page) => typeOf(entry({}, page)));
  expect(types).toEqual([option, option, older, option]);
});
