/** One field of the form, with the control that its schema asks for. */
import { type ReactNode, useId } from "react";
import { asFields, isFields, isVariable, same, startsWith } from "../draft/json";
import { guessSchema, resolve } from "../draft/schema";
import { ProblemNote } from "../inspector/problems";
import { HostedOnly } from "./HostedOnly";
import { type FieldProps, useForm } from "./props";
import { VariableButton } from "./VariableButton";

const VARIABLE = { "x-widget": "variable" };

interface Props extends FieldProps {
  /** Keeps the label and the help for screen readers only. */
  bare?: boolean;
  /** Buttons for the end of the label's line. */
  tools?: ReactNode;
}

export function Field({ bare, tools, ...props }: Props) {
  const id = useId();
  const { problems, controlFor } = useForm();
  const { path, label, update } = props;
  let schema = resolve(props.schema);
  const fallback = schema.default;
  const value = props.value ?? (schema.nullable && props.value === null ? null : fallback);
  if (schema["x-widget"] === "hidden") return null;
  const isOpen = !schema.type && !schema.enum && !schema.discriminator && !schema["x-widget"];
  if (isOpen) schema = { ...resolve(guessSchema(value)), description: schema.description };

  const [Control, layout] = controlFor(isVariable(value) ? VARIABLE : schema);
  const own = problems.filter((problem) =>
    layout === "group" ? same(problem.path, path) : startsWith(problem.path, path),
  );
  const change: FieldProps["update"] = (next, at) => update((old) => next(old ?? fallback), at);
  const input = {
    id,
    "aria-describedby": `${id}-help`,
    "aria-invalid": own.some((problem) => problem.severity === "error"),
  };
  const Label = layout === "group" ? "span" : "label";
  return (
    <div
      className={`field ${layout}${bare ? " bare" : ""}`}
      data-path={path.join(".")}
      {...(layout === "group" && { role: "group", "aria-labelledby": `${id}-label` })}
    >
      <Label id={`${id}-label`} className="label" htmlFor={layout === "group" ? undefined : id}>
        {label}
      </Label>
      {(tools || schema["x-variable"]) && (
        <span className="field-tools">
          {!isVariable(value) && <VariableButton {...{ schema, label, update }} />}
          {tools}
        </span>
      )}
      <div className="control">
        <Control
          {...{ schema, value, path, label, input }}
          update={change}
          set={(next) => change(() => next, path)}
        />
      </div>
      <div id={`${id}-help`} className="help">
        {schema.description && !bare && (
          <p>
            {schema["x-hub-only"] && <HostedOnly />} {schema.description}
          </p>
        )}
        {own.map((problem, index) => (
          <ProblemNote key={index} problem={problem} />
        ))}
      </div>
    </div>
  );
}

/** The props for one named part of an object. The object's other keys are kept. */
export function partOf(parent: FieldProps, name: string, label: string): FieldProps {
  const { properties, additionalProperties: rest } = parent.schema;
  const value = asFields(parent.value)[name];
  return {
    schema: properties?.[name] ?? (isFields(rest) ? rest : guessSchema(value, name)),
    value,
    label,
    path: [...parent.path, name],
    update: (change, at) =>
      parent.update((old) => ({ ...asFields(old), [name]: change(asFields(old)[name]) }), at),
  };
}
