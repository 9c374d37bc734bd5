// Each vault's notes as folders, and the rows of them that the file tree shows.
import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import type { CheckState, NoteRef, Tree } from "../api/types";
import type { Arrangement } from "../files/types";
import { fileName, folderOf } from "../ui/format";
import { notesVersion, vaults } from "./app";
import { remembered } from "./layout";

export const needsReview = (state?: CheckState) =>
  state === "changed" || state === "missing" || state === "unverified";

type Folder = { path: string; folders: Folder[]; notes: string[]; sorted?: (Folder | string)[] };
type FetchedTree = Tree & { arrangement: Arrangement };
type VaultTree = FetchedTree & {
  /** By path; "" is the vault's own. */
  folders: Map<string, Folder>;
  /** How many answers need review below each folder. */
  toReview: Map<string, number>;
};

function ancestorsOf(path: string): string[] {
  return path ? [...ancestorsOf(folderOf(path)), folderOf(path)] : [];
}

function foldersOf(paths: string[], empty: string[] = []) {
  const known = new Map<string, Folder>();
  function folderAt(path: string): Folder {
    let folder = known.get(path);
    if (folder) return folder;
    known.set(path, (folder = { path, folders: [], notes: [] }));
    if (path) folderAt(folderOf(path)).folders.push(folder);
    return folder;
  }
  for (const path of paths) folderAt(folderOf(path)).notes.push(path);
  for (const path of ["", ...empty]) folderAt(path);
  return known;
}

const reviewPaths = ({ checks }: Tree) =>
  Object.keys(checks).filter((path) => needsReview(checks[path]));

function arrange(tree: FetchedTree, before?: VaultTree): VaultTree {
  const same =
    before?.notes.length === tree.notes.length &&
    JSON.stringify(before.arrangement) === JSON.stringify(tree.arrangement) &&
    before.notes.every((path, at) => path === tree.notes[at]);
  const toReview = new Map<string, number>();
  for (const folder of reviewPaths(tree).flatMap(ancestorsOf)) {
    toReview.set(folder, (toReview.get(folder) ?? 0) + 1);
  }
  const folders = same ? before.folders : foldersOf(tree.notes, tree.arrangement.empty_folders);
  return { ...tree, folders, toReview };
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
    const tree = await api.get<FetchedTree>(`/vaults/${vault}/tree`).catch(() => null);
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
export const isOpen = (vault: string, path: string) =>
  toggled.value.includes(`${vault}/${path}`) === (path !== "");
export const unfoldTo = ({ vault, path }: NoteRef) => setOpen(vault, ancestorsOf(path), true);
export const foldAll = () => void (toggled.value = []);

const { compare } = new Intl.Collator(undefined, { numeric: true });

const pathOf = (child: Folder | string) => (typeof child === "string" ? child : child.path);
// A folder may be called "constructor".
const own = <T>(facts: Record<string, T> | undefined, path: string) =>
  facts && Object.hasOwn(facts, path) ? facts[path] : undefined;

export const iconOf = ({ vault, path }: NoteRef) =>
  own(trees.value[vault]?.arrangement.icons, path);

// A folder is sorted when it is first opened, which spares a large vault most of that work.
function sorted(vault: string, folder: Folder) {
  if (folder.sorted) return folder.sorted;
  const notes = folder.notes
    .map((path) => ({ path, stem: fileName(path).replace(/\.[^.]*$/, "") }))
    .sort((a, b) => compare(a.stem, b.stem))
    .map(({ path }) => path);
  folder.sorted = [...folder.folders.sort((a, b) => compare(a.path, b.path)), ...notes];
  const order = own(trees.value[vault]?.arrangement.orders, folder.path);
  if (!order) return folder.sorted;
  const ranks = new Map(order.map((name, rank) => [name, rank]));
  const rankOf = (child: Folder | string) => ranks.get(fileName(pathOf(child))) ?? order.length;
  return folder.sorted.sort((a, b) => rankOf(a) - rankOf(b));
}

/** The paths in a folder, as they are shown. */
export function childrenOf(vault: string, path: string) {
  const folder = trees.value[vault]?.folders.get(path);
  return folder ? sorted(vault, folder).map(pathOf) : [];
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
    sorted(vault, folder).forEach((child, at, { length: siblings }) => {
      const position = at + 1;
      if (typeof child !== "string") add(vault, child, depth + 1, position, siblings);
      else result.push({ kind: "note", vault, path: child, depth: depth + 1, position, siblings });
    });
  }
  const shown = JSON.parse(listed.value) as [string, boolean][];
  shown.forEach(([id, present], at) => {
    const tree = present ? trees.value[id] : undefined;
    const folders = tree && (filtered ? foldersOf(reviewPaths(tree)) : tree.folders);
    add(id, folders?.get("") ?? { path: "", folders: [], notes: [] }, 0, at + 1, shown.length);
  });
  return result;
});

export const reviewCount = computed(() =>
  vaults.value.reduce((sum, { id }) => sum + (trees.value[id]?.toReview.get("") ?? 0), 0),
);
