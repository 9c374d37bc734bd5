// The notes that are open, and what the user has typed into them.
import { batch, computed, signal, type Signal } from "@preact/signals";
import { api, hasStatus, messageOf, withQuery } from "../api/client";
import type { Note, NoteRef } from "../api/types";

const AUTOSAVE_MS = 700;
const RETRY_MS = 3000;

export const keyOf = ({ vault, path }: NoteRef) => `${vault}/${path}`;
const addressOf = ({ vault, path }: NoteRef) => withQuery(`/vaults/${vault}/note`, { path });

/** A file's text as an editor holds it. The server gives it back its BOM and line ends. */
export const editable = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

export const createNote = (ref: NoteRef, text: string) =>
  api.put<Note>(addressOf(ref), { text, hash: null });

/** Why typed text is not in its file. */
export type Trouble =
  { kind: "conflict"; theirs: Note } | { kind: "deleted" } | { kind: "failed"; message: string };

let lookForMoves: (vault: string) => Promise<void> = () => Promise.resolve();
/** `look` is asked before a file that is gone counts as deleted. */
export const whenMissing = (look: typeof lookForMoves) => void (lookForMoves = look);

export class OpenDocument {
  /** The file as last read or saved. */
  readonly note = signal<Note | null>(null);
  readonly unreadable = signal<string | null>(null);
  /** The typed text, until it is saved. */
  readonly draft = signal<string | null>(null);
  readonly trouble = signal<Trouble | null>(null);
  readonly text = computed(() => this.draft.value ?? editable(this.note.value?.text ?? ""));

  /** How far the reader is scrolled. */
  scrollTop = 0;

  /** The hash of the file that the draft was typed into. */
  private base: string | null = null;
  private timer?: number;
  // Reads and saves take turns, so that an older read never follows a newer save.
  private queue: Promise<unknown> = Promise.resolve();
  private readonly place: Signal<NoteRef>;

  constructor(ref: NoteRef) {
    this.place = signal(ref);
    const stashed = localStorage.getItem(this.stashKey);
    if (!stashed) return;
    const { text, base } = JSON.parse(stashed) as { text: string; base: string | null };
    this.base = base;
    this.draft.value = text;
    this.saveIn(0);
  }

  get ref() {
    return this.place.value;
  }

  private get stashKey() {
    return `ibid.draft.${keyOf(this.place.peek())}`;
  }

  /** Its file was renamed. Typed text goes along. */
  moveTo(ref: NoteRef) {
    localStorage.removeItem(this.stashKey);
    this.place.value = ref;
    this.note.value &&= { ...this.note.value, ...ref };
    this.stash();
    void this.refresh();
  }

  edit(text: string) {
    this.draft.value = text;
    this.saveIn(AUTOSAVE_MS);
  }

  /** Takes in what the file now holds. */
  refresh() {
    return this.inTurn(() => this.read());
  }

  /** Resolves to whether all that was typed is now in the file. */
  save() {
    clearTimeout(this.timer);
    return this.inTurn(async () => {
      const kind = this.trouble.value?.kind;
      if (kind !== "conflict" && kind !== "deleted") await this.write();
      if (this.trouble.value) this.stash();
      return !this.trouble.value;
    });
  }

  /** Writes the draft over the version that it conflicts with, or as a new file. */
  keepMine() {
    const trouble = this.trouble.value;
    this.base = trouble?.kind === "conflict" ? trouble.theirs.hash : null;
    this.trouble.value = null;
    return this.save();
  }

  discardMine() {
    const trouble = this.trouble.value;
    this.settle(trouble?.kind === "conflict" ? trouble.theirs : this.note.value);
    return this.refresh();
  }

  /** Keeps the draft in the browser, from where it returns when the note is next opened. */
  stash() {
    if (this.draft.value === null) return;
    try {
      localStorage.setItem(
        this.stashKey,
        JSON.stringify({ text: this.draft.value, base: this.base }),
      );
    } catch {
      // The browser's storage is full. The draft is still in the page, which warns before closing.
    }
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done;
    return done;
  }

