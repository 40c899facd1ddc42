import { Download, FileUp } from "lucide-react";
import { useState } from "react";
import { FormDialog, showDialog } from "../controls/Dialog";
import { notify } from "../controls/notices";
import { mayEditAll } from "../draft/limits";
import { go } from "../draft/route";
import { livePages, may, useDraft } from "../draft/store";
import { write } from "../draft/sync";
import { api, ask, Refusal, root, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { askServers } from "../publishing/Rollout";
import { askToPlace } from "../world/Schematics";
import { Extensions } from "./Extensions";

export function Files() {
  const release = useDraft((state) => state.verdict?.release);
  const [server, setServer] = useState("");
  return (
    <div className="screen">
      <h1>Import and export</h1>
      <h2>Import from Typewriter</h2>
      {mayEditAll() ? (
        <label className="drop">
          <FileUp />
          <b>Drop a zip or .tar.gz of plugins/Typewriter here, or choose one</b>
          <span className="muted">
            An archive of plugins/ or of the whole server works too, and so does one file or an
            extension's jar. Include the server's usercache.json for players' names. You see what
            would change first, and an import deletes nothing.
          </span>
          <input
            type="file"
            accept=".zip,.gz,.tgz,.tar,.json,.yml,.yaml,.jar"
            multiple
            onChange={({ target }) => {
              askToImport([...(target.files ?? [])]);
              target.value = "";
            }}
          />
        </label>
      ) : (
        <p className="muted">
          An import can change the whole draft, which you may not. Ask an owner.
        </p>
      )}
      <h2>Export for Typewriter</h2>
      <p className="muted">
        {release
          ? `Release ${release} with facts and statistics, as a zip to unpack in plugins/Typewriter. Entries that are switched off, areas and the word game are left out. References to them stay and lead nowhere; puzzlehub-export.txt in the zip has the details.`
          : "An export holds the live release. Publish the draft first."}
      </p>
      {!!release && (
        <div className="export">
          <ServerChoice label="Pages of" value={server} set={setServer} />
          <a
            className="button"
            download
            href={`${root}api/v1/export/${server && `?${new URLSearchParams({ server })}`}`}
          >
            <Download /> Download
          </a>
        </div>
      )}
      <Extensions />
    </div>
  );
}

function ServerChoice(props: { label: string; value: string; set(server: string): void }) {
  const { answer: servers = [] } = useAnswer(askServers);
  if (!servers.length) return null;
  return (
    <label>
      {props.label}
      <select value={props.value} onChange={(event) => props.set(event.target.value)}>
        <option value="">The whole network</option>
        {servers.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

const isJar = (file: File) => /\.jar$/i.test(file.name);
const ONE_AT_A_TIME = "Drop one file at a time, or several jars. To import a folder, zip it first.";

function askToImport(files: File[]): void {
  if (files.length > 1 && !files.every(isJar)) notify(ONE_AT_A_TIME, true);
  else if (files.length) showDialog(<ImportDialog files={files} />);
}

/** A file may be dropped anywhere in the editor. */
export function listenForDrops(): void {
  const hasFile = (event: DragEvent) => event.dataTransfer?.types.includes("Files") && mayEditAll();
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    const { files, items } = event.dataTransfer as DataTransfer;
    if (!files[0] || items[0]?.webkitGetAsEntry()?.isDirectory) notify(ONE_AT_A_TIME, true);
    else if (files.length === 1 && /\.(schem|schematic|litematic)$/i.test(files[0].name))
      askToPlace(files[0]);
    else askToImport([...files]);
  });
}

/** One report of several jars. A broken one is named, and the rest count. */
async function importJars(files: File[], send: (file: File) => Promise<Shapes["ImportReport"]>) {
  const tally = { what: "Extensions", found: 0, changed: 0 };
  const notes: string[] = [];
  for (const file of files) {
    try {
      const report = await send(file);
      tally.found += 1;
      tally.changed += report.tallies.some(({ changed }) => changed) ? 1 : 0;
      notes.push(...report.notes);
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 400)) throw error;
      notes.push(error.message.replace("Nothing was imported.", "It is left out."));
    }
  }
  return {
    pages: [],
    tallies: [tally],
    notes,
    has_staging: false,
    staged: 0,
    has_live_data: false,
  };
}

