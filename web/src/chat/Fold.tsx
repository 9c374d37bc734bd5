import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";

type Props = {
  summary: ComponentChildren;
  open: boolean;
  onToggle: (open: boolean) => void;
  children: ComponentChildren;
};

/** One quiet row that opens into details. */
export function Fold({ summary, open, onToggle, children }: Props) {
  return (
    <div class="chat-fold">
      <button aria-expanded={open} onClick={() => onToggle(!open)}>
        <ChevronRight size={13} aria-hidden />
        {summary}
      </button>
      {open && children}
    </div>
  );
}
