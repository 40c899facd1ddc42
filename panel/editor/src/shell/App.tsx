import { Component, type ReactNode, useEffect, useState } from "react";
import { DialogOutlet } from "../controls/Dialog";
import { Notices } from "../controls/notices";
import { useRoute } from "../draft/route";
import { nameOf, useDraft } from "../draft/store";
import { Files } from "../files/Files";
import { Inspector } from "../inspector/Inspector";
import { ProblemsPanel } from "../inspector/problems";
import { Deleted } from "../pages/Deleted";
import { NoPage, PageScreen } from "../pages/PageScreen";
import { Releases } from "../publishing/Releases";
import { Texts } from "../texts/Texts";
import { Sidebar } from "./Sidebar";
import { TopBar, TroubleBanner } from "./TopBar";

const SCREENS = { texts: Texts, releases: Releases, files: Files, deleted: Deleted };

export function App() {
  const [showsProblems, showProblems] = useState(false);
  // What may be edited is read as things are drawn, so a change to it draws them afresh.
  const rights = useDraft(({ account }) => `${account.role} ${account.limits?.words}`);
  // On a narrow screen the pages are a drawer, which closes once something is picked.
  const [showsPages, showPages] = useState(false);
  useEffect(() => useRoute.subscribe(() => showPages(false)), []);
  return (
    <div className={showsPages ? "app shows-pages" : "app"}>
      <TopBar
        {...{ showsPages, showsProblems }}
        togglePages={() => showPages(!showsPages)}
        toggleProblems={() => showProblems(!showsProblems)}
      />
      <TroubleBanner />
      <Sidebar key={`sidebar ${rights}`} />
      <Workspace key={rights}>
        {showsProblems && <ProblemsPanel onClose={() => showProblems(false)} />}
      </Workspace>
      <DialogOutlet />
      <Notices />
    </div>
  );
}

function Workspace({ children }: { children: ReactNode }) {
  const route = useRoute();
  const entry = useDraft((state) => state.entries.get(route.entry ?? 0));
  const page = useDraft((state) => state.pages.get(entry?.page ?? route.page ?? 0));
  const Screen = route.screen && SCREENS[route.screen];
  const title = entry ? nameOf(entry) : (page?.name ?? "Editor");
  useEffect(() => {
    document.title = `${title} · Puzzlehub`;
  }, [title]);
  return (
    <>
      <main>
        <Guard subject={route}>
          {Screen ? (
            <Screen />
          ) : page && !page.deleted ? (
            <PageScreen page={page} entry={entry} />
          ) : (
            <NoPage />
          )}
        </Guard>
        {children}
      </main>
      {entry && (
        <Guard subject={entry}>
          <Inspector key={entry.id} entry={entry} />
        </Guard>
      )}
    </>
  );
}

type GuardProps = { subject: unknown; children: ReactNode };

/** Keeps a fault in one view from taking autosave and undo down with it. */
class Guard extends Component<GuardProps, { fault?: Error; subject?: unknown }> {
  override state: { fault?: Error; subject?: unknown } = {};

  static getDerivedStateFromError = (fault: Error) => ({ fault });

  static getDerivedStateFromProps({ subject }: GuardProps, state: { subject?: unknown }) {
    return subject === state.subject ? null : { subject, fault: undefined };
  }

  override componentDidCatch(fault: Error) {
    reportError(fault);
  }

  override render() {
    if (!this.state.fault) return this.props.children;
    return (
      <div className="empty" role="alert">
        <h2>This could not be shown</h2>
        <p>{this.state.fault.message}</p>
        <p>Your edits are safe. Undo the last one, or reload the page.</p>
      </div>
    );
  }
}
