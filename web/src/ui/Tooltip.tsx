import { useEffect, useState } from "preact/hooks";
import { Popover } from "./Popover";

const DELAY_MS = 500;

/** Shows the `data-tip` of whichever element is hovered or has the keyboard's focus. */
export function Tooltips() {
  const [target, setTarget] = useState<HTMLElement | null>(null);
  useEffect(() => {
    let timer: number | undefined;
    let current: HTMLElement | null = null;
    const aim = (element: HTMLElement | null) => {
      if (element === current) return;
      current = element;
      clearTimeout(timer);
      setTarget(null);
      if (element) timer = setTimeout(() => setTarget(element), DELAY_MS);
    };
    const enter = ({ target: at, type }: Event) => {
      if (!(at instanceof Element)) return;
      aim(type === "focusin" && !at.matches(":focus-visible") ? null : at.closest("[data-tip]"));
    };
    for (const type of ["pointerover", "focusin"]) addEventListener(type, enter);
    for (const type of ["pointerdown", "keydown", "wheel", "blur"]) {
      addEventListener(type, () => aim(null), { capture: true, passive: true });
    }
  }, []);
  if (!target?.isConnected) return null;
  const side = target.closest("[data-tips-beside]") ? "right" : "bottom";
  return (
    <Popover anchor={target} placement={side} role="tooltip" class="tooltip">
      {target.dataset.tip}
    </Popover>
  );
}
