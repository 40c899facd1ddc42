/** The icons and colours by which kinds of things are told apart. */
import {
  Activity,
  Bell,
  Box,
  CircleAlert,
  Clapperboard,
  Database,
  Funnel,
  Info,
  Lock,
  type LucideIcon,
  MessageSquare,
  Package,
  PersonStanding,
  Puzzle,
  Tag,
  TriangleAlert,
  UserRound,
  Users,
  Variable,
  Workflow,
  Zap,
} from "lucide-react";
import type { CSSProperties } from "react";
import type { EntryType, Page, Problem } from "../draft/store";

const FAMILIES = { puzzle: Puzzle, action: Zap, fact: Database, group: Users, audience: Funnel };

/** Extensions name icons of sets that the editor does not have, so their tags choose one. */
const BY_TAG = Object.entries({
  dialogue: MessageSquare,
  event: Bell,
  cinematic: Clapperboard,
  variable: Variable,
  entity_instance: PersonStanding,
  entity_activity: Activity,
  entity_data: Tag,
  speaker: UserRound,
});

/** The style that gives an extension's type its own colour. */
export const colouring = (type: EntryType | undefined) =>
  type?.colour ? ({ "--tone": type.colour } as CSSProperties) : undefined;

/** The class that gives an entry of this type its colour. */
export function familyOf(type: EntryType | undefined): string {
  if (!type) return "foreign";
  // It is played like a puzzle, though no reference may point at it as one.
  if (type.blueprint === "word_game") return "puzzle";
  return Object.keys(FAMILIES).find((role) => type.roles.includes(role)) ?? "other";
}

export function EntryMark({ type }: { type: EntryType | undefined }) {
  const family = familyOf(type);
  const tagged = BY_TAG.find(([tag]) => type?.tags.includes(tag))?.[1];
  const Icon = tagged ?? FAMILIES[family as keyof typeof FAMILIES] ?? (type ? Box : Package);
  return <Icon className={`mark ${family}`} style={colouring(type)} />;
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
