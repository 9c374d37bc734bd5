// Which folders are local-only, as the server last said.
import { computed, effect, signal } from "@preact/signals";
import { Lock, LockOpen } from "lucide-preact";
import { api } from "../api/client";
import type { NoteRef } from "../api/types";
import { trees } from "../state/trees";
import { fileName } from "../ui/format";
import type { MenuEntry } from "../ui/Menu";
import { toast } from "../ui/Toast";

type Listing = { folders: string[] };

/** By vault. The empty path is all of it. */
export const localOnly = signal<Record<string, string[] | undefined>>({});

function adopt(vault: string, { folders }: Listing) {
  localOnly.value = { ...localOnly.peek(), [vault]: folders };
}

const allFolders = computed(() =>
  JSON.stringify(Object.entries(trees.value).map(([id, tree]) => [id, [...tree.folders.keys()]])),
);

export function refreshLocalOnly() {
  for (const vault of Object.keys(trees.peek())) {
    api.get<Listing>(`/vaults/${vault}/local-only`).then(
      (listing) => adopt(vault, listing),
      () => undefined,
    );
  }
}

// Once all modules have loaded. The command line may have changed them while the app was behind.
queueMicrotask(() => effect(() => void (allFolders.value && refreshLocalOnly())));
addEventListener("focus", refreshLocalOnly);

/** The local-only folder that the place is, or lies in. */
export const localOnlyAround = ({ vault, path }: NoteRef) =>
  localOnly.value[vault]?.find((folder) => !folder || `${path}/`.startsWith(`${folder}/`));

export async function setLocalOnly({ vault, path }: NoteRef, on: boolean) {
  const change = { folder: path, local_only: on };
  adopt(vault, await api.put<Listing>(`/vaults/${vault}/local-only`, change));
}

export function localOnlyItem(place: NoteRef): MenuEntry {
  const around = localOnlyAround(place);
  if (around === undefined) {
    return { label: "Make local-only", icon: Lock, run: () => setLocalOnly(place, true) };
  }
  if (around !== place.path) {
    const label = `Local-only, as all of ${fileName(around) || "the vault"} is`;
    return { label, icon: Lock, disabled: true, run: () => undefined };
  }
  const lift = async () => {
    await setLocalOnly(place, false);
    const undo = { label: "Undo", run: () => setLocalOnly(place, true) };
    toast(`${fileName(place.path)} may now go to remote models`, undo);
  };
  return { label: "Lift local-only", icon: LockOpen, run: lift };
}
