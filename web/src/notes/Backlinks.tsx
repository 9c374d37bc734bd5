import { Link2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Backlinks as Found, NoteRef } from "../api/types";
import { SpanSummary } from "../palette/SpanSummary";
import { notesVersion } from "../state/app";
import { showNote } from "../state/tabs";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { useFetched } from "../ui/hooks";
import { Popover } from "../ui/Popover";

/** A button with the number of links to the note, which opens their list. */
export function Backlinks({ note: { vault, path } }: { note: NoteRef }) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const { data } = useFetched(
    () => api.get<Found>(`/vaults/${vault}/backlinks`, { path }),
    [notesVersion(vault)],
  );
  if (!data?.total) return null;
  const { backlinks, total } = data;
  const label = count(total, "backlink");
  const close = () => {
    anchor?.focus();
    setAnchor(null);
  };
  return (
    <>
      <Button
        small
        kind="ghost"
        icon={Link2}
        aria-label={label}
        data-tip="Notes that link here"
        aria-expanded={anchor !== null}
        onClick={(event) => setAnchor(anchor ? null : event.currentTarget)}
      >
        {total}
      </Button>
      {anchor && (
        <Popover
          anchor={anchor}
          placement="bottom-end"
          class="backlinks"
          role="group"
          aria-label="Backlinks"
          onClose={close}
        >
          <h2 class="muted">
            {backlinks.length < total ? `${backlinks.length} of ${label}` : label}
          </h2>
          {backlinks.map((span) => (
            <button
              class="option span-summary"
              onClick={(event) =>
                showNote(
                  { vault, path: span.path },
                  { span, newTab: event.ctrlKey || event.metaKey, focus: true },
                )
              }
            >
              <SpanSummary span={span} />
            </button>
          ))}
        </Popover>
      )}
    </>
  );
}
