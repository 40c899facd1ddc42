import type { PositionButtonProps } from "../extensions";
import { useWorlds } from "../world/worlds";
import { CaptureButton } from "./CaptureButton";

export default function CapturePosition({ entry, onChange }: PositionButtonProps) {
  const servers = useWorlds(entry.page)?.servers;
  // A linked server reports no clicks.
  if (servers?.length && servers.every(({ linked }) => linked)) return null;
  return <CaptureButton label="Capture in game" onCapture={onChange} />;
}
