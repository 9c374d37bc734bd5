import { ChartPie } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../ui/Button";
import { Popover } from "../ui/Popover";
import "./models.css";
import type { ContextPart, ContextSpent } from "./types";

const PARTS: [ContextPart, string][] = [
  ["system", "System prompt"],
  ["tools", "Tools"],
  ["memory", "Memory"],
  ["history", "Earlier turns"],
  ["notes", "Your notes"],
  ["question", "Question"],
  ["answer", "Room for the answer"],
];

export function ContextView({ spent }: { spent: ContextSpent }) {
  const used = PARTS.reduce((sum, [part]) => sum + spent[part], 0);
  const unused = Math.max(spent.size - used, 0);
  return (
    <div class="context-view">
      <div class="context-bar" aria-hidden>
        {PARTS.filter(([part]) => spent[part]).map(([part]) => (
          <span data-part={part} style={{ flexGrow: spent[part] }} />
        ))}
        <span data-part="unused" style={{ flexGrow: unused }} />
      </div>
      <dl>
        {[...PARTS, ["unused", "Unused"] as const].map(([part, label]) => (
          <div>
            <dt data-part={part}>{label}</dt>
            <dd>{(part === "unused" ? unused : spent[part]).toLocaleString()}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** For an answer's footer. */
export function ContextButton({ spent }: { spent?: ContextSpent }) {
  const [anchor, setAnchor] = useState<HTMLElement>();
  if (!spent) return null;
  return (
    <>
      <IconButton
        small
        icon={ChartPie}
        label="How the context was spent"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      />
      {anchor && (
        <Popover
          anchor={anchor}
          placement="top"
          class="context-popover"
          role="dialog"
          aria-label="Context"
          onClose={() => setAnchor(undefined)}
        >
          <p>
            <strong>Context of {spent.size.toLocaleString()} tokens</strong>
            <span class="muted">Estimated</span>
          </p>
          <ContextView spent={spent} />
        </Popover>
      )}
    </>
  );
}
