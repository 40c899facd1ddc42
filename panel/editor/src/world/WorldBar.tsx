/** The bar under a plan: whose world it shows, how old that is, and the ways to get more of it. */
import { FileBox, Paintbrush, RefreshCw } from "lucide-react";
import { useState } from "react";
import type { Cell } from "../board/cells";
import { showDialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { attempt } from "../controls/notices";
import { mayBuild, mayEditAll } from "../draft/limits";
import { when } from "../draft/words";
import { api, ask, root, type Shapes } from "../hub/client";
import { GoTo } from "./GoTo";
import { chooseLayout, LAYOUTS, type Layout, useLayout } from "./layout";
import type { Painter } from "./painting";
import { SchematicsDialog } from "./Schematics";
import { askAgain, useServer, type Walls, whyUnknown } from "./useWalls";
import { WorldInput } from "./WorldInput";

export interface WorldBarProps {
  walls: Walls;
  cursor: Cell;
  /** Shows another place. Without it, the view stays with its subject. */
  goTo?(cell: Cell): void;
  /** Without it, walls cannot be changed from here. */
  painter?: Painter;
}

const SPANS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const relative = new Intl.RelativeTimeFormat("en");

function ago(moment: string): string {
  const seconds = (Date.now() - Date.parse(moment)) / 1000;
  const span = SPANS.find(([, length]) => seconds >= length);
  return span ? relative.format(-Math.floor(seconds / span[1]), span[0]) : "just now";
}

function sourceOf({ server, sources, saved_at, read_at }: Shapes["Volume"]): string {
  const own = sources.includes("files") || sources.includes("survey");
  const drawn = [
    sources.includes("schematic") && "a schematic",
    sources.includes("paint") && "paint",
  ];
  const names = new Intl.ListFormat("en").format(
    [own && server, ...drawn].filter(Boolean) as string[],
  );
  const age = [saved_at && `saved ${ago(saved_at)}`, read_at && `checked ${ago(read_at)}`];
  return [`Walls from ${names}`, ...(own ? age : [])].filter(Boolean).join(" · ");
}

export function WorldBar({ walls, cursor, goTo, painter }: WorldBarProps) {
  const { about, page, world } = walls;
  const layout = useLayout((chosen) => chosen.layout);
  const [hasAsked, setAsked] = useState(false);
  const refresh = about?.refresh;
  async function askRefresh() {
    await ask(api.POST("/api/v1/world/refresh/", { body: { server: about?.server ?? "" } }));
    setAsked(true);
    askAgain();
  }
  const middle = { ...cursor, ...walls.focus, world };
  const trouble = walls.failure || (hasAsked && !refresh?.waiting && refresh?.problem);
  const reason = whyUnknown(walls, middle);
  const servers = about?.server ? [...new Set([...about.servers, about.server])] : [];
  return (
    <section className="world-bar" aria-label="World">
      <div className="world-source">
        {servers.length > 1 && (
          <select
            aria-label="Whose walls"
            value={about?.server ?? ""}
            onChange={(event) => useServer.setState({ name: event.target.value })}
          >
            {servers.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <p
          title={about?.saved_at ? `The server saved these blocks on ${when(about.saved_at)}.` : ""}
        >
          {!about ? (
            !trouble && "Reading the world…"
          ) : refresh?.waiting ? (
            `Waiting for ${about.server} to save…`
          ) : about.sources.length ? (
            sourceOf(about)
          ) : about.server ? (
            `No walls known. ${reason ?? ""}`
          ) : (
            <>
              No walls known. <a href={`${root}console/servers/`}>Link a server</a>, drop a .schem
              here, or paint them.
            </>
          )}
          {about?.sources.includes("files") && reason && <span> · Unknown here: {reason}</span>}
          {trouble && <span role="alert">{about ? ` · ${trouble}` : trouble}</span>}
        </p>
        {about?.linked && mayBuild() && (
          <button
            type="button"
            className="small"
            title="Have the server save, and read its world again"
            disabled={refresh?.waiting}
            onClick={() => attempt(askRefresh)}
          >
            <RefreshCw /> Refresh
          </button>
        )}
      </div>
      <div className="world-tools">
        {goTo && (
          <>
            <WorldInput
              {...{ page }}
              label="World"
              value={world}
              set={(name) => goTo({ ...middle, world: name })}
            />
            <GoTo {...{ page, world, goTo }} />
          </>
        )}
        {painter && mayEditAll() && (
          <>
            <IconButton
              icon={Paintbrush}
              label="Paint walls"
              aria-pressed={painter.isOn}
              onClick={painter.toggle}
            />
            <IconButton
              icon={FileBox}
              label="Schematics"
              onClick={() => showDialog(<SchematicsDialog />)}
            />
          </>
        )}
        <fieldset className="layouts" aria-label="View">
          {Object.entries(LAYOUTS).map(([each, title]) => (
            <button
              key={each}
              type="button"
              className="quiet"
              aria-pressed={each === layout}
              onClick={() => chooseLayout(each as Layout)}
            >
              {title}
            </button>
          ))}
        </fieldset>
      </div>
    </section>
  );
}
