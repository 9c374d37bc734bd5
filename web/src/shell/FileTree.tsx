import { X } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { NoteRef } from "../api/types";
import { nudge, remove } from "../files/actions";
import {
  clearMarks,
  marked,
  markedKeys,
  markRange,
  meantBy,
  renaming,
  revealed,
  toggleMark,
} from "../files/marking";
import { NameInput } from "../files/NameInput";
import { useTreeDrag, type DropSide } from "../files/useTreeDrag";
import { CHECKS } from "../notes/checkStates";
import { LocalOnlyMark } from "../privacy/LocalOnlyMark";
import { currentVaultId, vaultById } from "../state/app";
import { keyOf } from "../state/documents";
import { sidebarWantsFocus } from "../state/panes";
import { activeTab, showNote } from "../state/tabs";
import { iconOf, rows, setOpen, trees, type Row } from "../state/trees";
import { IconButton } from "../ui/Button";
import { fileIcon } from "../ui/fileIcon";
import { count, fileName, noteName } from "../ui/format";
import { Menu } from "../ui/Menu";
import type { Anchor } from "../ui/Popover";
import { attempt } from "../ui/Toast";
import { contextAnchor } from "./noteMenu";
import { treeMenu } from "./treeMenu";
import { useVirtualRows } from "./useVirtualRows";
import "../files/files.css";

const ROW_HEIGHT = 26;
const TYPING_PAUSE_MS = 700;
const CURSOR_ID = "tree-cursor";

const same = (a: NoteRef, b?: NoteRef | null) => a.path === b?.path && a.vault === b.vault;

function nameOf({ kind, vault, path }: Row) {
  if (kind === "vault") return vaultById(vault)?.name ?? "";
  return kind === "note" ? noteName(path) : fileName(path);
}

function marksOf(row: Row) {
  const tree = trees.value[row.vault];
  if (row.kind === "note") {
    const state = tree?.checks[row.path];
    if (!state) return null;
    const label = `Citations: ${CHECKS[state].label.toLowerCase()}`;
    return (
      <span
        class={`dot ${CHECKS[state].tone} ${state}`}
        role="img"
        aria-label={label}
        data-tip={label}
      />
    );
  }
  if (!vaultById(row.vault)?.present) return <span class="badge tone-warning">Missing</span>;
  const waiting = tree?.toReview.get(row.path);
  if (!waiting) return null;
  const label = `${count(waiting, "answer")} to review`;
  return (
    <span class="badge tone-warning" role="img" aria-label={label} data-tip={label}>
      {waiting}
    </span>
  );
}

// It reads signals, so Preact skips it while its properties stay the same, as when scrolling.
function TreeRow({
  row,
  index,
  cursor,
  active,
  drop,
}: {
  row: Row;
  index: number;
  cursor: boolean;
  active: boolean;
  drop?: DropSide;
}) {
  // Markdown is the usual kind, and needs no sign.
  const Glyph = row.kind === "note" && !/\.md$/i.test(row.path) && fileIcon(row.path);
  const icon = row.kind === "folder" && iconOf(row);
  const isMarked = markedKeys.value.has(keyOf(row));
  const typing = same(row, renaming.value);
  return (
    <div
      id={cursor ? CURSOR_ID : undefined}
      class={`tree-row ${row.kind} ${isMarked ? "marked" : ""}`}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.open}
      aria-selected={marked.value.length ? isMarked : active}
      data-drop={drop}
      data-index={index}
      draggable={row.kind !== "vault" && !typing}
      style={`top:${index * ROW_HEIGHT}px;--depth:${Math.max(0, row.depth - 1)}`}
    >
      {Glyph && <Glyph size={13} aria-hidden />}
      {icon && (
        <span class="folder-icon" aria-hidden>
          {icon}
        </span>
      )}
      {typing ? <NameInput row={row} /> : <span class="truncate grow">{nameOf(row)}</span>}
      {row.kind !== "note" && <LocalOnlyMark place={row} />}
      {marksOf(row)}
    </div>
  );
}

function MarkedCount() {
  if (!marked.value.length) return null;
  return (
    <div class="marked-count">
      <span class="grow" role="status">
        {marked.value.length.toLocaleString()} selected
      </span>
      <IconButton small icon={X} label="Clear the selection" onClick={clearMarks} />
    </div>
  );
}

function choose(row: Row, newTab: boolean) {
  if (row.kind === "note") return showNote(row, { newTab });
  currentVaultId.value = row.vault;
  setOpen(row.vault, [row.path], !row.open);
}

