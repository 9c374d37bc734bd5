/** Whether the key belongs to an input method. Safari gives the Enter that ends one only as 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** Whether a click or a key asks for a new tab. */
export const wantsNewTab = (event: MouseEvent | KeyboardEvent) => event.ctrlKey || event.metaKey;

/** The row that an arrow key moves to in a list that wraps around. */
export function rowAfter(key: string, row: number, rows: number): number | undefined {
  if (key === "ArrowDown") return (row + 1) % rows;
  return key === "ArrowUp" ? (Math.max(row, 0) + rows - 1) % rows : undefined;
}

/** Moves the focus among the `selector`s inside the listening element. Whether it took the key. */
export function focusByArrows(event: KeyboardEvent, selector: string): boolean {
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
  const next = rowAfter(event.key, stops.indexOf(event.target as HTMLElement), stops.length);
  if (next === undefined) return false;
  stops[next]?.focus();
  event.preventDefault();
  return true;
}
