// What can be done with a note wherever it is listed.
import { Copy, Link, MessageSquarePlus } from "lucide-preact";
import type { NoteRef } from "../api/types";
import { NOTE_DRAG_TYPE } from "../state/bridge";
import { requestChat } from "../state/dock";
import { summariseNote } from "../summaries/menu";
import { linkTo } from "../ui/format";
import type { MenuItem } from "../ui/Menu";
import { pointAnchor, type Anchor } from "../ui/Popover";
import { copyText } from "../ui/Toast";

export function noteItems({ vault, path }: NoteRef): MenuItem[] {
  const addToChat = () => requestChat({ kind: "notes", notes: [{ vault, path }] });
  return [
    { label: "Add to the chat", icon: MessageSquarePlus, run: addToChat },
    summariseNote({ vault, path }),
    { label: "Copy link", icon: Link, run: () => copyText(linkTo(path)) },
    { label: "Copy path", icon: Copy, run: () => copyText(path) },
  ];
}

/** Dropped on the chat it is a chip; dropped in the editor, a link. */
export function dragNote(event: DragEvent, { vault, path }: NoteRef) {
  event.dataTransfer?.setData(NOTE_DRAG_TYPE, JSON.stringify({ vault, path }));
  event.dataTransfer?.setData("text/plain", linkTo(path));
}

/** Takes over a context menu: it opens at the pointer or, from the keyboard, at `element`. */
export function contextAnchor(event: MouseEvent, element: Element): Anchor {
  event.preventDefault();
  return event.button === 2 ? pointAnchor(event.clientX, event.clientY) : element;
}
