import { dark } from "../state/theme";
import type { Group } from "./types";

// Neighbours in this list are far apart in hue. Past its end it repeats in another lightness.
const HUES = [272, 178, 48, 350, 232, 135, 312, 85, 22, 205];

const SHADES = {
  solid: { light: [0.62, 0.145], dark: [0.73, 0.13] },
  soft: { light: [0.925, 0.04], dark: [0.33, 0.05] },
  wash: { light: [0.972, 0.016], dark: [0.25, 0.02] },
} as const;

/** Grey for the notes that are in no group. */
export function colourOf(group: Group | undefined, shade: keyof typeof SHADES = "solid") {
  const [lightness, chroma] = SHADES[shade][dark.value ? "dark" : "light"];
  const rank = group?.colour ?? 0;
  const round = Math.floor(rank / HUES.length);
  const lift = shade === "solid" ? ([0, 0.1, -0.1][round % 3] ?? 0) : 0;
  const hue = (HUES[rank % HUES.length] ?? 0) + ((round * 13) % 36);
  return `oklch(${lightness + lift} ${group ? chroma : chroma / 10} ${hue})`;
}

export function themeOf(element: Element) {
  const style = getComputedStyle(element);
  const token = (name: string) => style.getPropertyValue(`--${name}`);
  return {
    paper: token("bg"),
    band: token("bg-sunken"),
    rule: token("border"),
    text: token("text"),
    muted: token("text-muted"),
    accent: token("accent"),
    marquee: token("accent-soft"),
    font: token("font"),
  };
}
export type Theme = ReturnType<typeof themeOf>;
