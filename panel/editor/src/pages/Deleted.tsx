import { MessageSquareText, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "../controls/Link";
import { EntryMark, PageMark } from "../controls/marks";
import { attempt } from "../controls/notices";
import { changePage } from "../draft/edits";
import { mayBuildOn, mayRewordSnippets } from "../draft/limits";
import { entryRoute } from "../draft/route";
import { entriesOn, nameOf, typeOf, useDraft } from "../draft/store";
import { write } from "../draft/sync";
import { counted, titleOf, valueInWords } from "../draft/words";
import { api, ask } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import { restore } from "../inspector/entryActions";

export function Deleted() {
  const allPages = useDraft((state) => state.pages);
  const allEntries = useDraft((state) => state.entries);
  const pages = [...allPages.values()].filter((page) => page.deleted);
  const entries = [...allEntries.values()].filter((entry) => entry.deleted).reverse();
  const { answer: snippets = [] } = useAnswer(
    () => ask(api.GET("/api/v1/snippets/deleted/")),
    useDraft((state) => state.snippets),
  );
  return (
    <div className="screen">
      <h1>Deleted</h1>
      <p className="muted">
        {pages.length || entries.length || snippets.length
          ? "These are out of the draft. Restore one to have it back as it was, with its links."
          : "Nothing has been deleted. If a page or an entry ever is, restore it from here."}
      </p>
      <ul className="rows">
        {pages.map((page) => (
          <Row
            key={`page ${page.id}`}
            name={page.name}
            isOwn={mayBuildOn(page.id)}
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
          <Row
            key={entry.id}
            name={nameOf(entry)}
            isOwn={mayBuildOn(entry.page)}
            restore={() => restore(entry)}
          >
            <EntryMark type={typeOf(entry)} />
            <span>
              <Link to={entryRoute(entry.id)}>{nameOf(entry)}</Link>{" "}
              <span className="muted">
                {titleOf(entry)} on {allPages.get(entry.page)?.name}
              </span>
            </span>
          </Row>
        ))}
        {snippets.map(({ key, value }) => (
          <Row
            key={`snippet ${key}`}
            name={key}
            isOwn={mayRewordSnippets()}
            restore={() => restoreSnippet(key, value)}
          >
            <MessageSquareText className="mark" />
            <span>
              <b>{key}</b> <span className="muted">Snippet that read: {valueInWords(value)}</span>
            </span>
          </Row>
        ))}
      </ul>
    </div>
  );
}

const restoreSnippet = (key: string, value: unknown) =>
  write(() => ask(api.PATCH("/api/v1/snippets/", { body: { key, was: null, value } })));

function Row(props: { name: string; isOwn: boolean; restore(): unknown; children: ReactNode }) {
  return (
    <li className="line">
      {props.children}
      {props.isOwn && (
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
