import { defineConfig } from "vite";

export default defineConfig({
  // Relative, so that the hub may be served under any path.
  base: "./",
  build: {
    outDir: "../../static/editor",
    emptyOutDir: true,
    manifest: "manifest.json",
    license: { fileName: "licenses.md" },
    // An older target would rewrite light-dark(), which the shared tokens rely on.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: { main: "src/main.tsx", socket: "src/hub/socket.ts" },
      preserveEntrySignatures: "allow-extension",
      // The scripts in static/js import the socket, so its name must not change.
      output: {
        entryFileNames: ({ name }) => (name === "socket" ? "socket.js" : "assets/[name]-[hash].js"),
      },
      checks: { pluginTimings: false },
    },
  },
});
