import { ArrowDownUp, MessageSquareText, Plus, Tags, Trash2 } from "lucide-react";
import { memo } from "react";
import { useShallow } from "zustand/react/shallow";
import { IconButton } from "../controls/IconButton";
import { Link } from "../controls/Link";
import { EntryMark, LockMark, PageMark, SeverityMark } from "../controls/marks";
import { covers, mayBuild, partsOf } from "../draft/limits";
import { useRoute } from "../draft/route";
import { entriesOn, livePages, nameOf, type Page, typeOf, useDraft } from "../draft/store";
import { allProblems, problemsOf, worstOf } from "../inspector/problems";
import { askForPage } from "../pages/PageDialog";
import { Colleagues } from "./Colleagues";

export const SCREENS = [
  { screen: "texts", label: "Texts", icon: MessageSquareText },
  { screen: "releases", label: "Releases", icon: Tags },
  { screen: "files", label: "Import and export", icon: ArrowDownUp },
  { screen: "deleted", label: "Deleted", icon: Trash2 },
] as const;

export const Sidebar = memo(() => {
  const pages = useDraft(useShallow(livePages));
  const open = useRoute((route) => route.screen);
  const limits = useDraft(({ account }) => account.limits);
  return (
    <nav id="pages" className="sidebar" aria-label="Pages">
      <header>
        <h2>Pages</h2>
        {mayBuild() && <IconButton icon={Plus} label="New page" onClick={() => askForPage()} />}
      </header>
      {limits && <p className="limits">You may edit {limits.words}.</p>}
      <div className="scroll">
        <Chapter pages={pages} depth={0} />
        {!pages.length && mayBuild() && (
          <p className="muted">Pages keep your entries in order. Add one with +.</p>
        )}
      </div>
      <footer>
        {SCREENS.map(({ screen, label, icon: Icon }) => (
          <Link key={screen} to={{ screen }} aria-current={screen === open}>
            <Icon /> {label}
          </Link>
        ))}
      </footer>
    </nav>
  );
});

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Pages, under the part of their dotted chapter at this depth. */
function Chapter({ pages, depth }: { pages: Page[]; depth: number }) {
  const groups = Map.groupBy(pages, (page) => partsOf(page.chapter)[depth] ?? "");
  const chapters = [...groups].filter(([name]) => name).sort(([a], [b]) => byName(a, b));
  return (
    <ul>
      {groups
        .get("")
        ?.sort((a, b) => byName(a.name, b.name))
        .map((page) => (
          <PageItem key={page.id} page={page} />
        ))}
      {chapters.map(([name, inside]) => (
        <li key={name}>
          <details open>
            <summary>{name}</summary>
            <Chapter pages={inside} depth={depth + 1} />
          </details>
        </li>
      ))}
    </ul>
  );
}

function PageItem({ page }: { page: Page }) {
  const isOpen = useRoute((route) => route.page === page.id);
  const severity = useDraft((state) =>
    worstOf(allProblems(state).filter((problem) => problem.page === page.id)),
  );
  return (
    <li>
      <Link to={{ page: page.id }} aria-current={isOpen && "page"}>
        <PageMark type={page.type} />
        <span>{page.name}</span>
        <Colleagues page={page.id} />
        {!covers(page.chapter) && <LockMark />}
        <SeverityMark severity={severity} />
      </Link>
      {isOpen && <EntryItems page={page.id} />}
    </li>
  );
}

function EntryItems({ page }: { page: number }) {
  const ids = useDraft(useShallow(() => entriesOn(page).map((entry) => entry.id)));
  return (
    <ul className="entries">
      {ids.map((id) => (
        <EntryItem key={id} id={id} />
      ))}
    </ul>
  );
}

const EntryItem = memo(({ id }: { id: number }) => {
  const entry = useDraft((state) => state.entries.get(id));
  const severity = useDraft((state) => worstOf(problemsOf(state, id)));
  const isOpen = useRoute((route) => route.entry === id);
  const view = useRoute((route) => route.view);
  if (!entry) return null;
  return (
    <li>
      <Link to={{ page: entry.page, entry: id, view }} aria-current={isOpen}>
        <EntryMark type={typeOf(entry)} />
        <span className={entry.enabled ? undefined : "off"}>{nameOf(entry)}</span>
        <SeverityMark severity={severity} />
      </Link>
    </li>
  );
});
