/** The controls that choose a value from a list. */
import { ArrowUpRight, ChevronDown, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../controls/IconButton";
import { Link } from "../controls/Link";
import type { Route } from "../draft/route";
import type { ControlProps } from "./props";

interface Props extends Pick<ControlProps, "input"> {
  open(): void;
}

interface PickerProps extends Props {
  mark: ReactNode;
  text: string;
  isMuted?: boolean;
  hasArrow: boolean;
  /** Buttons that go beside it. */
  children?: ReactNode;
}

export function PickerButton({
  input,
  open,
  mark,
  text,
  isMuted,
  hasArrow,
  children,
}: PickerProps) {
  return (
    <div className="picker">
      <button
        {...input}
        type="button"
        aria-describedby={`${input.id}-value ${input["aria-describedby"]}`}
        onClick={open}
      >
        {mark}
        <span id={`${input.id}-value`} className={isMuted ? "muted" : undefined}>
          {text}
        </span>
        {hasArrow && <ChevronDown />}
      </button>
      {children}
    </div>
  );
}

interface LinkProps extends Props {
  label: string;
  /** The id that is stored, and what has that id, if anything does. */
  stored: string;
  target?: { name: string; mark: ReactNode; route: Route };
  clear?(): void;
}

/** For a link to an entry or a page. */
export function LinkPicker({ input, open, label, stored, target, clear }: LinkProps) {
  return (
    <PickerButton
      {...{ input, open }}
      mark={target?.mark}
      text={target ? target.name : stored ? `Missing: ${stored}` : "None"}
      isMuted={!target}
      hasArrow={!stored}
    >
      {target && (
        <Link className="icon" to={target.route} aria-label={`Open ${target.name}`}>
          <ArrowUpRight />
        </Link>
      )}
      {stored && clear && <IconButton icon={X} label={`Clear ${label}`} onClick={clear} />}
    </PickerButton>
  );
}
