import { Check } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { Button, IconButton, type Icon } from "./Button";
import { Popover, type Anchor } from "./Popover";
import { attempt } from "./Toast";

export type MenuItem = {
  label: string;
  /** A failure is shown as a toast. */
  run: () => unknown;
  icon?: Icon;
  hint?: string;
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
};
/** False and undefined entries are left out. */
export type MenuEntry = MenuItem | "separator" | false | undefined;

function moveFocus(menu: HTMLElement, key: string): boolean {
  const items = [...menu.querySelectorAll<HTMLElement>("button:enabled")];
  const at = items.findIndex((item) => item === document.activeElement);
  const steps: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 };
  const step = steps[key];
  const next =
    step === undefined
      ? [...items.slice(at + 1), ...items].find(
          (item) => item.textContent[0]?.toLowerCase() === key,
        )
      : items.at(step % items.length);
  next?.focus();
  return next !== undefined;
}

type MenuProps = { anchor: Anchor; label: string; items: MenuEntry[]; onClose: () => void };

/** An open menu. It takes the focus, and gives it back when it closes. */
export function Menu({ anchor, label, items, onClose }: MenuProps) {
  const id = useId();
  const [opener] = useState(document.activeElement);
  useLayoutEffect(
    () => document.getElementById(id)?.querySelector<HTMLElement>("button:enabled")?.focus(),
    [],
  );
  const close = () => {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Tab") close();
    else if (moveFocus(event.currentTarget as HTMLElement, event.key)) event.preventDefault();
  };
  const entry = (item: MenuEntry) => {
    if (!item) return null;
    if (item === "separator") return <hr />;
    return (
      <button
        type="button"
        role={item.checked === undefined ? "menuitem" : "menuitemcheckbox"}
        aria-checked={item.checked}
        class={item.danger ? "tone-danger" : ""}
        tabIndex={-1}
        disabled={item.disabled}
        onPointerMove={(event) => event.currentTarget.focus()}
        onClick={(event) => {
          event.stopPropagation();
          close();
          void attempt(item.run);
        }}
      >
        {item.icon && <item.icon size={14} aria-hidden />}
        <span class="truncate grow">{item.label}</span>
        {item.hint && <span class="muted">{item.hint}</span>}
        {item.checked && <Check size={14} aria-hidden />}
      </button>
    );
  };
  return (
    <Popover
      id={id}
      anchor={anchor}
      role="menu"
      aria-label={label}
      class="menu"
      onClose={close}
      onKeyDown={onKeyDown}
    >
      {items.map(entry)}
    </Popover>
  );
}

type MenuButtonProps = {
  icon: Icon;
  label: string;
  items: MenuEntry[] | (() => MenuEntry[]);
  small?: boolean;
  class?: string;
  /** With children it is a text button; without, an icon button. */
  children?: ComponentChildren;
};

export function MenuButton({ label, items, children, ...look }: MenuButtonProps) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const trigger = {
    ...look,
    "aria-haspopup": "menu" as const,
    "aria-expanded": anchor !== null,
    onClick: (event: MouseEvent) => setAnchor(anchor ? null : (event.currentTarget as HTMLElement)),
  };
  return (
    <>
      {children ? (
        <Button kind="ghost" data-tip={label} {...trigger}>
          {children}
        </Button>
      ) : (
        <IconButton label={label} {...trigger} />
      )}
      {anchor && (
        <Menu
          anchor={anchor}
          label={label}
          items={Array.isArray(items) ? items : items()}
          onClose={() => setAnchor(null)}
        />
      )}
    </>
  );
}
