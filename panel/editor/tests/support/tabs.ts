/** Tabs of the editor, each with its own copy of the real modules, on lines that can fail. */
import { vi } from "vitest";
import { type Path, setAt } from "../../src/draft/json";
import type { Entry } from "../../src/draft/store";
import type { Hub } from "./hub";

const said = vi.hoisted(() => [] as string[]);
/** The notices that any tab has shown. */
export const notices = said;
vi.mock("../../src/controls/notices", () => ({
  notify: (text: string) => said.push(text),
  attempt: (job: () => Promise<void>) => job().catch((error: Error) => said.push(error.message)),
}));

/** What happens to one request. */
export interface Fate {
  /** Milliseconds on the way there, and on the way back. */
  there?: number;
  back?: number;
  loses?: "request" | "reply";
  /** The loss shows as silence, rather than as an error. */
  isSilent?: boolean;
}

export class Line {
  isCut = false;
  isClosed = false;
  fateOf: (request: Request) => Fate = () => ({});
  /** Kept whole, since Node.js does not abort a request that nothing refers to. */
  readonly requests: Request[] = [];
}

export const pass = (milliseconds: number) => vi.advanceTimersByTimeAsync(milliseconds);

/** Let time pass until a job is done. */
export async function finished<T>(job: Promise<T>): Promise<T> {
  let isDone = false;
  const done = () => {
    isDone = true;
  };
  job.then(done, done);
  for (let waited = 0; !isDone; waited += 100) {
    if (waited > 600_000) throw new Error("It never finished.");
    await pass(100);
  }
  return job;
}

export type Tab = Awaited<ReturnType<Browser["open"]>>;

/** One browser, whose storage all its tabs share. Each account has its own part of that. */
export class Browser {
  readonly storage: Record<string, string> = Object.create({
    getItem: (name: string) => this.storage[name] ?? null,
    setItem: (name: string, text: string) => Object.assign(this.storage, { [name]: text }),
    removeItem: (name: string) => delete this.storage[name],
  });
  private readonly sockets: (() => void)[] = [];
  private readonly channels: { name: string; line: Line; onmessage?(event: unknown): void }[] = [];

  constructor(readonly hub: Hub) {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] }).clearAllTimers();
    vi.stubGlobal("localStorage", this.storage);
    notices.length = 0;
    hub.onWrite = () => {
      for (const tell of this.sockets) setTimeout(tell, 20);
    };
  }

  async open(user: string) {
    const line = new Line();
    vi.resetModules();
    vi.stubGlobal("fetch", (request: Request) => this.carry(user, line, request));
    vi.stubGlobal("BroadcastChannel", this.channelOn(line));
    const modules = {
      ...(await import("../../src/draft/store")),
      ...(await import("../../src/draft/sync")),
      ...(await import("../../src/draft/undo")),
      ...(await import("../../src/draft/edits")),
      ...(await import("../../src/draft/restoring")),
    };
    const snippets = await import("../../src/snippets/rewording");
    await finished(modules.load());
    this.sockets.push(() => line.isCut || modules.refresh());
    void modules.refresh();
    const entry = (id = 1) => modules.draft().entries.get(id) as Entry;
    return {
      ...modules,
      snippets,
      line,
      entry,
      set: (path: Path, value: unknown, gesture?: string | symbol) =>
        modules.changeEntry(1, (data) => setAt(data, path, value), gesture),
      reconnect() {
        line.isCut = false;
        void modules.refresh();
      },
      /** Its timers cannot be stopped, but all that they start waits for a pull that never ends. */
      async close() {
        line.isClosed = true;
        void modules.refresh();
        await pass(0);
      },
    };
  }

  private carry(user: string, line: Line, request: Request): Promise<Response> {
    return new Promise((resolve, reject) => {
      if (line.isClosed) return;
      const url = new URL(request.url);
      const fate: Fate = line.isCut ? { loses: "request" } : line.fateOf(request);
      const { there = 10, back = 10, loses, isSilent } = fate;
      const fail = () => line.isClosed || reject(new TypeError("Failed to fetch"));
      line.requests.push(request);
      request.signal.addEventListener("abort", fail);
      // A request that has left is served, even if its sender has given up or is closed.
      const arrive = (text: string) => {
        const body = text && JSON.parse(text);
        const answer = loses !== "request" && this.hub.answer(user, request.method, url, body);
        setTimeout(() => {
          if (line.isClosed) return;
          if (answer && !loses && !line.isCut) resolve(answer);
          else if (!isSilent) fail();
        }, back);
      };
      void request.text().then((text) => setTimeout(arrive, there, text));
    });
  }

  private channelOn(line: Line) {
    const { channels } = this;
    return class {
      readonly line = line;

      constructor(readonly name: string) {
        channels.push(this);
      }

      postMessage(data: unknown) {
        for (const other of channels) {
          if (other === this || other.name !== this.name) continue;
          setTimeout(() => other.line.isClosed || other.onmessage?.({ data }), 1);
        }
      }
    };
  }
}

/** Gives the next save one fate, and every other request a good one. */
export function nextSave(tab: Tab, fate: Fate): void {
  tab.line.fateOf = ({ method }) => {
    if (method === "GET") return {};
    tab.line.fateOf = () => ({});
    return fate;
  };
}

export const isSaved = ({ draft }: Tab) => !draft().bases.size && !draft().rewordings.size;
