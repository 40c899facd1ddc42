import { Ellipsis, type LucideIcon } from "lucide-react";
import { type ReactNode, useId, useRef } from "react";
import { IconButton } from "./IconButton";
import { attempt } from "./notices";

/** A button that opens a list of actions under itself. */
export function Menu(props: { label: string; icon?: LucideIcon; children: ReactNode }) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  return (
    <>
      <IconButton
        icon={props.icon ?? Ellipsis}
        label={props.label}
        popoverTarget={id}
        onClick={(event) => {
          const { bottom, right } = event.currentTarget.getBoundingClientRect();
          const inset = `${bottom + 4}px ${Math.min(innerWidth - right, innerWidth - 240)}px auto auto`;
          list.current?.style.setProperty("inset", inset);
        }}
      />
      <div id={id} ref={list} className="menu" popover="auto">
        {props.children}
      </div>
    </>
  );
}

export function MenuItem(props: {
  icon: LucideIcon;
  label: string;
  keys?: string;
  run(): unknown;
}) {
  return (
    <button
      type="button"
      onClick={(event) => {
        event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        void attempt(props.run);
      }}
    >
      <props.icon />
      {props.label}
      {props.keys && <kbd>{props.keys}</kbd>}
    </button>
  );
}
