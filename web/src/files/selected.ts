import type { NoteRef } from "../api/types";
import { shared } from "../state/link";

/** The notes that are selected in the tree: what "these notes" means. */
export const selectedNotes = shared<NoteRef[]>("selectedNotes", []);
