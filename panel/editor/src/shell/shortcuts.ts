import { attempt } from "../controls/notices";
import { mayBuildOn } from "../draft/limits";
import { useRoute } from "../draft/route";
import { draft } from "../draft/store";
import { saveNow } from "../draft/sync";
import { redo, undo } from "../draft/undo";
import { selectedEntries } from "../graph/selection";
import { askToDelete, copy, duplicate, paste } from "../inspector/entryActions";
import { openPalette } from "./Palette";

function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  const withControl = (event.ctrlKey || event.metaKey) && !event.altKey;
  const keys = `${withControl ? "ctrl+" : ""}${event.key?.toLowerCase()}`;
  if (keys === "ctrl+k") return openPalette;
  if (keys === "ctrl+s") return saveNow;
  const target = event.target as HTMLElement;
  const isTyping = target.matches("input, textarea, select");
  // The draft's undo replaces the browser's only in fields that are part of the draft.
  if (!isTyping || target.closest(".inspector, .rows")) {
    if (keys === "ctrl+z") return event.shiftKey ? redo : undo;
    if (keys === "ctrl+y") return redo;
  }
  const { page, view } = useRoute.getState();
  // Another view has its own meaning for these keys.
  if (isTyping || !page || (view && !document.querySelector(".graph"))) return undefined;
  if (keys === "ctrl+v" && mayBuildOn(page)) return () => paste(page);
  const entries = selectedEntries();
  if (!entries.length) return undefined;
  if (keys === "ctrl+c" && getSelection()?.isCollapsed) return () => copy(entries);
  if (!entries.every((entry) => mayBuildOn(entry.page))) return undefined;
  if (keys === "ctrl+d") return () => duplicate(entries, page);
  const deletes = keys === "delete" || keys === "backspace";
  return deletes && !target.closest(".inspector") ? () => askToDelete(entries) : undefined;
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    void attempt(action);
  });
  addEventListener("beforeunload", (event) => {
    if (!draft().bases.size && !draft().rewordings.size) return;
    void saveNow();
    event.preventDefault();
  });
}
