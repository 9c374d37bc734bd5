import { ArrowLeft, ArrowRight, BookOpen, Ellipsis, FileX, Orbit, Pencil } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Note } from "../api/types";
import { RelatedPane, relatedShown } from "../graph/open";
import { DisagreementStrip } from "../problems/DisagreementStrip";
import { NoteChips } from "../briefs/NoteChips";
import { buttonFor, commands } from "../shell/commands";
import { noteItems } from "../shell/noteMenu";
import { Editor, Reader } from "../shell/parts";
import { notesVersion, vaultById, vaults } from "../state/app";
import { documentOf, keyOf, type OpenDocument } from "../state/documents";
import { isOn } from "../state/preferences";
import { closeTab, type Tab } from "../state/tabs";
import { Button, IconButton } from "../ui/Button";
import { folderOf, noteName } from "../ui/format";
import { lazy } from "../ui/lazy";
import { MenuButton } from "../ui/Menu";
import { HistoryButton } from "../versions/HistoryButton";
import { Backlinks } from "./Backlinks";
import { ChecksStrip } from "./ChecksStrip";
import { SelectionBar } from "./SelectionBar";
import { TroubleBanner } from "./TroubleBanner";
import "./notes.css";

const CsvTable = lazy(async () => (await import("./CsvTable")).CsvTable);
const PdfViewer = lazy(async () => (await import("./PdfViewer")).PdfViewer);

/** Such a file is made by another program, and has no source that a person would edit. */
const isOnlyRead = (note: Note | null) => ["pdf", "docx", "canvas"].includes(note?.format ?? "");

function NoteBar({ tab, note }: { tab: Tab; note: Note | null }) {
  const { vault, path } = tab.note;
  const folders = [vaults.value.length > 1 && vaultById(vault)?.name, ...folderOf(path).split("/")];
  const toggle = tab.editing
    ? { icon: BookOpen, label: "Read" }
    : { icon: Pencil, label: note?.read_only ? "Show the source" : "Edit" };
  return (
    <div class="note-bar">
      <IconButton
        small
        icon={ArrowLeft}
        {...buttonFor(commands.back)}
        disabled={!tab.back.length}
      />
      <IconButton
        small
        icon={ArrowRight}
        {...buttonFor(commands.forward)}
        disabled={!tab.forward.length}
      />
      <span class="crumbs grow">
        <span class="truncate muted">{folders.filter(Boolean).map((name) => `${name} / `)}</span>
        <span class="truncate">{noteName(path)}</span>
      </span>
      {note && (
        <NoteChips
          key={`chips ${keyOf(tab.note)}`}
          note={tab.note}
          hash={note.hash}
          editing={tab.editing}
        />
      )}
      {note?.read_only && (tab.editing || isOnlyRead(note)) && (
        <span class="badge" tabIndex={0} data-tip={note.read_only}>
          Read only
        </span>
      )}
      {isOn("backlinks") && <Backlinks key={keyOf(tab.note)} note={tab.note} />}
      <IconButton icon={Orbit} {...buttonFor(commands.related)} aria-pressed={relatedShown.value} />
      <HistoryButton key={`history ${keyOf(tab.note)}`} note={tab.note} />
      {!isOnlyRead(note) && <IconButton {...buttonFor(commands.edit)} {...toggle} />}
      <MenuButton icon={Ellipsis} label="More for this note" items={noteItems(tab.note)} />
    </div>
  );
}

function Body({ tab, open }: { tab: Tab; open: OpenDocument }) {
  const note = open.note.value;
  const typed = open.draft.value !== null;
  if (open.unreadable.value && !typed) {
    return (
      <div class="no-note">
        <FileX size={22} class="muted" aria-hidden />
        <h1>This note cannot be opened</h1>
        <p class="muted">{open.unreadable.value}</p>
        <Button onClick={() => closeTab(tab)}>Close the tab</Button>
      </div>
    );
  }
  if (!note && !open.trouble.value) return null;
  const editing = (tab.editing || typed) && !isOnlyRead(note);
  if (note && !editing && note.format !== "text" && note.format !== "code") {
    const View = note.format === "pdf" ? PdfViewer : note.format === "csv" ? CsvTable : Reader;
    return <View open={open} note={note} />;
  }
  return <Editor open={open} readOnly={!editing || Boolean(note?.read_only)} />;
}

export function NotePane({ tab }: { tab: Tab }) {
  const open = documentOf(tab.note);
  const note = open.note.value;
  const { vault } = tab.note;
  useEffect(() => void open.refresh(), [open, notesVersion(vault), vaultById(vault)?.present]);
  const key = keyOf(tab.note);
  return (
    <div class="note-pane" role="tabpanel" aria-label={noteName(tab.note.path)}>
      <NoteBar tab={tab} note={note} />
      <TroubleBanner key={`trouble ${key}`} open={open} />
      {note?.saved_answer && !open.unreadable.value && (
        <ChecksStrip key={`checks ${key}`} note={note} />
      )}
      {note && <DisagreementStrip key={`disagreements ${key}`} note={tab.note} />}
      <Body key={key} tab={tab} open={open} />
      <SelectionBar />
      {relatedShown.value && <RelatedPane note={tab.note} />}
    </div>
  );
}
