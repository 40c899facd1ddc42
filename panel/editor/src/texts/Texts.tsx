/** Every text that players see, in entries and in snippets, to search and to edit in place. */
import { useEffect, useMemo, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { liveEntries, livePages, typeOf, useDraft } from "../draft/store";
import { counted } from "../draft/words";
import { SnippetRow } from "../snippets/SnippetRow";
import { EntryRow } from "./EntryRow";
import { find, type Search, useSearch } from "./search";

const SHOWN = 40;

export function Texts() {
  const search = useSearch();
  const pages = useDraft(useShallow(livePages));
  const unknown = useDraft(() => liveEntries().filter((entry) => !typeOf(entry)).length);
  const occasion = useDraft(
    ({ snippets, types, verdict }) =>
      `${liveEntries().length} ${snippets.length} ${types.size} ${!verdict}`,
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: a text must not move as it is reworded.
  const hits = useMemo(() => find(search), [search, occasion]);
  const [limit, setLimit] = useState(SHOWN);
  useEffect(() => () => useSearch.setState(useSearch.getInitialState()), []);
  function narrow(change: Partial<Search>) {
    useSearch.setState(change);
    setLimit(SHOWN);
  }
  return (
    <div className="screen">
      <h1>Texts</h1>
      <p className="muted">
        The messages of entries, and the snippets, which belong to no entry. Players see a change
        once it is published.
      </p>
      <div className="text-search">
        <input
          type="search"
          aria-label="Search texts"
          placeholder="Search by words, or by the name of an entry or a snippet"
          value={search.query}
          onChange={({ target }) => narrow({ query: target.value })}
        />
        <select
          aria-label="Where to look"
          value={search.place}
          onChange={({ target }) => narrow({ place: target.value })}
        >
          <option value="">Everywhere</option>
          <option value="snippets">Snippets</option>
          {[...Map.groupBy(pages, ({ chapter }) => chapter)].map(([chapter, inside]) => (
            <optgroup key={chapter} label={chapter || "Pages"}>
              {inside.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      </div>
      <ul className="rows">
        {hits
          .slice(0, limit)
          .map((hit) =>
            "snippet" in hit ? (
              <SnippetRow key={`snippet ${hit.snippet}`} name={hit.snippet} />
            ) : (
              <EntryRow key={hit.entry} id={hit.entry} paths={hit.paths} />
            ),
          )}
      </ul>
      {!hits.length && (
        <p className="muted">No text matches. Try fewer words, or look everywhere.</p>
      )}
      {hits.length > limit && (
        <button type="button" onClick={() => setLimit(limit + SHOWN)}>
          Show more of the other {hits.length - limit}
        </button>
      )}
      {unknown > 0 && (
        <p className="muted">
          The hub does not know the type of {counted(unknown, "entry", "entries")}, so it cannot
          list the texts there.
        </p>
      )}
    </div>
  );
}
