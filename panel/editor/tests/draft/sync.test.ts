/** Random editing over bad lines. `VITE_SEED` and `VITE_RUNS` try other and more sequences. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { asFields, asList } from "../../src/draft/json";
import { door } from "../support/entries";
import { Hub, SNIPPET, withoutNulls } from "../support/hub";
import { deeds, liveMarks, Person, Typed } from "../support/person";
import { Browser, type Fate, isSaved, notices, pass, type Tab } from "../support/tabs";

const numRuns = Number(import.meta.env.VITE_RUNS ?? 20);
const timeout = numRuns * 10_000;

const delays = fc.constantFrom(5, 5, 5, 50, 300, 1500, 12_000);
const fates = fc.array(
  fc.record({
    there: delays,
    back: delays,
    loses: fc.constantFrom(undefined, undefined, undefined, undefined, "request", "reply"),
    isSilent: fc.constantFrom(false, false, true),
  }),
  { minLength: 1, maxLength: 30, size: "max" },
);

function scripts<Event extends string>(...events: Event[]) {
  const deed = fc.oneof(
    { arbitrary: deeds, weight: 4 },
    { arbitrary: fc.constantFrom(...events), weight: 1 },
  );
  const pause = fc.constantFrom(0, 0, 100, 450, 450, 1000, 3000, 15_000);
  const move = fc.record({ who: fc.nat(1), deed, pick: fc.nat(11), pause });
  return fc.array(move, { maxLength: 80, size: "max" });
}

function spoil(tab: Tab, all: Fate[]): void {
  let count = 0;
  tab.line.fateOf = ({ url }) => {
    const fate = all[count++ % all.length] ?? {};
    // A snippet has no version, so the hub cannot tell a save that is overtaken by its own undo.
    return url.endsWith("/snippets/") ? { ...fate, there: Math.min(fate.there ?? 0, 1500) } : fate;
  };
}

async function mend(tabs: Tab[]): Promise<void> {
  for (const tab of tabs) {
    tab.line.fateOf = () => ({});
    tab.reconnect();
  }
  await pass(200_000);
}

const newHub = () => new Hub(door(), { ...door(), id: "gate" });

test("two editors end alike, and only a person's own choice removes what was typed", {
  timeout,
}, async () => {
  const events = scripts("cut", "reconnect", "reconnect", "mine", "theirs", "add", "reload");
  const property = fc.asyncProperty(events, fates, fates, async (script, ...lines) => {
    const [hub, typed] = [newHub(), new Typed()];
    const browser = new Browser(hub);
    const open = async (who: number) => {
      const tab = await browser.open(`editor ${who}`);
      spoil(tab, lines[who] ?? []);
      return tab;
    };
    const people = [new Person(await open(0), typed), new Person(await open(1), typed)];

    for (const { who, deed, pick, pause } of script) {
      const person = people[who] as Person;
      if (deed === "cut") person.tab.line.isCut = true;
      else if (deed === "reconnect") person.tab.reconnect();
      else if (deed === "mine" || deed === "theirs") person.settle(deed);
      else if (deed === "add") person.addEntry();
      else if (deed === "reload") person.tab = await person.tab.close().then(() => open(who));
      else await person.do(deed, pick);
      await pass(pause);
    }
    await mend(people.map(({ tab }) => tab));
    for (const [turn, person] of [...people, ...people].entries()) {
      person.settle((script.length + turn) % 3 ? "mine" : "theirs");
      await pass(2000);
    }

    for (const { tab } of people) {
      expect(isSaved(tab)).toBe(true);
      expect(tab.draft().entries).toEqual(hub.entries);
      expect(tab.snippets.wordingOf(SNIPPET)).toBe(hub.snippet);
    }
    // This holds for all that was typed, and so for all that the hub acknowledged.
    const kept = liveMarks(hub.entries.values(), hub.snippet);
    const isLost = (mark: string) => !people.some(({ givenUp }) => givenUp.has(mark));
    expect(typed.marks.filter((mark) => !kept.includes(mark) && isLost(mark))).toEqual([]);
    const positions = hub.revisions.flatMap(({ data }) => [
      ...asList(data.levers).map((row) => asFields(row).position),
      ...(data.center ? [data.center] : []),
    ]);
    const whole = new Set(typed.positions.map((position) => JSON.stringify(position)));
    expect(positions.filter((position) => !whole.has(JSON.stringify(position)))).toEqual([]);
    expect(Object.keys(browser.storage)).toEqual([]);
  });
  await fc.assert(property, { numRuns });
});

test("an editor alone never clashes, keeps just what was shown, and can undo it all", {
  timeout,
}, async () => {
  const property = fc.asyncProperty(scripts("cut", "reconnect"), fates, async (script, line) => {
    const hub = newHub();
    const start = new Map(hub.entries);
    const tab = await new Browser(hub).open("steve");
    const person = new Person(tab, new Typed());
    const shown = () => withoutNulls([tab.entry(1), tab.entry(2)].map(tab.stateOf));
    const stored = (entries = hub.entries) => [...entries.values()].map(tab.stateOf);
    spoil(tab, line);

    for (const { deed, pick, pause } of script) {
      if (deed === "cut") tab.line.isCut = true;
      else if (deed === "reconnect") tab.reconnect();
      else await person.do(deed, pick);
      const before = shown();
      await pass(pause);
      expect([shown(), tab.draft().holds.size]).toEqual([before, 0]);
    }
    const last = [shown(), tab.snippets.wordingOf(SNIPPET)];
    await mend([tab]);
    expect([stored(), hub.snippet]).toEqual(last);

    while (tab.useUndo.getState().done.length) await tab.undo();
    await pass(1000);
    expect([stored(), hub.snippet]).toEqual([stored(start), "Solved"]);
    expect(notices.filter((notice) => notice.includes("elsewhere"))).toEqual([]);
  });
  await fc.assert(property, { numRuns });
});
