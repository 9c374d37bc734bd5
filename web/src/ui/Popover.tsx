import { autoUpdate, computePosition, flip, offset, shift } from "@floating-ui/dom";
import type { Placement, ReferenceElement } from "@floating-ui/dom";
import type { ComponentProps } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export type Anchor = ReferenceElement;

export const pointAnchor = (x: number, y: number): Anchor => ({
  getBoundingClientRect: () => new DOMRect(x, y, 0, 0),
});

type Props = Omit<ComponentProps<"div">, "class" | "ref"> & {
  anchor: Anchor;
  placement?: Placement;
  class?: string;
  /** Called on Escape and on a press outside both the popover and its anchor. */
  onClose?: () => void;
};

/** A box beside `anchor`, above everything else, for as long as it is rendered. */
export function Popover(props: Props) {
  const { anchor, placement = "bottom-start", onClose, class: extra = "", ...rest } = props;
  const box = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element?.isConnected) return undefined;
    if (!element.matches(":popover-open")) element.showPopover();
    const middleware = [offset(5), flip({ padding: 8 }), shift({ padding: 8, crossAxis: true })];
    return autoUpdate(anchor, element, async () => {
      const at = await computePosition(anchor, element, {
        placement,
        middleware,
        strategy: "fixed",
      });
      Object.assign(element.style, { left: `${at.x}px`, top: `${at.y}px` });
    });
  }, [anchor, placement]);

  useLayoutEffect(() => {
    if (!onClose) return undefined;
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    const press = (event: PointerEvent) => {
      if (!event.composedPath().some((at) => at === box.current || at === anchor)) onClose();
    };
    const key = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      onClose();
    };
    addEventListener("pointerdown", press, options);
    addEventListener("keydown", key, options);
    return () => stop.abort();
  }, [anchor, onClose]);

  return <div ref={box} popover="manual" class={`popover ${extra}`} {...rest} />;
}
