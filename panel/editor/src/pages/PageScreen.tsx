/** The middle of the editor: a page's graph, or another view of its open entry. */
import { ClipboardPaste, Plus, Settings2, Trash2 } from "lucide-react";
import { lazy, Suspense } from "react";
import { Link } from "../controls/Link";
import { Menu, MenuItem } from "../controls/Menu";
import { PAGE_TYPES, PageMark } from "../controls/marks";
import { mayBuild, mayBuildOn, mayEditAll } from "../draft/limits";
import { go, useRoute } from "../draft/route";
import {
  type Entry,
  entriesOn,
  isLive,
  livePages,
  type Page,
  typeOf,
  useDraft,
} from "../draft/store";
import { entryViews } from "../extensions";
import { PageGraph } from "../graph/PageGraph";
import { paste } from "../inspector/entryActions";
import { LimitNote } from "../shell/LimitNote";
import { askToAddEntry } from "../shell/Palette";
import { askForPage, askToDeletePage } from "./PageDialog";

const PageWorld = lazy(() => import("../world/PageWorld"));
const WORLD = { id: "world", title: "World" };

export function PageScreen({ page, entry }: { page: Page; entry?: Entry }) {
  const wanted = useRoute((route) => route.view);
  const isEmpty = useDraft(() => entriesOn(page.id).length === 0);
  const views =
    entry && isLive(entry) ? entryViews.filter((view) => view.appliesTo(entry, typeOf(entry))) : [];
  const view = views.find(({ id }) => id === wanted);
  return (
    <>
      <header className="page-head">
        <PageMark type={page.type} />
        <h1>{page.name}</h1>
        {page.servers && (
          <span className="tag">Runs on {page.servers.join(", ") || "no server"}</span>
        )}
        {mayBuildOn(page.id) && (
          <Menu label="Page actions">
            <MenuItem
              icon={Settings2}
              label="Rename, move, choose servers"
              run={() => askForPage(page)}
            />
            <MenuItem
              icon={ClipboardPaste}
              label="Paste entries"
              keys="Ctrl V"
              run={() => paste(page.id)}
            />
            <MenuItem icon={Trash2} label="Delete page" run={() => askToDeletePage(page)} />
          </Menu>
        )}
        <nav className="tabs" aria-label="Views">
          {[{ id: undefined, title: "Graph" }, ...views, WORLD].map(({ id, title }) => (
            <Link
              key={title}
              to={{ page: page.id, entry: entry?.id, view: id }}
              aria-current={id === (wanted === WORLD.id ? wanted : view?.id)}
            >
              {title}
            </Link>
          ))}
        </nav>
        {mayBuildOn(page.id) && (
          <button type="button" aria-label="Add entry" title="Add entry" onClick={askToAddEntry}>
            <Plus /> <span className="if-wide">Add entry</span>
          </button>
        )}
      </header>
      {!entry && <LimitNote page={page.id} />}
      <div className="canvas">
        {view && entry ? (
          <Suspense>
            <view.Component key={entry.id} entry={entry} />
          </Suspense>
        ) : wanted === WORLD.id ? (
          <Suspense>
            <PageWorld key={page.id} page={page.id} entry={entry} />
          </Suspense>
        ) : isEmpty ? (
          <div className="empty">
            <PageMark type={page.type} />
            <h2>This page is empty</h2>
            <p>{PAGE_TYPES[page.type].holds}.</p>
            {mayBuildOn(page.id) && (
              <button type="button" className="primary" onClick={askToAddEntry}>
                Add its first entry
              </button>
            )}
          </div>
        ) : (
          <PageGraph page={page.id} />
        )}
      </div>
    </>
  );
}

export function NoPage() {
  const missing = useRoute((route) => route.missing);
  const isNew = useDraft(() => livePages().length === 0);
  if (missing !== undefined || !isNew) {
    return (
      <div className="empty">
        <h1>{missing === undefined ? "No page is open" : `There is no entry ${missing}`}</h1>
        <p>
          Pick a page, search with <kbd>Ctrl K</kbd>, or look under{" "}
          <Link to={{ screen: "deleted" }}>Deleted</Link>.
        </p>
      </div>
    );
  }
  return (
    <div className="empty">
      <PageMark type="manifest" />
      <h1>Build your first puzzle</h1>
      <p>
        {mayBuild()
          ? "Pick a type of puzzle, place its pieces, say what it rewards, and publish. Players see nothing until you do."
          : "There are no pages yet. An editor, a publisher or an owner can add some."}
      </p>
      {mayBuild() && (
        <div className="line">
          <button type="button" className="primary" onClick={askToAddEntry}>
            Add a puzzle
          </button>
          {mayEditAll() && (
            <button type="button" onClick={() => go({ screen: "files" })}>
              Import from Typewriter
            </button>
          )}
        </div>
      )}
    </div>
  );
}
