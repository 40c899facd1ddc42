/** The form that an entry's schema makes. */
import { useEffect, useRef, useState } from "react";
import { SeverityMark } from "../controls/marks";
import { changeEntry } from "../draft/edits";
import { asFields, type Path } from "../draft/json";
import { useRoute } from "../draft/route";
import { fieldsOf } from "../draft/schema";
import { type Entry, type EntryType, typeOf, useDraft } from "../draft/store";
import { inWords } from "../draft/words";
import { controlFor } from "../form/controlFor";
import { Field, partOf } from "../form/Field";
import { type FieldProps, FOCUSED, FormContext, useForm } from "../form/props";
import { isVerdict, ProblemNote, problemsOf, worstOf } from "./problems";

type Section = EntryType["sections"][number];

export function EntryForm({ entry }: { entry: Entry }) {
  const problems = useDraft((state) => problemsOf(state, entry.id));
  const revealed = useRoute((route) => route.field);
  const form = useRef<HTMLDivElement>(null);
  const type = typeOf(entry);
  const properties = fieldsOf(entry);
  const others = Object.keys(properties).filter((name) => !asFields(type?.schema.properties)[name]);
  const sections = [
    ...(type?.sections ?? []),
    ...(others.length ? [{ title: type ? "Other fields" : "", open: !type, names: others }] : []),
  ];
  const shown = new Set(sections.flatMap((section) => section.names));
  const whole: FieldProps = {
    schema: { properties },
    value: entry.data,
    path: [],
    label: "",
    update: (change, at) => changeEntry(entry.id, (data) => asFields(change(data)), at.join(".")),
  };

  useEffect(() => {
    if (form.current && revealed) reveal(form.current, revealed);
  }, [revealed]);

  return (
    <FormContext value={{ entry, problems, revealed, controlFor }}>
      <div ref={form}>
        <div className="section">
          {problems
            .filter((problem) => isVerdict(problem) || !shown.has(String(problem.path[0])))
            .map((problem, index) => (
              <ProblemNote key={index} problem={problem} />
            ))}
        </div>
        {sections.map((section) => (
          <FormSection key={section.title} section={section} whole={whole} />
        ))}
      </div>
    </FormContext>
  );
}

/** Focus the field at a path, or else the nearest that holds it. */
function reveal(form: HTMLElement, path: Path): void {
  for (let length = path.length; length > 0; length--) {
    const name = CSS.escape(path.slice(0, length).join("."));
    const field = form.querySelector(`[data-path="${name}"]`);
    if (!field) continue;
    field.querySelector<HTMLElement>(FOCUSED)?.focus();
    field.scrollIntoView({ block: "center" });
    return;
  }
}

/** Which sections were opened or closed, so that the next entry shows the same ones. */
const preferred = new Map<string, boolean>();

function FormSection({ section, whole }: { section: Section; whole: FieldProps }) {
  const { problems, revealed } = useForm();
  const [open, setOpen] = useState(preferred.get(section.title) ?? section.open);
  const [seen, setSeen] = useState<Path>();
  const holds = (path: Path) => section.names.includes(String(path[0]));
  if (revealed !== seen) {
    setSeen(revealed);
    if (revealed && holds(revealed)) setOpen(true);
  }
  const fields = () =>
    section.names.map((n) => <Field key={n} {...partOf(whole, n, inWords(n))} />);
  if (!section.title) return <div className="section">{fields()}</div>;
  return (
    <details
      className="section"
      open={open}
      onToggle={(event) => {
        if (event.target !== event.currentTarget) return;
        preferred.set(section.title, event.currentTarget.open);
        setOpen(event.currentTarget.open);
      }}
    >
      <summary>
        {section.title}
        <SeverityMark severity={worstOf(problems.filter((problem) => holds(problem.path)))} />
      </summary>
      {open && fields()}
    </details>
  );
}
