/** The few pictures that the 3D view has, all drawn here. */
import { CanvasTexture, SRGBColorSpace } from "three";
import { GLYPHS, inkOn, type Look } from "../board/Token";

const SIZE = 64;

function drawn(draw: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  draw(canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

/** A faint edge, by which blocks can be counted. */
export const edged = () =>
  drawn((pen) => {
    pen.fillStyle = "#dedede";
    pen.fillRect(0, 0, SIZE, SIZE);
    pen.fillStyle = "#ffffff";
    pen.fillRect(2, 2, SIZE - 4, SIZE - 4);
  });

/** As the plan hatches what is unknown. */
export const hatched = () =>
  drawn((pen) => {
    pen.fillStyle = "#8891a318";
    pen.fillRect(0, 0, SIZE, SIZE);
    pen.strokeStyle = "#8891a360";
    pen.lineWidth = 3;
    pen.stroke(new Path2D(`M0 0L${SIZE} ${SIZE}`));
  });

/** A piece's glyph or text, for its top. */
export const emblem = ({ colour, glyph, text, angle = 0 }: Look) =>
  drawn((pen) => {
    const ink = glyph === "hole" ? colour : inkOn(colour);
    Object.assign(pen, { strokeStyle: ink, fillStyle: ink, lineWidth: 2, lineCap: "round" });
    Object.assign(pen, {
      font: "bold 14px sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    pen.translate(SIZE / 2, SIZE / 2);
    pen.scale(SIZE / 20, SIZE / 20);
    if (text) pen.fillText(text, 0, 1);
    pen.rotate((angle * Math.PI) / 180);
    pen.translate(-12, -12);
    if (glyph) pen.stroke(new Path2D(GLYPHS[glyph]));
  });
