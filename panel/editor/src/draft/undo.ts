/** This tab's undo and redo. They take back this tab's own changes, and never someone else's. */
import { create } from "zustand";
import { attempt, notify } from "../controls/notices";

export interface Step {
  reverse(): Reversal | Promise<Reversal>;
}

export interface Reversal {
  /** What was really done, if anything was. Reversing that is the redo. */
  step?: Step;
  /** Whether something was left as it is, because it has been changed elsewhere since. */
  isPartial: boolean;
}

const DEPTH = 500;

export const useUndo = create<{ done: Step[]; undone: Step[]; moves: number }>(() => ({
  done: [],
  undone: [],
  moves: 0,
}));

export function remember(step: Step): void {
  useUndo.setState(({ done }) => ({ done: [...done.slice(1 - DEPTH), step], undone: [] }));
}

/** Whether nothing has been done or undone since a step, so that more may be added to it. */
export function isLatest(step: Step): boolean {
  const { done, undone } = useUndo.getState();
  return done.at(-1) === step && !undone.length;
}

export function forget(step: Step): void {
  useUndo.setState(({ done }) => ({ done: done.filter((other) => other !== step) }));
}

/** For when the whole draft has been put back, and the steps lead to a draft that is gone. */
export function forgetAll(): void {
  useUndo.setState({ done: [], undone: [] });
}

/** Make all the steps that a job remembers into one. */
export async function asOneStep<T>(job: () => Promise<T>): Promise<T> {
  const earlier = new Set(useUndo.getState().done);
  const result = await job();
  const steps = useUndo.getState().done.filter((step) => !earlier.has(step));
  if (steps.length > 1) {
    steps.forEach(forget);
    remember(together(steps));
  }
  return result;
}

function together(steps: Step[]): Step {
  return {
    async reverse() {
      const reversals: Reversal[] = [];
      for (const step of steps.toReversed()) reversals.push(await step.reverse());
      const made = reversals.flatMap(({ step }) => step ?? []);
      const isPartial = reversals.some((reversal) => reversal.isPartial);
      return { step: made.length ? together(made) : undefined, isPartial };
    },
  };
}

let moving: Promise<void> = Promise.resolve();

function move(from: "done" | "undone", to: "done" | "undone", verb: string): Promise<void> {
  moving = moving.then(() =>
    attempt(async () => {
      const last = useUndo.getState()[from].at(-1);
      if (!last) return;
      const { step, isPartial } = await last.reverse();
      useUndo.setState((now) => ({
        [from]: now[from].filter((other) => other !== last),
        [to]: step ? [...now[to], step] : now[to],
        moves: now.moves + 1,
      }));
      if (step && isPartial) {
        notify(`That step was ${verb}, except for what has been changed elsewhere since.`);
      } else if (isPartial) {
        notify(`That step was not ${verb}: it has been changed or used elsewhere since.`);
      } else if (!step) {
        notify(`Nothing was left of that step to be ${verb}.`);
      }
    }),
  );
  return moving;
}

export const undo = () => move("done", "undone", "undone");
export const redo = () => move("undone", "done", "redone");
