import type { ComponentProps } from "react";
import { addressOf, go, type Route } from "../draft/route";

/** A real link, so that it can be opened in a new tab; a plain click stays in this one. */
export function Link({ to, onClick, ...rest }: { to: Route } & ComponentProps<"a">) {
  return (
    <a
      href={addressOf(to)}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        go(to);
        onClick?.(event);
      }}
      {...rest}
    />
  );
}
