import { useState } from "react";
import { FormDialog, showDialog } from "../controls/Dialog";
import { PAGE_TYPES, PageMark } from "../controls/marks";
import { notify } from "../controls/notices";
import { addPage, changePage } from "../draft/edits";
import { same } from "../draft/json";
import { covers, ownChapter } from "../draft/limits";
import { usesOf } from "../draft/references";
import { go } from "../draft/route";
import { draft, entriesOn, livePages, type Page } from "../draft/store";
import { counted, inWords } from "../draft/words";
import { useAnswer } from "../hub/useAnswer";
import { UseList } from "../inspector/entryActions";
import { askServers } from "../publishing/Rollout";

type Settings = Pick<Page, "name" | "type" | "chapter" | "priority"> & { servers: string[] | null };
const BLANK: Settings = { name: "", type: "manifest", chapter: "", priority: 0, servers: null };

export const askForPage = (page?: Page) => showDialog(<PageDialog page={page} />);

function PageDialog({ page }: { page?: Page }) {
  const [edited, setEdited] = useState<Partial<Settings>>({});
  const settings: Settings = { ...BLANK, chapter: ownChapter(), ...page, ...edited };
  const set = (change: Partial<Settings>) => setEdited({ ...edited, ...change });
  const { answer: servers = [] } = useAnswer(askServers);
  const chapters = new Set(
    livePages()
      .map(({ chapter }) => chapter)
      .filter(covers),
  );
  const isOutside = !covers(settings.chapter);
  const [seen, setSeen] = useState(page);

  async function save() {
    if (!seen) return go({ page: (await addPage(settings)).id });
    const now = draft().pages.get(seen.id) ?? seen;
    const names = Object.keys(edited) as (keyof Settings)[];
    // Someone's change to another setting is no clash. After a refusal, a second try overrides.
    setSeen(now);
    await changePage(names.every((name) => same(now[name], seen[name])) ? now : seen, edited);
  }

  return (
    <FormDialog
      title={page ? "Page settings" : "New page"}
      action={page ? "Save" : "Create page"}
      disabled={!settings.name.trim() || isOutside}
      aside={isOutside && `You may edit ${draft().account.limits?.words}.`}
      onSubmit={save}
    >
      <label>
        Name
        <input
          data-autofocus
          maxLength={200}
          value={settings.name}
          onChange={(event) => set({ name: event.target.value })}
        />
      </label>
      <fieldset className="options">
        <legend>What it holds</legend>
        {Object.entries(PAGE_TYPES).map(([name, { holds }]) => {
          const type = name as Page["type"];
          return (
            <label key={type} className="check">
              <input
                type="radio"
                name="type"
                checked={settings.type === type}
                onChange={() => set({ type })}
              />
              <PageMark type={type} />
              <b>{inWords(type)}</b> <span className="muted">{holds}</span>
            </label>
          );
        })}
      </fieldset>
      <div className="columns">
        <label>
          Chapter
          <input
            list="chapters"
            aria-invalid={isOutside}
            maxLength={200}
            placeholder="None. Use dots to nest: castle.vault"
            value={settings.chapter}
            onChange={(event) => set({ chapter: event.target.value })}
          />
          <datalist id="chapters">
            {[...chapters].map((chapter) => (
              <option key={chapter} value={chapter} />
            ))}
          </datalist>
        </label>
        <label>
          Priority
          <input
            type="number"
            defaultValue={settings.priority}
            onChange={(event) => set({ priority: Number(event.target.value) })}
          />
        </label>
      </div>
      {servers.length > 0 && (
        <fieldset className="options">
          <legend>Where it runs</legend>
          <label className="check">
            <input
              type="checkbox"
              checked={!settings.servers}
              onChange={() => set({ servers: settings.servers ? null : [] })}
            />
            On every server
          </label>
          {settings.servers &&
            servers.map(({ name }) => {
              const others = settings.servers?.filter((other) => other !== name) ?? [];
              return (
                <label key={name} className="check">
                  <input
                    type="checkbox"
                    checked={settings.servers?.includes(name)}
                    onChange={({ target }) =>
                      set({ servers: target.checked ? [...others, name] : others })
                    }
                  />
                  {name}
                </label>
              );
            })}
        </fieldset>
      )}
    </FormDialog>
  );
}

export function askToDeletePage(page: Page): void {
  const entries = entriesOn(page.id);
  const uses = usesOf(entries);
  async function remove() {
    await changePage(page, { deleted: true });
    go({ page: livePages()[0]?.id });
    notify(`Deleted the page ${page.name}. Ctrl+Z brings it back.`);
  }
  showDialog(
    <FormDialog title={`Delete the page ${page.name}?`} action="Delete" danger onSubmit={remove}>
      <p>
        It holds {counted(entries.length, "entry", "entries")}
        {uses.length ? `, which other pages use in ${counted(uses.length, "place")}:` : "."}
      </p>
      <UseList uses={uses} />
      <p className="muted">You can restore it later, under Deleted.</p>
    </FormDialog>,
  );
}
