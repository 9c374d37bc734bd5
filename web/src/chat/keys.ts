/** Whether the key belongs to an input method. Safari gives the Enter that ends one only as 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** The row that an arrow key moves to in a list that wraps around. */
export function rowAfter(key: string, row: number, rows: number): number | undefined {
  if (key === "ArrowDown") return (row + 1) % rows;
  return key === "ArrowUp" ? (Math.max(row, 0) + rows - 1) % rows : undefined;
}
