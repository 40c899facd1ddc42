/** What every test starts with: a fixed seed, and as much of a page as the modules need to load. */
import fc from "fast-check";
import { vi } from "vitest";

fc.configureGlobal({ seed: Number(import.meta.env.VITE_SEED ?? 1) });
vi.stubGlobal("document", { cookie: "", getElementById: () => null });
