/** What every control of the form is given. */
import { type ComponentType, createContext, use } from "react";
import type { Path } from "../draft/json";
import type { Schema } from "../draft/schema";
import type { Entry, Problem } from "../draft/store";

export interface FieldProps {
  schema: Schema;
  /** The stored value, or else the schema's default. It may be of any shape. */
  value: unknown;
  path: Path;
  label: string;
  /** Given the latest value, so that a change made later loses nothing typed meanwhile. */
  update(change: (value: unknown) => unknown, at: Path): void;
}

/** A control's props, with the ids that tie it to its label and its help. */
export interface ControlProps extends FieldProps {
  input: { id: string; "aria-describedby": string; "aria-invalid": boolean };
  set(value: unknown): void;
}

export type Control = ComponentType<ControlProps>;
/** `row` sets label and control side by side; a `group` holds fields that show their own problems. */
export type Layout = "row" | "stack" | "group";

export interface Form {
  entry: Entry;
  problems: Problem[];
  /** The field that a problem or a link has asked to see. */
  revealed?: Path;
  /** A field cannot import this, because some controls are made of fields. */
  controlFor(schema: Schema): [Control, Layout];
}

export const FormContext = createContext<Form | null>(null);
export const useForm = () => use(FormContext) as Form;

/** What takes the focus in a field. The buttons beside a label come earlier, and do not. */
export const FOCUSED = ".control :is(input, textarea, select, button):not(.field-tools *)";
