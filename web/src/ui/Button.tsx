import type { LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";

export type Icon = LucideIcon;
type NativeProps = Omit<ComponentProps<"button">, "class" | "icon" | "label"> & { class?: string };

export type ButtonProps = NativeProps & {
  kind?: "default" | "primary" | "ghost" | "danger";
  small?: boolean;
  icon?: Icon;
};

export function Button(props: ButtonProps) {
  const { kind = "default", small, icon: Glyph, children, class: extra = "", ...rest } = props;
  return (
    <button type="button" class={`button ${kind} ${small ? "small" : ""} ${extra}`} {...rest}>
      {Glyph && <Glyph size={14} aria-hidden />}
      {children}
    </button>
  );
}

export type IconButtonProps = NativeProps & {
  icon: Icon;
  /** Its accessible name and its tooltip. */
  label: string;
  shortcut?: string;
  small?: boolean;
};

export function IconButton(props: IconButtonProps) {
  const { icon: Glyph, label, shortcut, small, class: extra = "", ...rest } = props;
  return (
    <button
      type="button"
      class={`icon-button ${small ? "small" : ""} ${extra}`}
      aria-label={label}
      data-tip={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    >
      <Glyph size={small ? 14 : 16} aria-hidden />
    </button>
  );
}
