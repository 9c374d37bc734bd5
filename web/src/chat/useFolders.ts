import { api } from "../api/client";
import type { Tree } from "../api/types";
import { useFetched } from "../ui/hooks";
import { folderOf } from "../ui/format";

const MOST_FOLDERS = 100;

/** The folders of the vault whose paths contain `query`, in order. */
export function useFolders(vault: string, query: string) {
  const load = async () => {
    const folders = new Set<string>();
    for (const path of (await api.get<Tree>(`/vaults/${vault}/tree`)).notes) {
      for (let at = folderOf(path); at && !folders.has(at); at = folderOf(at)) folders.add(at);
    }
    return [...folders].sort(new Intl.Collator(undefined, { numeric: true }).compare);
  };
  const { data = [], stale } = useFetched(load, [vault]);
  const matching = data.filter((folder) => folder.toLowerCase().includes(query.toLowerCase()));
  return { folders: matching.slice(0, MOST_FOLDERS), stale };
}
