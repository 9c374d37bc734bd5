import { computed, signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Button";

const dialogs = signal<HTMLDialogElement[]>([]);
/** The dialog outside which nothing can be pressed. */
export const topDialog = computed(() => dialogs.value.at(-1));

type Props = {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
  class?: string;
  /** Leaves out the heading and the padding. */
  bare?: boolean;
};

/**
 * A modal dialog, open for as long as it is rendered. An element with `autofocus` gets the focus.
 * Put its buttons in a `<div class="dialog-actions">`.
 */
export function Dialog({ title, onClose, children, class: extra = "", bare }: Props) {
  const box = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = box.current;
    if (!dialog) return undefined;
    dialog.showModal();
    dialogs.value = [...dialogs.peek(), dialog];
    return () => {
      dialogs.value = dialogs.peek().filter((other) => other !== dialog);
      dialog.close();
    };
  }, []);
  return (
    <dialog
      ref={box}
      class={`dialog ${extra}`}
      aria-label={title}
      onCancel={(event) => {
        event.preventDefault();
        onClose();
      }}
      onKeyDown={(event) => event.key === "Escape" && event.stopPropagation()}
      onPointerDown={(event) => event.target === box.current && onClose()}
    >
      {bare ? (
        children
      ) : (
        <>
          <div class="dialog-head">
            <h2>{title}</h2>
            <IconButton icon={X} label="Close" onClick={onClose} />
          </div>
          <div class="dialog-body">{children}</div>
        </>
      )}
    </dialog>
  );
}
