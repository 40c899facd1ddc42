import { createRoot } from "react-dom/client";
import "./styles/controls.css";
import "./styles/dialogs.css";
import "./styles/shell.css";
import "./styles/inspector.css";
import "./styles/form.css";
import "./styles/extensions.css";
import "./styles/graph.css";
import "./styles/screens.css";
import { followCatalog } from "./draft/catalog";
import { goLive } from "./draft/live";
import { followAddress } from "./draft/route";
import { load, refresh } from "./draft/sync";
import { listenForDrops } from "./files/Files";
import { App } from "./shell/App";
import { listenForShortcuts } from "./shell/shortcuts";
import { applyTheme } from "./shell/TopBar";

applyTheme();
const screen = createRoot(document.getElementById("editor") as HTMLElement);

load().then(
  () => {
    followAddress();
    followCatalog();
    listenForShortcuts();
    listenForDrops();
    screen.render(<App />);
    goLive();
    void refresh();
  },
  (error: Error) =>
    screen.render(
      <main className="empty">
        <h1>The editor could not load</h1>
        <p>{error.message}</p>
        <a href={location.href}>Try again</a>
      </main>,
    ),
);
