/** A piece or a block as it is drawn, in a square of 24 units. */
const ring = (r: number) => `M${12 - r} 12a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Those that point, point north. */
export const GLYPHS = {
  lever: "M7 18h10v-3H7zM12 15L8.5 7.5M8 6.5v.1",
  flipped: "M7 18h10v-3H7zM12 15l3.5-7.5M16 6.5v.1",
  button: "M7.5 9.5h9v5h-9z",
  bricks: "M6 6h12v12H6zM6 12h12M13.5 6v6M10.5 12v6",
  hole: "M8 8l8 8M16 8l-8 8",
  emitter: "M12 18V6M7.5 10.5L12 6l4.5 4.5",
  upright: `${ring(5)}M12 12v.1`,
  mirror: "M6.5 17h11M12 14V6.5M9 9.5l3-3 3 3",
  glass: "M7 13l6-6M11 17l6-6",
  receiver: ring(5.5) + ring(1.5),
  plate: "M6 17.5h12M12 6v7M9 10.5l3 3 3-3",
  dial: `${ring(6.5)}M12 15V9M10 10.5l2-2 2 2`,
  pedestal: "M8 18h8M10 18v-4h4v4M8 14h8M12 5.5l2.5 2.75L12 11 9.5 8.25z",
  corner: "M8 16V8h8",
  brush: "M17 7l-6 6M7 17c3 0 4-1 4-4c-3 0-4 1-4 4",
};

export interface Look {
  /** As #rrggbb, or "transparent" for an empty cell. */
  colour: string;
  material?: string;
  glyph?: keyof typeof GLYPHS;
  /** In place of a glyph. */
  text?: string;
  /** The glyph's, in degrees clockwise. */
  angle?: number;
  badge?: number | string;
  round?: boolean;
  /** Marked as one that players cannot turn. */
  pinned?: boolean;
}

export function inkOn(colour: string): string {
  const [r = 0, g = 0, b = 0] = [1, 3, 5].map((at) =>
    Number.parseInt(colour.slice(at, at + 2), 16),
  );
  return 0.299 * r + 0.587 * g + 0.114 * b > 115 ? "#14161a" : "#ffffff";
}

export function Token({ look }: { look: Look }) {
  const { colour, glyph, text, angle = 0, badge, round, pinned } = look;
  if (colour === "transparent") {
    return <rect className="vacant" x="2" y="2" width="20" height="20" rx="3" />;
  }
  const sunken = glyph === "hole";
  const ink = sunken ? colour : inkOn(colour);
  return (
    <>
      <rect
        className={sunken ? "sunken" : "face"}
        {...{ x: 1.5, y: 1.5, width: 21, height: 21, rx: round ? 10.5 : 3.5 }}
        {...(sunken ? { stroke: colour } : { fill: colour })}
      />
      {glyph && (
        <path
          className="glyph"
          d={GLYPHS[glyph]}
          stroke={ink}
          transform={`rotate(${angle} 12 12)`}
        />
      )}
      {pinned && <path className="glyph" d="M5 5v.1M19 5v.1M5 19v.1M19 19v.1" stroke={ink} />}
      {text && (
        <text x="12" y="12" fontSize="12" fill={ink}>
          {text}
        </text>
      )}
      {badge !== undefined && (
        <g className="badge">
          <circle cx="20" cy="4" r="5" />
          <text x="20" y="4" fontSize="6.5">
            {badge}
          </text>
        </g>
      )}
    </>
  );
}

/** A token in a line of text. */
export function Chip({ look }: { look: Look }) {
  return (
    <svg className="chip" viewBox="0 0 24 24" aria-hidden="true">
      <Token look={{ ...look, badge: undefined }} />
    </svg>
  );
}
