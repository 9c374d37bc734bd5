import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { hasStatus } from "../api/client";
import type { NoteRef } from "../api/types";
import { Comparison } from "../shell/parts";
import { createNote, documentOf, editable, type OpenDocument } from "../state/documents";
import { showNote } from "../state/tabs";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { fileName } from "../ui/format";
import { Banner } from "../ui/Notice";
import { attempt, toast } from "../ui/Toast";

const MOST_COPIES = 50;

async function saveAsCopy(open: OpenDocument) {
  for (let n = 1; ; n++) {
    const path = open.ref.path.replace(/(\.[^./]*)?$/, ` (my version${n > 1 ? ` ${n}` : ""})$1`);
    try {
      const copy = await createNote({ ...open.ref, path }, open.text.value);
      await open.discardMine();
      toast(`Your version is in “${fileName(path)}”.`);
      return showNote(copy, { newTab: true, editing: true, focus: true });
    } catch (error) {
      if (!hasStatus(error, 409) || n === MOST_COPIES) throw error;
    }
  }
}

async function restore(note: NoteRef, text: string) {
  showNote(note, { editing: true });
  const open = documentOf(note);
  await open.refresh();
  open.edit(text);
}

/** Says why typed text is not saved. Whichever side the user gives up can be had back. */
export function TroubleBanner({ open }: { open: OpenDocument }) {
  const [comparing, setComparing] = useState(false);
  const trouble = open.trouble.value;
  if (!trouble) return null;

  const offerBack = (text: string, lost: string) =>
    toast(text, { label: "Undo", run: () => restore(open.ref, lost) });
  const discard = (text: string) => () => {
    offerBack(text, open.text.value);
    return open.discardMine();
  };
  const button = (label: string, run: () => unknown) => (
    <Button
      small
      onClick={() => {
        setComparing(false);
        void attempt(run);
      }}
    >
      {label}
    </Button>
  );

  if (trouble.kind !== "conflict") {
    const deleted = trouble.kind === "deleted";
    const text = deleted
      ? "This note was moved or deleted while you were editing it."
      : `Not saved yet: ${trouble.message}`;
    return (
      <Banner icon={TriangleAlert} tone={deleted ? "warning" : "danger"} text={text}>
        {deleted
          ? button("Save it here again", () => open.keepMine())
          : button("Try again", () => open.save())}
        {button("Discard my changes", discard("Your changes were discarded."))}
      </Banner>
    );
  }

  const theirs = editable(trouble.theirs.text);
  const keepMine = async () =>
    (await open.keepMine()) && offerBack("Your version replaced theirs.", theirs);
  const choices = () => (
    <>
      {button("Keep mine", keepMine)}
      {button("Take theirs", discard("Their version replaced yours."))}
      {button("Save mine as a copy", () => saveAsCopy(open))}
    </>
  );
  return (
    <>
      <Banner
        icon={TriangleAlert}
        tone="warning"
        text="This note was changed elsewhere while you were editing it."
      >
        <span class="banner-actions">
          {button("Compare", () => setComparing(true))}
          {choices()}
        </span>
      </Banner>
      {comparing && (
        <Dialog
          title="What your version changes in theirs"
          class="wide"
          onClose={() => setComparing(false)}
        >
          <Comparison theirs={theirs} mine={open.text.value} />
          <div class="dialog-actions">{choices()}</div>
        </Dialog>
      )}
    </>
  );
}
