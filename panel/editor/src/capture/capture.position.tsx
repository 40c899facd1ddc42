import type { PositionButtonProps } from "../extensions";
import { CaptureButton } from "./CaptureButton";

export default function CapturePosition({ onChange }: PositionButtonProps) {
  return <CaptureButton label="Capture in game" onCapture={onChange} />;
}
