/** The types of entry, which change as servers gain and lose extensions. */
import { api, ask, type Shapes } from "../hub/client";
import { draft, useDraft } from "./store";

export const askCatalog = () => ask(api.GET("/api/v1/entry-types/"));

export function takeCatalog({ types, older_types, definitions, ...rest }: Shapes["Catalog"]): void {
  useDraft.setState({
    types: new Map(types.map((type) => [type.blueprint, type])),
    olderTypes: Map.groupBy(older_types, (type) => type.blueprint),
    definitions,
    catalog: rest,
    // Their links and handles follow from their types, so the graph must be planned again.
    entries: new Map(draft().entries),
  });
}

/** Each check of the draft says which extensions it was made with. */
export function followCatalog(): void {
  let asked: unknown;
  useDraft.subscribe(({ verdict, catalog }) => {
    if (!verdict || verdict === asked || verdict.extensions === catalog.extensions) return;
    asked = verdict;
    askCatalog().then(takeCatalog, () => {
      // The next change tries again. Autosave already says that the hub is out of reach.
      asked = undefined;
    });
  });
}
