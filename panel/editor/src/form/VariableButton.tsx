/** Asking for a variable, for the button beside a field and for the variable's own control. */
import { Variable } from "lucide-react";
import { IconButton } from "../controls/IconButton";
import { blankOf, variableDataOf } from "../draft/schema";
import { draft, entryWithKey } from "../draft/store";
import { canGive, gives, giving, kindCalled, VARIABLE, type ValueKind } from "../draft/variables";
import { type FieldProps, useForm } from "./props";
import { chooseEntry } from "./RefPicker";

type Props = Pick<FieldProps, "label" | "update" | "schema">;

/** Undefined unless the field takes a variable, and an extension has one for it. */
export function useVariableChooser({ schema, label, update }: Props): (() => void) | undefined {
  const { entry } = useForm();
  const kind = kindCalled(schema["x-variable"]);
  if (!kind || !isOffered(kind)) return undefined;
  function link(ref: string) {
    const data = variableDataOf(entryWithKey(ref, entry.page));
    update(() => ({ _kind: "backed", ref, data: data ? blankOf(data) : {} }), []);
  }
  return () =>
    chooseEntry(`Variable for ${label.toLowerCase()}`, VARIABLE, entry, link, {
      entry: (each) => gives(each, kind),
      type: (each) => (canGive(each, kind) ? giving(each, kind) : undefined),
    });
}

const offered = new WeakMap<ValueKind, boolean>();

function isOffered(kind: ValueKind): boolean {
  if (!offered.has(kind)) {
    const types = [...draft().types.values()];
    offered.set(
      kind,
      types.some((type) => canGive(type, kind)),
    );
  }
  return offered.get(kind) === true;
}

export function VariableButton(props: Props) {
  const choose = useVariableChooser(props);
  if (!choose) return null;
  const label = `Use a variable for ${props.label.toLowerCase()}`;
  return <IconButton className="icon as-variable" icon={Variable} label={label} onClick={choose} />;
}
