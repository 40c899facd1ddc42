/** Entries as Typewriter stores them. */
export const at = (x: number, y = 64, z = -20) => ({ world: "world", x, y, z, yaw: 0, pitch: 0 });

export const lever = (x: number, orderIndex: number) => ({ position: at(x), orderIndex });

export const door = () => ({
  id: "door",
  name: "door",
  type: "puzzle_lever_order",
  message: "Open",
  center: at(10),
  timeLimit: 30,
  levers: [lever(10, 0), lever(12, 1), lever(14, 2)],
  triggers: ["a", "b"],
});

export const action = (id: string) => ({ id, name: id, type: "simple_message" });

/** As the form moves a row: the numbers stay with the places. */
export const moved = <Row extends { orderIndex: number }>(rows: Row[], from: number, to: number) =>
  rows
    .toSpliced(from, 1)
    .toSpliced(to, 0, rows[from] as Row)
    .map((row, place) => ({ ...row, orderIndex: rows[place]?.orderIndex ?? 0 }));
