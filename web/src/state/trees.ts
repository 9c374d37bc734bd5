// Each vault's notes as folders, and the rows of them that the file tree shows.
import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import type { CheckState, NoteRef, Tree } from "../api/types";
import { fileName, folderOf } from "../ui/format";
import { notesVersion, vaults } from "./app";
import { remembered } from "./layout";

export const needsReview = (state?: CheckState) =>
  state === "changed" || state === "missing" || state === "unverified";

type Folder = { path: string; folders: Folder[]; notes: string[]; sorted: boolean };
type VaultTree = Tree & {
  root: Folder;
  /** How many answers need review below each folder. */
  toReview: Map<string, number>;
};

function ancestorsOf(path: string): string[] {
  return path ? [...ancestorsOf(folderOf(path)), folderOf(path)] : [];
}

function foldersOf(paths: string[]): Folder {
  const known = new Map<string, Folder>();
  function folderAt(path: string): Folder {
    let folder = known.get(path);
    if (folder) return folder;
    known.set(path, (folder = { path, folders: [], notes: [], sorted: false }));
    if (path) folderAt(folderOf(path)).folders.push(folder);
    return folder;
  }
  for (const path of paths) folderAt(folderOf(path)).notes.push(path);
  return folderAt("");
}

const reviewPaths = ({ checks }: Tree) =>
  Object.keys(checks).filter((path) => needsReview(checks[path]));

function arrange(tree: Tree, before?: VaultTree): VaultTree {
  const same =
    before?.notes.length === tree.notes.length &&
    before.notes.every((path, at) => path === tree.notes[at]);
  const toReview = new Map<string, number>();
  for (const folder of reviewPaths(tree).flatMap(ancestorsOf)) {
    toReview.set(folder, (toReview.get(folder) ?? 0) + 1);
  }
  return { ...tree, root: same ? before.root : foldersOf(tree.notes), toReview };
}

export const trees = signal<Record<string, VaultTree>>({});

/** After a fetch, rests this many times as long as it took, so a huge vault cannot hog the page. */
const REST_FACTOR = 8;
const fetches = new Map<string, { wanted: string; running: boolean }>();

async function keepCurrent(vault: string, wanted: string) {
  const state = fetches.get(vault) ?? { wanted: "", running: false };
  if (state.wanted === wanted) return;
  fetches.set(vault, Object.assign(state, { wanted }));
  if (state.running) return;
  state.running = true;
  for (let fetched = ""; fetched !== state.wanted;) {
    fetched = state.wanted;
    const began = performance.now();
    // A failure leaves the tree as it was; it is fetched again once the server or folder is back.
    const tree = await api.get<Tree>(`/vaults/${vault}/tree`).catch(() => null);
    if (tree) trees.value = { ...trees.value, [vault]: arrange(tree, trees.value[vault]) };
    await new Promise((resume) =>
      setTimeout(resume, Math.min(3000, REST_FACTOR * (performance.now() - began))),
    );
  }
  state.running = false;
}

export function followTrees() {
  effect(() => {
    for (const { id, present, root, notes } of vaults.value) {
      if (present) void keepCurrent(id, `${notesVersion(id)} ${notes} ${root}`);
    }
  });
}

export type Row = NoteRef & {
  kind: "vault" | "folder" | "note";
  depth: number;
  open?: boolean;
  position: number;
  siblings: number;
};

/** The folders whose state differs from the usual: vaults open, other folders closed. */
const toggled = remembered<string[]>("toggledFolders", []);
export const reviewOnly = signal(false);

export function setOpen(vault: string, folders: string[], open: boolean) {
  const keys = new Set(toggled.value);
  for (const path of folders) {
    if (open === (path !== "")) keys.add(`${vault}/${path}`);
    else keys.delete(`${vault}/${path}`);
  }
  if (keys.size !== toggled.value.length || toggled.value.some((key) => !keys.has(key))) {
    toggled.value = [...keys];
  }
}
export const unfoldTo = ({ vault, path }: NoteRef) => setOpen(vault, ancestorsOf(path), true);
export const foldAll = () => void (toggled.value = []);

const { compare } = new Intl.Collator(undefined, { numeric: true });

// A folder is sorted when it is first opened, which spares a large vault most of that work.
function sorted(folder: Folder): Folder {
  if (folder.sorted) return folder;
  folder.folders.sort((a, b) => compare(a.path, b.path));
  folder.notes = folder.notes
    .map((path) => ({ path, stem: fileName(path).replace(/\.[^.]*$/, "") }))
    .sort((a, b) => compare(a.stem, b.stem))
    .map(({ path }) => path);
  folder.sorted = true;
  return folder;
}

const listed = computed(() => JSON.stringify(vaults.value.map(({ id, present }) => [id, present])));

export const rows = computed(() => {
  const keys = new Set(toggled.value);
  const filtered = reviewOnly.value;
  const result: Row[] = [];
  function add(vault: string, folder: Folder, depth: number, position: number, siblings: number) {
    const { path } = folder;
    const open = filtered || keys.has(`${vault}/${path}`) === (path !== "");
    result.push({ kind: path ? "folder" : "vault", vault, path, depth, open, position, siblings });
    if (!open) return;
    const { folders, notes } = sorted(folder);
    const size = folders.length + notes.length;
    folders.forEach((child, at) => add(vault, child, depth + 1, at + 1, size));
    notes.forEach((path, at) => {
      const position = folders.length + at + 1;
      result.push({ kind: "note", vault, path, depth: depth + 1, position, siblings: size });
    });
  }
  const shown = JSON.parse(listed.value) as [string, boolean][];
  shown.forEach(([id, present], at) => {
    const tree = present ? trees.value[id] : undefined;
    const root = tree && (filtered ? foldersOf(reviewPaths(tree)) : tree.root);
    add(id, root ?? foldersOf([]), 0, at + 1, shown.length);
  });
  return result;
});

export const reviewCount = computed(() =>
  vaults.value.reduce((sum, { id }) => sum + (trees.value[id]?.toReview.get("") ?? 0), 0),
);
