// Every path that a change touches, each opening into its diff.
import {
  ArchiveRestore,
  ChevronRight,
  FileInput,
  FilePen,
  FilePlus2,
  FolderMinus,
  FolderPlus,
  Trash2,
} from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { count } from "../ui/format";
import { Diff } from "./Diff";
import type { DiffLine, FilePreview } from "./types";

const FEW = 6;
const LINES_OPEN = 200;
const ROWS_AT_ONCE = 100;
const DRAW_AHEAD_PX = 800;

const ACTIONS = {
  create: { icon: FilePlus2, done: "new" },
  edit: { icon: FilePen, done: "edited" },
  move: { icon: FileInput, done: "moved" },
  delete: { icon: Trash2, done: "to the trash" },
  restore: { icon: ArchiveRestore, done: "restored" },
  make_folder: { icon: FolderPlus, done: "new" },
  remove_folder: { icon: FolderMinus, done: "removed" },
};

function Tally({ lines }: { lines: DiffLine[] }) {
  // The counts of a shortened diff would be too low.
  if (lines.some(({ op, text }) => op === "gap" && text)) return null;
  const [added, removed] = ["added", "removed"].map(
    (op) => lines.filter((line) => line.op === op).length,
  );
  return (
    <>
      {added ? <span class="tone-success">+{added}</span> : null}
      {removed ? <span class="tone-danger">−{removed}</span> : null}
    </>
  );
}

function File({ file, opened }: { file: FilePreview; opened: boolean }) {
  const { action, path, to, diff = [] } = file;
  const [chosen, setChosen] = useState<boolean>();
  const open = diff.length > 0 && (chosen ?? opened);
  const { icon: Glyph, done } = ACTIONS[action];
  const Head = diff.length ? "button" : "div";
  const removes = action === "delete" || action === "remove_folder";
  return (
    <li>
      <Head
        class="file-head"
        aria-expanded={diff.length ? open : undefined}
        onClick={() => setChosen(!open)}
      >
        <Glyph size={13} class={removes ? "tone-danger" : "muted"} aria-hidden />
        <span class="grow">
          <bdi>{path}</bdi>
          {to && (
            <>
              <span class="muted"> → </span>
              <bdi>{to}</bdi>
            </>
          )}
        </span>
        {action === "edit" ? <Tally lines={diff} /> : <span class="muted">{done}</span>}
        {diff.length > 0 && <ChevronRight size={13} class="muted chevron" aria-hidden />}
      </Head>
      {open && <Diff lines={diff} />}
    </li>
  );
}

function overview(files: FilePreview[]) {
  const kinds = Map.groupBy(files, ({ action }) => ACTIONS[action].done);
  const parts = [...kinds].map(([done, some]) => `${some.length.toLocaleString()} ${done}`);
  return `${count(files.length, "path")}: ${parts.join(", ")}`;
}

/** How many diffs are open at first: the first in any case, and the next while they are short. */
function openAtFirst(files: FilePreview[]) {
  let lines = 0;
  const over = files.findIndex(({ diff }) => (lines += diff?.length ?? 0) > LINES_OPEN);
  return files.length > FEW ? 0 : over < 0 ? files.length : Math.max(1, over);
}

export function Files({ files }: { files: FilePreview[] }) {
  const [query, setQuery] = useState("");
  const [drawn, setDrawn] = useState(ROWS_AT_ONCE);
  const rows = useMemo(() => {
    const opened = openAtFirst(files);
    return files.map((file, i) => ({
      paths: `${file.path}\n${file.to ?? ""}`.toLowerCase(),
      row: <File key={i} file={file} opened={i < opened && file.action !== "delete"} />,
    }));
  }, [files]);
  if (!files.length) return null;
  const shown = rows.filter(({ paths }) => paths.includes(query.trim().toLowerCase()));
  return (
    <div class="files">
      {files.length > FEW && (
        <div class="files-head">
          <span class="grow">{overview(files)}</span>
          <input
            class="input"
            type="search"
            aria-label="Find a path"
            placeholder="Find a path"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        </div>
      )}
      <ul
        tabIndex={0}
        aria-label="Files"
        onScroll={({ currentTarget: list }) => {
          const left = list.scrollHeight - list.scrollTop - list.clientHeight;
          if (left < DRAW_AHEAD_PX && drawn < shown.length) setDrawn(drawn + ROWS_AT_ONCE);
        }}
      >
        {shown.slice(0, drawn).map(({ row }) => row)}
        {!shown.length && <li class="file-head muted">No path matches.</li>}
      </ul>
    </div>
  );
}