export function FileTree() {
  const all = rows.value;
  const active = activeTab.value?.note;
  const scroller = useRef<HTMLDivElement>(null);
  const typed = useRef({ text: "", at: 0 });
  const [cursor, setCursor] = useState<NoteRef | undefined>(active);
  const [menu, setMenu] = useState<{ row: Row; anchor: Anchor } | null>(null);
  const found = useMemo(() => all.findIndex((row) => same(row, cursor)), [all, cursor]);
  // When its row goes away, the cursor stays in that place.
  const lastAt = useRef(0);
  const at = (lastAt.current =
    found >= 0 ? found : Math.max(0, Math.min(lastAt.current, all.length - 1)));
  /** Where a selection with Shift starts. */
  const anchor = useRef<NoteRef | undefined>(undefined);
  const shown = useVirtualRows(scroller, all.length, ROW_HEIGHT, at);

  useLayoutEffect(() => active && setCursor(active), [active]);
  useLayoutEffect(() => {
    if (revealed.value) setCursor(revealed.value);
    revealed.value = null;
  }, [revealed.value]);
  useLayoutEffect(() => {
    if (found >= 0) document.getElementById(CURSOR_ID)?.scrollIntoView({ block: "nearest" });
  }, [cursor, found >= 0, shown.length > 0]);
  useLayoutEffect(() => {
    if (sidebarWantsFocus.value) scroller.current?.focus();
    sidebarWantsFocus.value = false;
  }, [sidebarWantsFocus.value]);

  function findTyped(letter: string) {
    const now = performance.now();
    const before = now - typed.current.at < TYPING_PAUSE_MS ? typed.current.text : "";
    const text = before + letter.toLowerCase();
    typed.current = { text, at: now };
    const matches = (row: Row) => nameOf(row).toLowerCase().startsWith(text);
    return all.slice(before ? at : at + 1).find(matches) ?? all.find(matches);
  }

  function extendTo(row: Row) {
    if (!marked.value.length) anchor.current = all[at];
    const from = all.findIndex((one) => same(one, anchor.current));
    markRange(from < 0 ? at : from, all.indexOf(row));
  }

  function toggle(row: Row, current?: Row) {
    anchor.current = row;
    toggleMark(row, current);
  }

  function changeOf(event: KeyboardEvent, row: Row): (() => unknown) | undefined {
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Escape" && marked.value.length) return clearMarks;
    if (row.kind === "vault") return undefined;
    if (event.key === "F2") return () => (renaming.value = row);
    if (event.key === "Delete" || (command && event.key === "Backspace")) {
      return () => event.repeat || remove(row.vault, meantBy(row));
    }
    if (!command) return undefined;
    return {
      ArrowUp: () => nudge(row, -1),
      ArrowDown: () => nudge(row, 1),
      " ": () => toggle(row),
    }[event.key];
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = all[at];
    if (!row || event.altKey) return;
    const page = Math.floor((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT) - 1;
    const move = (to: number) => {
      const next = all[Math.max(0, Math.min(all.length - 1, to))];
      if (next && event.shiftKey) extendTo(next);
      setCursor(next);
    };
    const parent = () => all.findLastIndex((one, index) => index < at && one.depth < row.depth);
    const command = event.ctrlKey || event.metaKey;
    const action = {
      ArrowDown: () => move(at + 1),
      ArrowUp: () => move(at - 1),
      PageDown: () => move(at + page),
      PageUp: () => move(at - page),
      Home: () => move(0),
      End: () => move(all.length),
      ArrowRight: () => (row.open ? move(at + 1) : row.kind !== "note" && choose(row, false)),
      ArrowLeft: () => (row.open ? choose(row, false) : row.depth > 0 && move(parent())),
      Enter: () => choose(row, command),
    }[event.key];
    const change = changeOf(event, row);
    if (change) void attempt(change);
    else if (action) action();
    else if (event.key.length === 1 && !command) setCursor(findTyped(event.key) ?? row);
    else return;
    event.preventDefault();
  }

  const rowOf = (event: Event) =>
    all[Number((event.target as Element).closest<HTMLElement>("[data-index]")?.dataset.index)];

  const lastVault = useMemo(() => all.findLast((one) => one.kind === "vault"), [all]);
  const drag = useTreeDrag(rowOf, lastVault);

  function onClick(event: MouseEvent) {
    const row = rowOf(event);
    if (event.button === 2) return;
    if (!row) return clearMarks();
    setCursor(row);
    if (event.shiftKey) return extendTo(row);
    const current = all[at] && same(all[at], active) ? all[at] : undefined;
    if (event.ctrlKey || event.metaKey) return toggle(row, current);
    clearMarks();
    choose(row, event.button === 1);
  }

  function onContextMenu(event: MouseEvent) {
    const row =
      event.target === scroller.current && event.button !== 2
        ? all[at]
        : (rowOf(event) ?? lastVault);
    if (!row) return;
    if (rowOf(event)) setCursor(row);
    const element = document.getElementById(CURSOR_ID) ?? (event.target as Element);
    setMenu({ row, anchor: contextAnchor(event, element) });
  }

  return (
    <>
      <div
        ref={scroller}
        class={`tree ${menu ? "with-menu" : ""}`}
        role="tree"
        aria-label="Files"
        aria-multiselectable
        aria-activedescendant={shown.length ? CURSOR_ID : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onClick={onClick}
        onAuxClick={onClick}
        onContextMenu={onContextMenu}
        {...drag.handlers}
      >
        <div style={{ height: `${all.length * ROW_HEIGHT}px` }}>
          {shown.map((index) => {
            const row = all[index];
            return (
              row && (
                <TreeRow
                  key={keyOf(row)}
                  row={row}
                  index={index}
                  cursor={index === at}
                  active={same(row, active)}
                  drop={drag.sideOf(row)}
                />
              )
            );
          })}
        </div>
      </div>
      <MarkedCount />
      {menu && (
        <Menu
          anchor={menu.anchor}
          label={nameOf(menu.row)}
          items={treeMenu(menu.row)}
          onClose={() => setMenu(null)}
        />
      )}
    </>
  );
}
