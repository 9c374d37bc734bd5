import { History } from "lucide-preact";
import { useState } from "preact/hooks";
import type { NoteRef } from "../api/types";
import { IconButton } from "../ui/Button";
import { lazy } from "../ui/lazy";

const HistoryDialog = lazy(async () => (await import("./HistoryDialog")).HistoryDialog);

export function HistoryButton({ note }: { note: NoteRef }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={History} label="Earlier versions" onClick={() => setOpen(true)} />
      {open && <HistoryDialog note={note} onClose={() => setOpen(false)} />}
    </>
  );
}
