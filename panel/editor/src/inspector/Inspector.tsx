import { Copy, CopyPlus, FolderInput, History, Link2, Power, Trash2, X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/IconButton";
import { Menu, MenuItem } from "../controls/Menu";
import { EntryMark } from "../controls/marks";
import { attempt, notify } from "../controls/notices";
import { changeEntries, changeEntry } from "../draft/edits";
import { asText } from "../draft/json";
import { mayBuildOn } from "../draft/limits";
import { usesOf } from "../draft/references";
import { go } from "../draft/route";
import { type Entry, isLive, keyOf, typeOf, useDraft } from "../draft/store";
import { titleOf } from "../draft/words";
import { HostedOnly } from "../form/HostedOnly";
import { root } from "../hub/client";
import { Colleagues } from "../shell/Colleagues";
import { LimitNote } from "../shell/LimitNote";
import { EntryForm } from "./EntryForm";
import { EntryHistory } from "./EntryHistory";
import { askToDelete, askToMove, copy, duplicate, restore, UseList } from "./entryActions";
import { HoldNotice } from "./HoldNotice";

export function Inspector({ entry }: { entry: Entry }) {
  const [showsHistory, showHistory] = useState(false);
  const type = useDraft(() => typeOf(entry));
  const live = useDraft(() => isLive(entry));
  const editable = mayBuildOn(entry.page) && live;
  const setEnabled = (enabled: boolean) => changeEntries([entry.id], () => ({ enabled }));
  return (
    <aside id="inspector" className="inspector" aria-label="Inspector" tabIndex={-1}>
      <header>
        <div className="line">
          <EntryMark type={type} />
          <h2>{titleOf(entry)}</h2>
          <Colleagues entry={entry.id} />
          <IconButton
            icon={History}
            label="History"
            aria-pressed={showsHistory}
            onClick={() => showHistory(!showsHistory)}
          />
          <Menu label="Entry actions">
            <MenuItem icon={Copy} label="Copy" keys="Ctrl C" run={() => copy([entry])} />
            <MenuItem icon={Link2} label="Copy its id" run={() => copyKey(entry)} />
            {editable && (
              <>
                <MenuItem
                  icon={CopyPlus}
                  label="Duplicate"
                  keys="Ctrl D"
                  run={() => duplicate([entry])}
                />
                <MenuItem
                  icon={FolderInput}
                  label="Move to another page"
                  run={() => askToMove([entry])}
                />
                <MenuItem
                  icon={Power}
                  label={entry.enabled ? "Switch off" : "Switch on"}
                  run={() => setEnabled(!entry.enabled)}
                />
                <MenuItem
                  icon={Trash2}
                  label="Delete"
                  keys="Del"
                  run={() => askToDelete([entry])}
                />
              </>
            )}
          </Menu>
          <IconButton icon={X} label="Close entry" onClick={() => go({ page: entry.page })} />
        </div>
        <input
          className="name"
          aria-label="Entry name"
          placeholder="Name this entry"
          spellCheck={false}
          readOnly={!editable}
          value={asText(entry.data.name)}
          onChange={({ target }) =>
            changeEntry(entry.id, (data) => ({ ...data, name: target.value }), "name")
          }
        />
        <p className="muted">
          {type?.description ??
            "The hub has not read this entry's extension, so its fields are guessed. Link its server, or drop the extension's jar here."}
          {type?.extension && ` From ${type.extension} ${type.version}; the game server runs it.`}
        </p>
        {type?.variable_data && (
          <p className="muted">Each field that uses this variable holds its own settings for it.</p>
        )}
        {type?.hub_only && (
          <p className="muted">
            <HostedOnly /> Only hosted play has this type. A linked server goes without it.
          </p>
        )}
        {type?.blueprint === "word_game" && (
          <a href={`${root}console/words/?${new URLSearchParams({ game: keyOf(entry) })}`}>
            Try words and chart the payouts
          </a>
        )}
      </header>
      <HoldNotice entry={entry} />
      {live && <LimitNote page={entry.page} entry={entry} />}
      {!live && (
        <p className="callout warning">
          This entry is deleted.
          {mayBuildOn(entry.page) && (
            <button type="button" className="small" onClick={() => attempt(() => restore(entry))}>
              Restore
            </button>
          )}
        </p>
      )}
      {live && !entry.enabled && (
        <p className="callout">
          Switched off: it is not checked, played or exported.
          {editable && (
            <button type="button" className="small" onClick={() => setEnabled(true)}>
              Switch on
            </button>
          )}
        </p>
      )}
      <div className="scroll" tabIndex={editable ? undefined : 0}>
        {showsHistory ? (
          <EntryHistory entry={entry} />
        ) : (
          <>
            <fieldset disabled={!editable}>
              <EntryForm entry={entry} />
            </fieldset>
            <UsedBy entry={entry} />
          </>
        )}
      </div>
    </aside>
  );
}

async function copyKey(entry: Entry): Promise<void> {
  // Without HTTPS there is no clipboard, and the notice shows the id all the same.
  const copied = await navigator.clipboard?.writeText(keyOf(entry)).then(
    () => true,
    () => false,
  );
  notify(copied ? `Copied ${keyOf(entry)}.` : `Its id is ${keyOf(entry)}.`);
}

function UsedBy({ entry }: { entry: Entry }) {
  const uses = usesOf([entry]);
  if (!uses.length) return null;
  return (
    <details className="section" open>
      <summary>Used by</summary>
      <UseList uses={uses} />
    </details>
  );
}
