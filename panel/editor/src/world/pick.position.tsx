import { Box } from "lucide-react";
import { showDialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { attempt } from "../controls/notices";
import { mayBuildOn } from "../draft/limits";
import type { PositionButtonProps } from "../extensions";

export default function PickPosition(props: PositionButtonProps) {
  if (!mayBuildOn(props.entry.page)) return null;
  async function open() {
    const { Picker } = await import("./Picker");
    showDialog(<Picker {...props} />);
  }
  return <IconButton icon={Box} label="Pick from the world" onClick={() => attempt(open)} />;
}
