import { computed, effect, signal, type ReadonlySignal } from "@preact/signals";
import { remembered } from "./layout";

function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => (matches.value = list.matches));
  return matches;
}

export type Theme = "system" | "light" | "dark";
export const theme = remembered<Theme>("theme", "system");
const systemDark = media("(prefers-color-scheme: dark)");
export const dark = computed(() =>
  theme.value === "system" ? systemDark.value : theme.value === "dark",
);
effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

/** Whether the window has room for only one pane at a time. */
export const narrow = media("(max-width: 820px)");
