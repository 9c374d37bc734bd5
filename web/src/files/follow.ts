// Keeps what is open or chosen with its file, whoever renames that.
import { batch, effect } from "@preact/signals";
import { api } from "../api/client";
import type { NoteRef } from "../api/types";
import { chosenScope, quote } from "../chat/draft";
import { notesVersion, vaults } from "../state/app";
import { lastNote } from "../state/bridge";
import { moveDocuments, whenMissing } from "../state/documents";
import { remembered } from "../state/layout";
import { moveTabs, noteWantsFocus } from "../state/tabs";
import { trees } from "../state/trees";
import { marked } from "./marking";
import { liesIn } from "./paths";
import type { Move } from "./types";

/** The last change that each vault's tabs have followed, so that they do after a restart too. */
const followed = remembered<Record<string, number>>("movesFollowed", {});
const queues = new Map<string, Promise<void>>();
const seen = new Map<string, number>();

const pathAfter = (moves: Move[], path: string) =>
  moves.reduce((now, [from, to]) => (now === from ? to : now), path);

/** A folder has moved if its notes went together and none is left. */
function folderAfter(vault: string, moves: Move[], folder: string) {
  const first = moves.find(([from]) => liesIn(from, folder))?.[0];
  if (!first || first === folder) return folder;
  const rest = first.slice(folder.length);
  const now = pathAfter(moves, first);
  const gone = new Set(moves.map(([from]) => from));
  const left = trees.peek()[vault]?.notes.some((path) => liesIn(path, folder) && !gone.has(path));
  return !left && now.endsWith(rest) ? now.slice(0, -rest.length) : folder;
}

function apply(vault: string, moves: Move[]) {
  const moved = <T extends NoteRef>(ref: T): T =>
    ref.vault === vault ? { ...ref, path: pathAfter(moves, ref.path) } : ref;
  const folder = (path: string) => folderAfter(vault, moves, path);
  const scope = chosenScope.value;
  batch(() => {
    // The note is drawn anew under its new name.
    if (document.activeElement?.closest(".cm-editor")) noteWantsFocus.value = true;
    moveDocuments(moved);
    moveTabs(moved);
    marked.value = marked.value
      .map(moved)
      .map((one) => (one.vault === vault ? { vault, path: folder(one.path) } : one));
    chosenScope.value = {
      ...scope,
      notes: scope.notes.map(moved),
      folder: scope.folder && scope.vaults.includes(vault) ? folder(scope.folder) : scope.folder,
    };
    if (quote.value) quote.value = { ...quote.value, note: moved(quote.value.note) };
    if (lastNote.value) lastNote.value = moved(lastNote.value);
  });
}

async function fetchMoves(vault: string) {
  const after = seen.get(vault) ?? followed.value[vault];
  const { latest, moves } = await api.get<{ latest: number; moves: Move[] }>(
    `/vaults/${vault}/moves`,
    { after },
  );
  seen.set(vault, latest);
  if (moves.length) apply(vault, moves);
  if (moves.length || after === undefined || latest < after) {
    followed.value = { ...followed.value, [vault]: latest };
  }
}

/** Resolves once all that has moved so far is followed. After a failure, the next call does it. */
export function catchUp(vault: string) {
  const turn = queues.get(vault) ?? Promise.resolve();
  const done = turn.then(() => fetchMoves(vault)).catch(() => undefined);
  queues.set(vault, done);
  return done;
}

export function followMoves() {
  whenMissing(catchUp);
  const versions = new Map<string, number>();
  effect(() => {
    for (const { id, present } of vaults.value) {
      const version = notesVersion(id);
      if (!present || versions.get(id) === version) continue;
      versions.set(id, version);
      void catchUp(id);
    }
  });
}
