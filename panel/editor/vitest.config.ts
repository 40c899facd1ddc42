import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.{ts,tsx}"],
    setupFiles: "tests/support/setup.ts",
    // They run beside the other suites, so they take one core and may be kept waiting.
    pool: "threads",
    maxWorkers: 1,
    testTimeout: 120_000,
  },
});
