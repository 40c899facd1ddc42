/** The icons and colours by which kinds of things are told apart. */
import {
  Box,
  CircleAlert,
  Clapperboard,
  Database,
  Funnel,
  Info,
  Lock,
  type LucideIcon,
  Package,
  Puzzle,
  TriangleAlert,
  Users,
  Workflow,
  Zap,
} from "lucide-react";
import type { EntryType, Page, Problem } from "../draft/store";

const FAMILIES = { puzzle: Puzzle, action: Zap, fact: Database, group: Users, audience: Funnel };

/** The class that gives an entry of this type its colour. */
export function familyOf(type: EntryType | undefined): string {
  if (!type) return "foreign";
  // It is played like a puzzle, though no reference may point at it as one.
  if (type.blueprint === "word_game") return "puzzle";
  return Object.keys(FAMILIES).find((role) => type.roles.includes(role)) ?? "other";
}

export function EntryMark({ type }: { type: EntryType | undefined }) {
  const family = familyOf(type);
  const Icon = FAMILIES[family as keyof typeof FAMILIES] ?? (type ? Box : Package);
  return <Icon className={`mark ${family}`} />;
}

export const PAGE_TYPES: Record<Page["type"], { icon: LucideIcon; family: string; holds: string }> =
  {
    manifest: { icon: Puzzle, family: "puzzle", holds: "Puzzles, areas and who may play them" },
    sequence: { icon: Workflow, family: "action", holds: "Actions and chains: what happens next" },
    static: { icon: Database, family: "fact", holds: "Facts and groups: what is remembered" },
    cinematic: { icon: Clapperboard, family: "foreign", holds: "Typewriter's cinematics" },
  };

export function PageMark({ type }: { type: Page["type"] }) {
  const { icon: Icon, family } = PAGE_TYPES[type];
  return <Icon className={`mark ${family}`} />;
}

export const LockMark = () => <Lock className="mark locked" role="img" aria-label="Read only" />;

const SEVERITIES = { error: CircleAlert, warning: TriangleAlert, note: Info };

export function SeverityMark({ severity }: { severity: Problem["severity"] | undefined }) {
  if (!severity) return null;
  const Icon = SEVERITIES[severity];
  return <Icon className={`mark ${severity}`} role="img" aria-label={severity} />;
}
