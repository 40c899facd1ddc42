import { Plus } from "lucide-react";
import { type Choice, Chooser } from "../controls/Chooser";
import { showDialog } from "../controls/Dialog";
import { PAGE_TYPES, PageMark } from "../controls/marks";
import { addPage } from "../draft/edits";
import { asText } from "../draft/json";
import { runsBeside } from "../draft/references";
import { draft, livePages, nameOf, type Page, useDraft } from "../draft/store";
import { asOneStep } from "../draft/undo";
import { pageChoices } from "../pages/pageChoices";
import { LinkPicker } from "./pickers";
import { type ControlProps, useForm } from "./props";

/** A reference to a whole page, such as the cinematic that an action starts. */
export function PagePicker({ schema, value, label, input, update }: ControlProps) {
  const { entry } = useForm();
  const key = asText(value);
  const type = Object.keys(PAGE_TYPES).find((name) => name === schema["x-page-type"]) as
    | Page["type"]
    | undefined;
  const target = useDraft(() => {
    const named = livePages().filter((page) => page.key === key);
    return named.find((page) => runsBeside(entry.page, page.id)) ?? named[0];
  });
  const set = (next: string) => update(() => next, []);

  function search(query: string): Choice[] {
    const fitting = livePages().filter(
      (page) => (!type || page.type === type) && runsBeside(entry.page, page.id),
    );
    const found = pageChoices(query, (page) => set(page.key), fitting);
    if (!type) return found;
    const { chapter, servers } = draft().pages.get(entry.page) ?? {};
    const name = query || nameOf(entry);
    const choose = () =>
      asOneStep(async () => set((await addPage({ name, type, chapter, servers })).key));
    return [...found, { label: `New ${type} page`, detail: name, mark: <Plus />, choose }];
  }

  return (
    <LinkPicker
      {...{ input, label }}
      stored={key}
      target={
        target && {
          name: target.name,
          mark: <PageMark type={target.type} />,
          route: { page: target.id },
        }
      }
      open={() => showDialog(<Chooser title={`Choose: ${label}`} search={search} />)}
      clear={() => set("")}
    />
  );
}
