import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "../controls/Link";
import { EntryMark, PageMark } from "../controls/marks";
import { attempt } from "../controls/notices";
import { changePage } from "../draft/edits";
import { entryRoute } from "../draft/route";
import { entriesOn, may, nameOf, typeOf, useDraft } from "../draft/store";
import { counted, titleOf } from "../draft/words";
import { restore } from "../inspector/entryActions";

export function Deleted() {
  const allPages = useDraft((state) => state.pages);
  const allEntries = useDraft((state) => state.entries);
  const pages = [...allPages.values()].filter((page) => page.deleted);
  const entries = [...allEntries.values()].filter((entry) => entry.deleted).reverse();
  return (
    <div className="screen">
      <h1>Deleted</h1>
      <p className="muted">
        {pages.length || entries.length
          ? "These are out of the draft. Restore one to have it back as it was."
          : "Nothing has been deleted. If a page or an entry ever is, restore it from here."}
      </p>
      <ul className="rows">
        {pages.map((page) => (
          <Row
            key={`page ${page.id}`}
            name={page.name}
            restore={() => changePage(page, { deleted: false })}
          >
            <PageMark type={page.type} />
            <span>
              <b>{page.name}</b>{" "}
              <span className="muted">
                Page with {counted(entriesOn(page.id).length, "entry", "entries")}
              </span>
            </span>
          </Row>
        ))}
        {entries.map((entry) => (
          <Row key={entry.id} name={nameOf(entry)} restore={() => restore(entry)}>
            <EntryMark type={typeOf(entry)} />
            <span>
              <Link to={entryRoute(entry.id)}>{nameOf(entry)}</Link>{" "}
              <span className="muted">
                {titleOf(entry)} on {allPages.get(entry.page)?.name}
              </span>
            </span>
          </Row>
        ))}
      </ul>
    </div>
  );
}

function Row(props: { name: string; restore(): unknown; children: ReactNode }) {
  return (
    <li className="line">
      {props.children}
      {may("edit") && (
        <button
          type="button"
          aria-label={`Restore ${props.name}`}
          onClick={() => attempt(props.restore)}
        >
          <RotateCcw /> Restore
        </button>
      )}
    </li>
  );
}
