/** Short messages at the foot of the screen. */
import { X } from "lucide-react";
import { create } from "zustand";
import { IconButton } from "./IconButton";

const useNotice = create<{ text: string; isError: boolean }>(() => ({ text: "", isError: false }));
let timer: number | undefined;

export function notify(text: string, isError = false): void {
  useNotice.setState({ text, isError });
  clearTimeout(timer);
  if (text && !isError) timer = setTimeout(() => notify(""), 5000);
}

/** Run a job that the hub may refuse, and show why if it does. */
export async function attempt(job: () => unknown): Promise<void> {
  try {
    await job();
  } catch (error) {
    notify((error as Error).message, true);
  }
}

export function Notices() {
  const { text, isError } = useNotice();
  return (
    <div className="notices" aria-live="polite">
      {text && (
        <div className={isError ? "toast error" : "toast"}>
          <span>{text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => notify("")} />
        </div>
      )}
    </div>
  );
}
