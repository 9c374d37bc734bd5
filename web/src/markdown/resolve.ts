import { signal, type Signal } from "@preact/signals";
import { api } from "../api/client";
import type { Resolved } from "../api/types";
import { notesVersion } from "../state/app";

/** Where a text stands: the id of its vault, and its note unless it is an answer. */
export interface Place {
  vault: string;
  from?: string;
  /** For ibid's own docs, and answers from them. Keep it memoised. */
  docs?: {
    /** The section to which each of these links leads. */
    links: Record<string, string>;
    /** If not, other links are plain text, except those to the settings. */
    trusted: boolean;
  };
}

type Path = Signal<string | null | undefined>;

const known = new Map<string, { path: Path; version?: number }>();
const batches = new Map<string, Map<string, Path>>();

async function send(key: string, { vault, from }: Place) {
  const batch = [...(batches.get(key) ?? [])];
  batches.delete(key);
  const targets = batch.map(([target]) => target);
  // Links that cannot be resolved stay plain text until the vault changes or the server is back.
  const found = await api
    .post<Resolved>(`/vaults/${vault}/resolve`, { from, targets })
    .catch(() => undefined);
  batch.forEach(([, path], i) => (path.value = found ? found.paths[i] : (path.value ?? null)));
}

/**
 * The path that a link leads to: null if there is none, undefined until that is known. The calling
 * component is drawn again when it changes. The links of one text are asked for together.
 */
export function resolved(place: Place, target: string): string | null | undefined {
  if (place.docs) return null;
  if (!target) return place.from ?? null;
  const placeKey = `${place.vault}\n${place.from ?? ""}`;
  const key = `${placeKey}\n${target}`;
  const entry = known.get(key) ?? { path: signal() };
  known.set(key, entry);
  if (entry.version !== notesVersion(place.vault)) {
    entry.version = notesVersion(place.vault);
    if (!batches.has(placeKey)) {
      batches.set(placeKey, new Map());
      queueMicrotask(() => void send(placeKey, place));
    }
    batches.get(placeKey)?.set(target, entry.path);
  }
  return entry.path.value;
}

/** A link's destination. `part` is a heading, or a block as `^name`. */
export interface Destination {
  target: string;
  part?: string;
}

function split(address: string): Destination {
  const [target = "", ...parts] = address.split("#");
  return { target: target.trim(), part: parts.at(-1)?.trim() };
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function readAddress(href: string): Destination {
  const { target, part } = split(href);
  return { target: decoded(target), part: part && decoded(part) };
}

export function readWikilink(content: string): Destination & { label: string } {
  const [address = "", alias] = content.split(/\\?\|(.*)/);
  const label = alias?.trim() || address.split("#").filter(Boolean).join(" › ");
  return { ...split(address), label };
}
