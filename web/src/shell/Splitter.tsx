import type { Signal } from "@preact/signals";

const KEY_STEP = 24;

type Props = {
  label: string;
  edge: "left" | "right" | "top";
  size: Signal<number>;
  least: number;
  most: number;
};

/** A handle on one edge of its parent that resizes it, by dragging or with the arrow keys. */
export function Splitter({ label, edge, size, least, most }: Props) {
  const resize = (to: number) => (size.value = Math.round(Math.max(least, Math.min(most, to))));
  const paneOf = (event: Event) =>
    (event.currentTarget as Element).parentElement?.getBoundingClientRect();

  function drag(event: PointerEvent) {
    const pane = paneOf(event);
    if (!pane || !(event.currentTarget as Element).hasPointerCapture(event.pointerId)) return;
    const { clientX: x, clientY: y } = event;
    resize({ left: pane.right - x, right: x - pane.left, top: pane.bottom - y }[edge]);
  }

  function step(event: KeyboardEvent) {
    const keys = edge === "top" ? ["ArrowDown", "ArrowUp"] : ["ArrowRight", "ArrowLeft"];
    const pane = paneOf(event);
    if (!pane || !keys.includes(event.key)) return;
    event.preventDefault();
    const grows = (event.key === keys[1]) !== (edge === "right");
    resize((edge === "top" ? pane.height : pane.width) + (grows ? KEY_STEP : -KEY_STEP));
  }

  return (
    <div
      class={`splitter ${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === "top" ? "horizontal" : "vertical"}
      aria-valuenow={size.value}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={step}
    />
  );
}
