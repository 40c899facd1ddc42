/** Someone who edits at random. Each value that they type is a mark: a number used nowhere else. */
import fc from "fast-check";
import { expect } from "vitest";
import { asList, type Fields, getAt, type Path, setAt } from "../../src/draft/json";
import type { EntryState } from "../../src/draft/store";
import { action, at, lever, moved } from "./entries";
import { SNIPPET } from "./hub";
import { finished, pass, type Tab } from "./tabs";

export const deeds = fc.constantFrom(
  ...(["type", "limit", "clear limit", "shift x", "shift z", "reword"] as const),
  ...(["add row", "edit row", "move row", "remove row", "link", "unlink"] as const),
  ...(["move entry", "delete or restore", "undo", "undo", "undo", "redo"] as const),
);
export type Deed = typeof deeds extends fc.Arbitrary<infer Name> ? Name : never;

export const marksIn = (value: unknown): string[] => JSON.stringify(value).match(/\d{4}/g) ?? [];
export const liveMarks = (entries: Iterable<EntryState>, snippet: unknown) =>
  marksIn([[...entries].map(({ deleted, data }) => deleted || data), snippet]);

/** What everyone has typed. */
export class Typed {
  readonly marks: string[] = [];
  readonly positions = [10, 12, 14].map((x) => at(x));
  private last = 1000;

  next = () => ++this.last;
}

export class Person {
  /** The marks that they saw, and removed on purpose. */
  readonly givenUp = new Set<string>();
  /** The marks that they put in, which alone their undo may take out. */
  private readonly brought = new Set<string>();

  constructor(
    public tab: Tab,
    private readonly typed: Typed,
  ) {}

  /** Both sides of a clash are on the screen. */
  sees(): string[] {
    const { entries, holds } = this.tab.draft();
    const held = [...holds.values()].flatMap(({ theirs }) => theirs ?? []);
    return liveMarks([...entries.values(), ...held], this.tab.snippets.wordingOf(SNIPPET));
  }

  /** `pick` chooses the entry and the row. */
  async do(deed: Deed, pick: number): Promise<void> {
    const before = this.sees();
    const isUndo = deed === "undo" || deed === "redo";
    if (isUndo) {
      const job = this.tab[deed]();
      // A page's step waits for the hub, so time must pass. It takes out no marks.
      const isAtOnce = await Promise.race([job.then(() => true), pass(0).then(() => false)]);
      if (!isAtOnce) return finished(job);
    } else {
      this.edit(deed, pick);
    }
    const gone = this.noteChangesSince(before);
    if (isUndo) expect(gone.filter((mark) => !this.brought.has(mark))).toEqual([]);
  }

  addEntry(): void {
    const mark = String(this.typed.next());
    this.brought.add(mark);
    this.tab.addEntryFor(null, action(`new${mark}`)).then(
      () => this.typed.marks.push(mark),
      (error: Error) => expect(error.message).toBe("The hub cannot be reached."),
    );
  }

  /** Choose one side in every clash. */
  settle(side: "mine" | "theirs"): void {
    const { holds, rewordings, snippets } = this.tab.draft();
    const before = this.sees();
    for (const [id, { refusal }] of holds) {
      expect(refusal).toBeUndefined();
      this.tab.settle(id, side);
    }
    const held = rewordings.get(SNIPPET);
    if (held?.refusal) {
      before.push(...marksIn(snippets[0]?.value));
      this.tab.snippets.settle(SNIPPET, side === "mine" ? held.value : undefined);
    }
    this.noteChangesSince(before);
  }

  private noteChangesSince(before: string[]): string[] {
    const after = this.sees();
    for (const mark of after.filter((each) => !before.includes(each))) {
      this.brought.add(mark);
      this.givenUp.delete(mark);
      this.typed.marks.push(mark);
    }
    const gone = before.filter((mark) => !after.includes(mark));
    for (const mark of gone) this.givenUp.add(mark);
    return gone;
  }

  private edit(deed: Deed, pick: number): void {
    const { tab } = this;
    const { id, page, data, deleted } = tab.entry(pick % 4 ? 1 : 2);
    const mark = this.typed.next();
    if (deed === "reword") {
      tab.snippets.reword(SNIPPET, tab.snippets.wordingOf(SNIPPET), `Solved ${mark}`, true);
    } else if (deed === "delete or restore" || deleted) {
      if (deleted) for (const each of marksIn(data)) this.brought.add(each);
      tab.changeEntries([id], () => ({ deleted: !deleted }));
    } else if (deed === "move entry") {
      tab.changeEntries([id], () => ({ page: 3 - page }));
    } else {
      tab.changeEntry(id, (now) => this.changed(now, deed, pick, mark), deed);
    }
  }

  private changed(data: Fields, deed: Deed, pick: number, mark: number): Fields {
    const levers = asList(data.levers) as ReturnType<typeof lever>[];
    const triggers = asList(data.triggers);
    const row = pick % (levers.length || 1);
    const shifted = (path: Path, axis: string) => {
      const position = { ...at(0), ...(getAt(data, path) as object), [axis]: mark };
      this.typed.positions.push(position);
      return setAt(data, path, position);
    };
    if (deed === "type") return { ...data, message: `Open ${mark}` };
    if (deed === "limit") return { ...data, timeLimit: mark };
    if (deed === "clear limit") return { ...data, timeLimit: null };
    if (deed === "shift x" || deed === "shift z") return shifted(["center"], deed.slice(-1));
    if (deed === "link") return { ...data, triggers: [...triggers, `link${mark}`] };
    if (deed === "unlink") return { ...data, triggers: triggers.toSpliced(pick % 3, 1) };
    if (deed === "add row" || !levers.length) {
      this.typed.positions.push(at(mark));
      return { ...data, levers: [...levers, lever(mark, levers.length)] };
    }
    if (deed === "edit row") return shifted(["levers", row, "position"], pick % 2 ? "x" : "z");
    if (deed === "move row")
      return { ...data, levers: moved(levers, row, (row + 1) % levers.length) };
    return { ...data, levers: levers.toSpliced(row, 1) };
  }
}
