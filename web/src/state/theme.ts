import { computed, effect, signal, type ReadonlySignal } from "@preact/signals";
import { preference } from "./preferences";

function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => (matches.value = list.matches));
  return matches;
}

const theme = computed(() => preference("theme") ?? "system");
const systemDark = media("(prefers-color-scheme: dark)");
export const dark = computed(() =>
  theme.value === "system" ? systemDark.value : theme.value === "dark",
);
effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

const FONTS: Record<string, string> = {
  sans: "var(--font)",
  serif: "var(--font-serif)",
  mono: "var(--font-mono)",
};
effect(() => {
  const { style } = document.documentElement;
  for (const name of ["font", "editor-font"]) {
    const size = preference(`${name}-size`);
    style.setProperty(`--chosen-${name}`, FONTS[preference(name) ?? ""] ?? null);
    style.setProperty(`--chosen-${name}-size`, size ? `${size}px` : null);
  }
});

/** Whether the window has room for only one pane at a time. */
export const narrow = media("(max-width: 820px)");
