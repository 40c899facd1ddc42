import { Box } from "lucide-react";
import { showDialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { attempt } from "../controls/notices";
import { may } from "../draft/store";
import type { PositionButtonProps } from "../extensions";

export default function PickPosition(props: PositionButtonProps) {
  if (!may("edit")) return null;
  async function open() {
    const { Picker } = await import("./Picker");
    showDialog(<Picker {...props} />);
  }
  return <IconButton icon={Box} label="Pick from the world" onClick={() => attempt(open)} />;
}
