import { Variable } from "lucide-react";
import { Link } from "../controls/Link";
import { asFields, asText } from "../draft/json";
import { entryRoute } from "../draft/route";
import { blankOf, variableDataOf } from "../draft/schema";
import { entryWithKey, nameOf, useDraft } from "../draft/store";
import { Field, partOf } from "./Field";
import { type ControlProps, useForm } from "./props";
import { useVariableChooser } from "./VariableButton";

/** A field whose value a variable gives, with what that variable is told here. */
export function VariableFields(parent: ControlProps) {
  const { entry } = useForm();
  const key = asText(asFields(parent.value).ref);
  const variable = useDraft(() => entryWithKey(key, entry.page));
  const choose = useVariableChooser(parent);
  const data = variableDataOf(variable);
  return (
    <div className="variable">
      <Variable />
      <output id={parent.input.id}>
        From the variable{" "}
        {variable ? <Link to={entryRoute(variable.id)}>{nameOf(variable)}</Link> : key}
      </output>
      {choose && (
        <button type="button" className="small" onClick={choose}>
          Choose another
        </button>
      )}
      <button type="button" className="small" onClick={() => parent.set(blankOf(parent.schema))}>
        Use a fixed value
      </button>
      {data && <Field bare {...partOf(parent, "data", `${parent.label} settings`)} schema={data} />}
    </div>
  );
}