  private saveIn(milliseconds: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.save(), milliseconds);
  }

  private settle(note: Note | null) {
    localStorage.removeItem(this.stashKey);
    this.base = note?.hash ?? null;
    batch(() => {
      this.note.value = note;
      this.draft.value = this.trouble.value = this.unreadable.value = null;
    });
  }

  private async read(): Promise<void> {
    const { ref } = this;
    let now: Note;
    try {
      now = await api.get<Note>(addressOf(ref));
    } catch (error) {
      if (hasStatus(error, 404)) await lookForMoves(ref.vault);
      if (this.ref !== ref) return this.read();
      if (hasStatus(error, 404) && this.draft.value !== null)
        this.trouble.value = { kind: "deleted" };
      else if (!hasStatus(error, 0) || !this.note.value) this.unreadable.value = messageOf(error);
      return;
    }
    this.unreadable.value = null;
    const draft = this.draft.value;
    // A scan keeps its hash when its text is read.
    const known = this.note.value;
    const sameText = now.text === known?.text && now.scan?.pages === known.scan?.pages;
    if (draft === null && now.hash === this.base && sameText && now.title === known.title) return;
    if (draft === null || draft === editable(now.text)) return this.settle(now);
    this.note.value ??= now;
    if (now.hash !== this.base) this.trouble.value = { kind: "conflict", theirs: now };
    else if (this.trouble.value && this.trouble.value.kind !== "failed") {
      this.trouble.value = null;
      this.saveIn(0);
    }
  }

  private async write(): Promise<void> {
    const { ref } = this;
    const text = this.draft.value;
    if (text === null) return;
    try {
      const saved = await api.put<Note>(addressOf(this.ref), { text, hash: this.base });
      const latest = this.draft.value;
      batch(() => {
        this.settle(saved);
        if (latest !== text) this.draft.value = latest;
      });
    } catch (error) {
      if (hasStatus(error, 409) || hasStatus(error, 404)) await this.read();
      if (this.ref !== ref && !this.trouble.value) return this.write();
      if (this.draft.value === null || (this.trouble.value?.kind ?? "failed") !== "failed") return;
      this.trouble.value = { kind: "failed", message: messageOf(error) };
      this.saveIn(RETRY_MS);
    }
  }
}

const documents = new Map<string, OpenDocument>();

export function documentOf({ vault, path }: NoteRef): OpenDocument {
  const key = keyOf({ vault, path });
  const found = documents.get(key) ?? new OpenDocument({ vault, path });
  documents.set(key, found);
  return found;
}

export function moveDocuments(moved: (note: NoteRef) => NoteRef) {
  const going = [...documents.values()].filter(({ ref }) => moved(ref).path !== ref.path);
  for (const one of going) documents.delete(keyOf(one.ref));
  for (const one of going) {
    const to = moved(one.ref);
    // Text that was typed under the new name is not given up.
    if ((documents.get(keyOf(to))?.draft.value ?? null) === null) one.moveTo(to);
    documents.set(keyOf(one.ref), one);
  }
}

export const unsavedDocuments = () =>
  [...documents.values()].filter((one) => one.draft.value !== null);

/** Forgets the other documents, but for those with unsaved text. */
export function keepOnly(notes: NoteRef[]) {
  const wanted = new Set(notes.map(keyOf));
  for (const [key, one] of documents) {
    if (!wanted.has(key) && one.draft.peek() === null) documents.delete(key);
  }
}

function saveBeforeLeaving() {
  const unsaved = unsavedDocuments();
  for (const one of unsaved) {
    one.stash();
    void one.save();
  }
  return unsaved.length > 0;
}
addEventListener("beforeunload", (event) => saveBeforeLeaving() && event.preventDefault());
document.addEventListener("visibilitychange", saveBeforeLeaving);
