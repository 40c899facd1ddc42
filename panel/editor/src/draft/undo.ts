/** This tab's undo and redo. */
import { create } from "zustand";
import { attempt } from "../controls/notices";

export interface Step {
  undo(): unknown;
  redo(): unknown;
}

const DEPTH = 500;

export const useUndo = create<{ done: Step[]; undone: Step[] }>(() => ({ done: [], undone: [] }));

export function remember(step: Step): void {
  useUndo.setState(({ done }) => ({ done: [...done.slice(1 - DEPTH), step], undone: [] }));
}

/** Make all the steps that a job remembers into one. */
export async function asOneStep<T>(job: () => Promise<T>): Promise<T> {
  const last = useUndo.getState().done.at(-1);
  const result = await job();
  const { done } = useUndo.getState();
  const start = last ? done.indexOf(last) + 1 : 0;
  const steps = done.slice(start);
  if (steps.length > 1) {
    useUndo.setState({ done: done.slice(0, start) });
    remember({
      async undo() {
        for (const step of steps.toReversed()) await step.undo();
      },
      async redo() {
        for (const step of steps) await step.redo();
      },
    });
  }
  return result;
}

let moving: Promise<unknown> = Promise.resolve();

function move(direction: keyof Step, from: "done" | "undone", to: "done" | "undone"): void {
  moving = moving.then(() =>
    attempt(async () => {
      const step = useUndo.getState()[from].at(-1);
      if (!step) return;
      await step[direction]();
      useUndo.setState((now) => ({
        [from]: now[from].filter((other) => other !== step),
        [to]: [...now[to], step],
      }));
    }),
  );
}

export const undo = () => move("undo", "done", "undone");
export const redo = () => move("redo", "undone", "done");
