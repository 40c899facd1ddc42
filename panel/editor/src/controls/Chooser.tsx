import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { closeDialog, Dialog } from "./Dialog";
import { attempt } from "./notices";

export interface Choice {
  label: string;
  detail?: string;
  mark?: ReactNode;
  choose(): unknown;
}

interface Props {
  title: string;
  /** What matches a search, best first. */
  search(query: string): Choice[];
}

export const MOST_CHOICES = 60;

/** A searchable list in a dialog: the pickers, and Ctrl+K. */
export function Chooser({ title, search }: Props) {
  const id = useId();
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const choices = search(query.trim()).slice(0, MOST_CHOICES * 2);

  function choose(choice: Choice | undefined) {
    if (!choice) return;
    closeDialog();
    void attempt(choice.choose);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && choices.length) {
      const next = (active + step + choices.length) % choices.length;
      setActive(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") {
      choose(choices[active]);
    } else {
      return;
    }
    event.preventDefault();
  }

  return (
    <Dialog title={title} className="chooser">
      <div className="search">
        <Search />
        <input
          data-autofocus
          role="combobox"
          aria-label={title}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={choices[active] && `${id}-${active}`}
          autoComplete="off"
          spellCheck={false}
          placeholder="Type to search"
          value={query}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setQuery(event.target.value);
            setActive(0);
          }}
        />
      </div>
      <div id={id} role="listbox" aria-label="Matches">
        {choices.map((choice, index) => (
          <button
            key={index}
            id={`${id}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(choice)}
          >
            {choice.mark}
            <span>{choice.label}</span> <small>{choice.detail}</small>
          </button>
        ))}
      </div>
      {!choices.length && <p className="muted">Nothing matches. Try fewer letters.</p>}
    </Dialog>
  );
}
