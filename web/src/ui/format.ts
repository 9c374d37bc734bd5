import type { Progress } from "../api/types";

export const count = (n: number, noun: string) =>
  `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

export const byteSize = (bytes: number) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;

/** An address, a file's name or "ibid" at the start stays as it is. */
export const capitalised = (text: string) =>
  /^(ibid\b|\S+[./]\S)/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** Such as "120 of 4,000 · 3 min left". */
export function progressText({ done, total, unit, seconds_left: left }: Progress): string {
  const amount = (n: number) => (unit === "bytes" ? byteSize(n) : n.toLocaleString());
  const text = total ? `${amount(done)} of ${amount(total)}` : done ? amount(done) : "";
  if (!left || left < 2) return text;
  return `${text} · ${left < 90 ? `${Math.round(left)} s` : `${Math.round(left / 60)} min`} left`;
}

export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
/** A file's name as shown: without `.md`. */
export const noteName = (path: string) => fileName(path).replace(/\.md$/i, "");
export const linkTo = (path: string) => `[[${path.replace(/\.md$/i, "")}]]`;

/** A model's name without the address of its server or its publisher. */
export const modelLabel = (name: string) =>
  name.includes("#")
    ? name.slice(name.indexOf("#") + 1)
    : name.includes("://")
      ? name
      : fileName(name);
