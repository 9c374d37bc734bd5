import { CircleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Icon } from "./Button";

/** Why something failed, shown where it was asked for. */
export function Failure({ error }: { error?: string }) {
  if (!error) return null;
  return (
    <p class="failure tone-danger" role="alert">
      <CircleAlert size={14} aria-hidden />
      <span class="grow">{error}</span>
    </p>
  );
}

type BannerProps = {
  icon: Icon;
  tone: "warning" | "danger";
  text: string;
  /** What can be done about it. */
  children?: ComponentChildren;
};

export function Banner({ icon: Glyph, tone, text, children }: BannerProps) {
  return (
    <div class={`banner tone-${tone}`} role="alert">
      <Glyph size={15} aria-hidden />
      <span class="banner-text">{text}</span>
      {children}
    </div>
  );
}