function ImportDialog({ files }: { files: File[] }) {
  const name = files.length > 1 ? `${files.length} jars` : files[0]?.name;
  const [server, setServer] = useState("");
  const [staging, setStaging] = useState(false);
  const [pagesOnly, setPagesOnly] = useState(false);
  const send = (dryRun: boolean) =>
    files[1]
      ? importJars(files, (file) => sendOne(file, dryRun))
      : sendOne(files[0] as File, dryRun);
  function sendOne(file: File, dryRun: boolean) {
    const form = new FormData();
    form.set("file", file);
    const choices = { server, staging, pages_only: pagesOnly, dry_run: dryRun };
    for (const [name, value] of Object.entries(choices)) {
      if (value) form.set(name, String(value));
    }
    return ask(
      api.POST("/api/v1/import/", { body: { file: file.name }, bodySerializer: () => form }),
    );
  }
  const options = `${staging} ${pagesOnly} ${server}`;
  const { answer, failure } = useAnswer(async () => ({ options, ...(await send(true)) }), options);
  const report = answer?.options === options ? answer : undefined;
  async function confirm() {
    await write(() => send(false));
    if (files.every(isJar)) return notify(`Imported ${name}. Ctrl+K now offers the new types.`);
    go({ page: livePages().at(-1)?.id });
    notify(`Imported ${name}. Pages are in the draft until you publish.`);
  }
  return (
    <FormDialog
      title={`Import ${name}`}
      className="wide"
      action="Import"
      disabled={!report?.tallies.some(({ changed }) => changed)}
      onSubmit={confirm}
    >
      <ServerChoice label="These files are from" value={server} set={setServer} />
      {may("moderate") &&
        (pagesOnly || answer?.has_live_data || (failure && !files.every(isJar))) && (
          <label className="check">
            <input type="checkbox" checked={pagesOnly} onChange={() => setPagesOnly(!pagesOnly)} />
            Import the pages only, without statistics, facts or players' names
          </label>
        )}
      {(staging || !!answer?.staged) && (
        <label className="check">
          <input type="checkbox" checked={staging} onChange={() => setStaging(!staging)} />
          Take the copy in Typewriter's panel (staging/) in place of what the server plays (pages/)
        </label>
      )}
      {failure && (
        <p className="callout error" role="alert">
          {failure}
        </p>
      )}
      {report ? <Report report={report} /> : !failure && <p className="muted">Reading it…</p>}
    </FormDialog>
  );
}

function Report({ report }: { report: Shapes["ImportReport"] }) {
  const tallies = report.tallies.filter(({ found }) => found);
  return (
    <>
      <table hidden={!tallies.length}>
        <thead>
          <tr>
            <th>What</th>
            <th>In the file</th>
            <th>New or changed</th>
          </tr>
        </thead>
        <tbody>
          {tallies.map(({ what, found, changed }) => (
            <tr key={what}>
              <td>{what}</td>
              <td>{found.toLocaleString()}</td>
              <td>{changed.toLocaleString()}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {!tallies.some(({ changed }) => changed) && (
        <p>{tallies.length ? "The hub has all of this already." : "There is nothing to import."}</p>
      )}
      {report.pages
        .filter(({ change }) => change !== "unchanged")
        .map((page, index) => (
          <details key={index}>
            <summary>
              Page {page.name}: {page.change.replace("_", " ")}
            </summary>
            <p className="muted">
              {page.entries.map(({ name, change }) => `${name} (${change})`).join(", ") ||
                "No entry changes."}
            </p>
          </details>
        ))}
      {report.notes.map((note) => (
        <p key={note} className="callout">
          {note}
        </p>
      ))}
    </>
  );
}
