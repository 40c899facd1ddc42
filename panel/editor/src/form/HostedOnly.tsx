/** The mark on whatever a linked Paper server does not have. */
export const HOSTED_ONLY = "Not on Paper servers";

export function HostedOnly() {
  return (
    <span className="tag" title="Only hosted play has this. A linked server ignores it.">
      {HOSTED_ONLY}
    </span>
  );
}
