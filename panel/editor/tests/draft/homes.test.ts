import { expect, test } from "vitest";
import { homeBeside, homeInWords, newPageFor } from "../../src/draft/homes";
import { useRoute } from "../../src/draft/route";
import { draft, useDraft } from "../../src/draft/store";
import { setDraft } from "../support/drafts";
import { action } from "../support/entries";

const XMAS = { chapter: "events.xmas", servers: ["lobby", "survival"] };

test("a new entry goes on no page of another chapter, or of other servers", () => {
  setDraft([
    { name: "doors", type: "manifest", ...XMAS },
    { name: "vault_story", ...XMAS, chapter: "vault" },
    { name: "everywhere", ...XMAS, servers: null },
    { name: "lobby", ...XMAS, servers: ["lobby"] },
    { name: "gone", ...XMAS, deleted: true },
    { name: "counters", type: "static", ...XMAS, servers: ["survival", "lobby"] },
  ]);
  expect(homeInWords("sequence", 1)).toBe("Goes on a new page, xmas_actions.");
  expect(newPageFor(homeBeside("sequence", 1))).toMatchObject({ type: "sequence", ...XMAS });
  expect(homeInWords("static", 1)).toBe("Goes on counters.");
});

test("of several pages that fit, it goes on the open one, or else on the one linked to most", () => {
  setDraft([
    { name: "doors", type: "manifest", entries: [{ id: "door", type: "x", triggers: ["a"] }] },
    { name: "shop" },
    { name: "story", entries: [action("a")] },
  ]);
  expect(homeInWords("sequence", 1)).toBe("Goes on story.");
  expect(homeInWords("sequence", 2)).toBe("");
});

test("an editor who looks at a locked page adds to a chapter of their own", () => {
  setDraft([
    { name: "vault_story", chapter: "vault" },
    { name: "tree", chapter: "xmas.tree" },
  ]);
  const limits = { chapters: ["xmas"], texts_only: false, words: "" };
  useDraft.setState({ account: { ...draft().account, limits } });
  expect(homeInWords("sequence", 1)).toBe("Goes on tree.");
  expect(newPageFor(homeBeside("static", 1)).chapter).toBe("xmas");
});

test("a part of a cinematic joins only the open cinematic, or the one that the open entry plays", () => {
  setDraft(
    [
      { name: "story", entries: [{ id: "play", type: "t", page: "key3" }] },
      { name: "welcome", type: "cinematic" },
      { name: "finale", type: "cinematic" },
    ],
    { page: { type: "string", "x-widget": "page" } },
  );
  expect(homeInWords("cinematic", 1)).toBe("Goes on a new page, cinematics.");
  expect(homeInWords("cinematic", 2)).toBe("");
  useRoute.setState({ page: 1, entry: 1 });
  expect(homeInWords("cinematic", 1)).toBe("Goes on finale.");
});
