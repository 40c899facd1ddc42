import {
  Check,
  CircleUser,
  CloudCheck,
  CloudOff,
  Gauge,
  LoaderCircle,
  LogOut,
  PanelLeft,
  Redo2,
  Search,
  SunMoon,
  Trophy,
  Undo2,
} from "lucide-react";
import { IconButton } from "../controls/IconButton";
import { Link } from "../controls/Link";
import { Menu, MenuItem } from "../controls/Menu";
import { SeverityMark } from "../controls/marks";
import { entryRoute } from "../draft/route";
import { type Draft, draft, may, nameOf, useDraft } from "../draft/store";
import { saveNow } from "../draft/sync";
import { redo, undo, useUndo } from "../draft/undo";
import { counted } from "../draft/words";
import { csrfToken, root } from "../hub/client";
import { useFaults, worstOf } from "../inspector/problems";
import { PublishButton } from "../publishing/Publish";
import { isClash } from "../snippets/rewording";
import { Colleagues } from "./Colleagues";
import { openPalette } from "./Palette";

const icon = document.getElementById("editor")?.dataset.icon;

interface Props {
  showsPages: boolean;
  showsProblems: boolean;
  togglePages(): void;
  toggleProblems(): void;
}

export function TopBar({ showsPages, showsProblems, togglePages, toggleProblems }: Props) {
  const canUndo = useUndo((steps) => steps.done.length > 0);
  const canRedo = useUndo((steps) => steps.undone.length > 0);
  const problems = useFaults();
  const isChecked = useDraft((state) => state.verdict !== null);
  const { name, role, limits } = useDraft((state) => state.account);
  return (
    <header className="top-bar">
      <IconButton
        className="icon narrow-only"
        icon={PanelLeft}
        label="Pages"
        aria-expanded={showsPages}
        onClick={togglePages}
      />
      <a className="brand" href={root}>
        <img src={icon} alt="" width="22" height="22" />
        Puzzlehub
      </a>
      <button type="button" className="find" title="Find or add" onClick={openPalette}>
        <Search /> <span>Find or add…</span> <kbd>Ctrl K</kbd>
      </button>
      {may("edit") && (
        <>
          <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={undo} />
          <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={redo} />
        </>
      )}
      <SaveStatus />
      <Colleagues />
      <button
        type="button"
        className="quiet"
        aria-expanded={showsProblems}
        onClick={toggleProblems}
      >
        {problems.length ? (
          <SeverityMark severity={worstOf(problems)} />
        ) : (
          isChecked && <Check className="mark good" />
        )}
        {!isChecked
          ? "Checking…"
          : problems.length
            ? counted(problems.length, "problem")
            : "No problems"}
      </button>
      <PublishButton />
      <Menu label="Account" icon={CircleUser}>
        <p className="muted">
          {name}, {role}
          {limits && `, for ${limits.words}`}
        </p>
        <a href={`${root}console/`}>
          <Gauge /> Console
        </a>
        <a href={root}>
          <Trophy /> Leaderboards
        </a>
        <MenuItem icon={SunMoon} label="Switch dark and light" run={switchTheme} />
        <MenuItem icon={LogOut} label="Sign out" run={signOut} />
      </Menu>
    </header>
  );
}

const THEME = "puzzlehub:theme";

export function applyTheme(): void {
  const theme = localStorage.getItem(THEME);
  if (theme) document.documentElement.dataset.theme = theme;
}

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
  localStorage.setItem(
    THEME,
    (localStorage.getItem(THEME) ?? system) === "dark" ? "light" : "dark",
  );
  applyTheme();
}

async function signOut(): Promise<void> {
  await saveNow();
  const headers = { "X-CSRFToken": csrfToken() };
  await fetch(`${root}accounts/logout/`, { method: "POST", headers });
  location.assign(root);
}

const isRefused = ({ holds, rewordings }: Draft) =>
  holds.size > 0 || [...rewordings.values()].some((edit) => edit.refusal);

/** The hub's reason for the first edit that is held, unless that one is a clash. */
function firstRefusal({ holds, rewordings, snippets }: Draft): string | undefined {
  const [hold] = holds.values();
  if (hold) return hold.refusal;
  const [key, edit] = [...rewordings].find(([, each]) => each.refusal) ?? [];
  const saved = snippets.find((snippet) => snippet.key === key)?.value;
  return edit && !isClash(edit, saved) ? edit.refusal : undefined;
}

/** It says "Saved" only once the hub has answered, which it does after the commit. */
function statusOf(state: Draft) {
  if (state.bases.size || state.rewordings.size || state.writing) {
    return state.trouble || isRefused(state) ? "Not saved" : "Saving…";
  }
  return may("edit") ? "Saved" : "Read only";
}

function SaveStatus() {
  const status = useDraft(statusOf);
  const Icon = {
    "Not saved": CloudOff,
    "Saving…": LoaderCircle,
    Saved: CloudCheck,
    "Read only": CloudCheck,
  }[status];
  return (
    <span className={status === "Not saved" ? "save-status error" : "save-status"} role="status">
      <Icon />
      {status}
    </span>
  );
}

/** Says why edits are not reaching the hub, and what to do about it. */
export function TroubleBanner() {
  const trouble = useDraft((state) => state.trouble);
  const held = useDraft((state) => state.entries.get([...state.holds.keys()][0] ?? 0));
  const refused = useDraft(isRefused);
  const refusal = useDraft(firstRefusal);
  if (!trouble && !refused) return null;
  return (
    <p className="banner" role="alert">
      {trouble === "unreachable" &&
        "The hub cannot be reached. Keep working: your edits stay in this browser and are saved when it is back."}
      {trouble === "forbidden" &&
        `As ${draft().account.role} you may not edit. Your unsaved edits stay in this browser.`}
      {trouble === "signed out" && (
        <>
          You are signed out.{" "}
          <a href={`${root}accounts/login/?next=${root}`} target="_blank" rel="noopener">
            Sign in again in a new tab
          </a>
          , and your edits here are saved.
        </>
      )}
      {!trouble && (
        <>
          Your edit to{" "}
          {held ? (
            <Link to={entryRoute(held.id)}>{nameOf(held)}</Link>
          ) : (
            <Link to={{ screen: "texts" }}>a snippet</Link>
          )}{" "}
          {refusal ? `is not saved. ${refusal}` : "is not saved until you choose what to keep."}
        </>
      )}
    </p>
  );
}
