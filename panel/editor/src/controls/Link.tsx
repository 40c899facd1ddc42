import type { ComponentProps } from "react";
import { addressOf, go, type Route, useRoute } from "../draft/route";

export function focusInspector(): void {
  requestAnimationFrame(() => document.getElementById("inspector")?.focus());
}

/** A real link, so that it can be opened in a new tab; a plain click stays in this one. */
export function Link({ to, onClick, ...rest }: { to: Route } & ComponentProps<"a">) {
  return (
    <a
      href={addressOf(to)}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        const before = useRoute.getState().entry;
        go(to);
        // No clicks were counted, so this came from the keyboard.
        if (!event.detail && to.entry && !to.field && to.entry !== before) focusInspector();
        onClick?.(event);
      }}
      {...rest}
    />
  );
}
