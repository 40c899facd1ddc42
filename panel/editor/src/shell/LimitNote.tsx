import { Lock } from "lucide-react";
import { mayBuildOn, mayRewordOn } from "../draft/limits";
import { type Entry, useDraft } from "../draft/store";
import { textsOf } from "../texts/entryTexts";
import { showTexts } from "../texts/search";

/** Tells an editor with limits why a page or an entry is locked, and what they can change of it. */
export function LimitNote({ page, entry }: { page: number; entry?: Entry }) {
  const words = useDraft(({ account }) => !mayBuildOn(page) && account.limits?.words);
  if (!words) return null;
  const hasTexts = mayRewordOn(page) && (!entry || textsOf(entry).length > 0);
  return (
    <p className="callout limit-note">
      <Lock />
      <span>
        This {entry ? "entry" : "page"} is read only here: you may edit {words}.
      </span>
      {hasTexts && (
        <button type="button" className="small" onClick={() => showTexts(page, entry)}>
          Edit its texts
        </button>
      )}
    </p>
  );
}
