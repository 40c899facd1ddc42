/** One modal dialog at a time. The browser traps focus in it and gives it back. */
import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";
import { IconButton } from "./IconButton";

const useDialog = create<{ content: ReactNode; serial: number }>(() => ({
  content: null,
  serial: 0,
}));

export function showDialog(content: ReactNode): void {
  useDialog.setState(({ serial }) => ({ content, serial: serial + 1 }));
}

export const closeDialog = () => showDialog(null);

export function DialogOutlet() {
  const { content, serial } = useDialog();
  return <div key={serial}>{content}</div>;
}

interface Props {
  title: string;
  className?: string;
  children: ReactNode;
}

export function Dialog({ title, className, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    const opener = document.activeElement as HTMLElement | null;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      dialog?.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={title}
      closedby="any"
      onCancel={closeDialog}
    >
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={closeDialog} />
      </header>
      {children}
    </dialog>
  );
}

interface FormProps extends Props {
  /** The submit button's text. Without one there is only a way out. */
  action?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Something for the left of the footer. */
  aside?: ReactNode;
  /** The dialog closes if this succeeds, unless it has opened another. */
  onSubmit(): unknown;
}

/** A dialog that makes a write. If the hub refuses, it says why and keeps what was typed. */
export function FormDialog({ action, danger, disabled, aside, onSubmit, ...rest }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  async function submit() {
    const { serial } = useDialog.getState();
    setBusy(true);
    try {
      await onSubmit();
      if (useDialog.getState().serial === serial) closeDialog();
    } catch (error) {
      setFailure((error as Error).message);
      setBusy(false);
    }
  }
  return (
    <Dialog {...rest}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <div className="body">{rest.children}</div>
        {failure && (
          <p className="callout error" role="alert">
            {failure}
          </p>
        )}
        <footer>
          <span>{aside}</span>
          <button type="button" onClick={closeDialog}>
            {action ? "Cancel" : "Done"}
          </button>
          {action && (
            <button
              type="submit"
              className={danger ? "danger" : "primary"}
              disabled={busy || disabled}
            >
              {action}
            </button>
          )}
        </footer>
      </form>
    </Dialog>
  );
}
