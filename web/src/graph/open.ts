// The ways into the graph, the timeline and the related notes.
import { signal } from "@preact/signals";
import type { NoteRef } from "../api/types";
import { remembered } from "../state/layout";
import { showView } from "../state/tabs";
import { lazy } from "../ui/lazy";

export const GraphView = lazy(async () => (await import("./Views")).GraphView);
export const TimelineView = lazy(async () => (await import("./Views")).TimelineView);
export const RelatedPane = lazy(async () => (await import("./RelatedPane")).RelatedPane);

export const relatedShown = remembered("relatedShown", false);
export const toggleRelated = () => void (relatedShown.value = !relatedShown.value);

/** The note that the graph is drawn around; with none, it shows the whole vault. */
export const graphCentre = signal<NoteRef | null>(null);

export function showGraph(vault: string, path?: string) {
  graphCentre.value = path ? { vault, path } : null;
  showView("graph", vault);
}
export const showTimeline = (vault: string) => showView("timeline", vault);
