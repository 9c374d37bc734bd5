import { Folder, FolderPlus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { notesVersion, vaultById } from "../state/app";
import { iconOf, trees } from "../state/trees";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { count, fileName, folderOf, noteName } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { isComposing, rowAfter } from "../ui/keys";
import { Failure } from "../ui/Notice";
import { canMoveInto, createFolder, fileDialog, moveInto, restore, setIcon } from "./actions";
import { pathIn } from "./paths";
import type { DeletedFile } from "./types";

const close = () => void (fileDialog.value = null);

type FormProps = {
  label: string;
  submit: string;
  action: ReturnType<typeof useAction>;
  run: (text: string) => Promise<unknown>;
  children?: ComponentChildren;
};

function OneField({ label, submit, action, run, children }: FormProps) {
  const [text, setText] = useState("");
  return (
    <form onSubmit={action.onSubmit(() => run(text.trim()).then(close))}>
      <label class="field">
        {label}
        <input
          class="input"
          autofocus
          autocomplete="off"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <Failure error={action.error} />
      <div class="dialog-actions">
        {children}
        <Button onClick={close}>Cancel</Button>
        <Button kind="primary" type="submit" disabled={!text.trim()}>
          {submit}
        </Button>
      </div>
    </form>
  );
}

function NewFolder({ vault, folder }: { vault: string; folder: string }) {
  const create = (name: string) => createFolder(vault, pathIn(folder, name));
  return (
    <Dialog title={folder ? `New folder in ${fileName(folder)}` : "New folder"} onClose={close}>
      <OneField label="Name" submit="Create" action={useAction()} run={create} />
    </Dialog>
  );
}

const ICONS = "📥 📁 📚 📝 📅 ✅ 💡 🎯 🚀 🔬 💼 👥 🏠 💰 🌍 🍳 🎨 🎵 🌱 🔧 ⭐ 🔥 🔒 📦".split(" ");

function IconChooser({ vault, folder }: { vault: string; folder: string }) {
  const action = useAction();
  const current = iconOf({ vault, path: folder });
  const set = (icon: string) => setIcon(vault, folder, icon);
  const choose = (icon: string) => () => void action.run(() => set(icon).then(close));
  return (
    <Dialog title={`Icon of ${fileName(folder)}`} onClose={close}>
      <div class="icon-choices">
        {ICONS.map((icon) => (
          <button aria-pressed={icon === current} onClick={choose(icon)}>
            {icon}
          </button>
        ))}
      </div>
      <OneField label="Or any emoji" submit="Use it" action={action} run={set}>
        {current && <Button onClick={choose("")}>No icon</Button>}
      </OneField>
    </Dialog>
  );
}

const MOST_FOLDERS_SHOWN = 100;
const CHOICE_ID = "move-choice";

function MoveTo({ vault, paths }: { vault: string; paths: string[] }) {
  const [typed, setTyped] = useState("");
  const [at, setAt] = useState(0);
  const action = useAction();
  const wanted = typed.trim().replace(/^\/|\/$/g, "");
  const all = [...(trees.value[vault]?.folders.keys() ?? [])];
  const folders = all
    .filter((path) => path.toLowerCase().includes(wanted.toLowerCase()))
    .filter((path) => canMoveInto(paths, path))
    .sort()
    .slice(0, MOST_FOLDERS_SHOWN);
  const isNew = !all.some((path) => path.toLowerCase() === wanted.toLowerCase());
  const choices = isNew ? [...folders, wanted] : folders;
  const choose = (folder?: string) => {
    if (folder === undefined || action.busy) return;
    void action.run(() => moveInto(vault, paths, folder).then(close));
  };
  useLayoutEffect(() => document.getElementById(CHOICE_ID)?.scrollIntoView({ block: "nearest" }));
  function onKeyDown(event: KeyboardEvent) {
    const next = rowAfter(event.key, at, choices.length || 1);
    if (isComposing(event) || (next === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    if (next === undefined) choose(choices[at]);
    else setAt(next);
  }
  const what = paths.length > 1 ? count(paths.length, "item") : noteName(paths[0] ?? "");
  return (
    <Dialog title={`Move ${what}`} onClose={close}>
      <input
        class="input"
        role="combobox"
        aria-label="Folder"
        aria-expanded
        aria-controls="move-choices"
        aria-activedescendant={choices.length ? CHOICE_ID : undefined}
        placeholder="Find a folder, or name a new one"
        autofocus
        autocomplete="off"
        value={typed}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setAt(0);
        }}
      />
      <div id="move-choices" class="move-choices" role="listbox" aria-label="Folders">
        {choices.map((path, index) => {
          const Glyph = index < folders.length ? Folder : FolderPlus;
          return (
            <div
              id={index === at ? CHOICE_ID : undefined}
              role="option"
              aria-selected={index === at}
              onPointerMove={() => setAt(index)}
              onClick={() => choose(path)}
            >
              <span class="folder-icon" aria-hidden>
                {iconOf({ vault, path }) ?? <Glyph size={14} />}
              </span>
              <span class="truncate grow">{path || vaultById(vault)?.name}</span>
              {index === folders.length && <span class="muted">New folder</span>}
            </div>
          );
        })}
      </div>
      <Failure error={action.error} />
    </Dialog>
  );
}

const MOST_DELETED_SHOWN = 300;
const AUTHORS: Record<string, string> = { assistant: "by the assistant", mcp: "by an MCP client" };

const detailsOf = ({ path, at, author }: DeletedFile) =>
  [
    folderOf(path),
    new Date(at * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
    AUTHORS[author],
  ]
    .filter(Boolean)
    .join(" · ");

function Deleted({ vault }: { vault: string }) {
  const action = useAction();
  const { data, error } = useFetched(
    () => api.get<{ files: DeletedFile[] }>(`/vaults/${vault}/deleted`),
    [vault, notesVersion(vault)],
  );
  const more = (data?.files.length ?? 0) - MOST_DELETED_SHOWN;
  return (
    <Dialog title="Recently deleted" onClose={close}>
      {data?.files.length === 0 && <p class="muted">What you delete here can be restored here.</p>}
      <ul class="deleted-files">
        {data?.files.slice(0, MOST_DELETED_SHOWN).map((file) => (
          <li key={file.path}>
            <div class="grow">
              <div class="truncate">{noteName(file.path)}</div>
              <div class="truncate muted">{detailsOf(file)}</div>
            </div>
            {file.name_is_taken ? (
              <span class="muted">Its name is in use</span>
            ) : (
              <Button
                small
                aria-label={`Restore ${noteName(file.path)}`}
                onClick={() => void action.run(() => restore(vault, [file.path]))}
              >
                Restore
              </Button>
            )}
          </li>
        ))}
      </ul>
      {more > 0 && <p class="muted">And {count(more, "older file")}.</p>}
      <Failure error={action.error ?? error} />
    </Dialog>
  );
}

export function FileDialogs() {
  const open = fileDialog.value;
  if (open?.kind === "folder") return <NewFolder {...open} />;
  if (open?.kind === "icon") return <IconChooser {...open} />;
  if (open?.kind === "move") return <MoveTo {...open} />;
  return open && <Deleted {...open} />;
}
