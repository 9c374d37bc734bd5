import { Files, Paperclip, X } from "lucide-preact";
import { imageAddress } from "../compare/images";
import { openNote } from "../state/bridge";
import { IconButton, type Icon } from "../ui/Button";
import { fileIcon } from "../ui/fileIcon";
import { count, noteName } from "../ui/format";
import { changeScope } from "./conversation";
import { attachments, focusComposer, quote, scope } from "./draft";

// More notes than this are one chip.
const MOST_NAMED = 8;

type ChipProps = {
  icon: Icon;
  name: string;
  image?: string;
  tip?: string;
  open?: () => unknown;
  remove: () => unknown;
};

function Remove({ name, remove }: Pick<ChipProps, "name" | "remove">) {
  const onClick = () => {
    remove();
    focusComposer();
  };
  return <IconButton small icon={X} label={`Remove ${name}`} onClick={onClick} />;
}

function Chip({ icon: Glyph, name, image, tip, open, remove }: ChipProps) {
  const Name = open ? "button" : "span";
  return (
    <li class="chat-chip">
      {image ? (
        <img class="thumbnail-small" src={image} alt="" />
      ) : (
        <Glyph size={12} class="muted" aria-hidden />
      )}
      <Name class="truncate" data-tip={tip} onClick={open}>
        {name}
      </Name>
      <Remove name={name} remove={remove} />
    </li>
  );
}

/** The quoted passage, chosen notes and attached files that go with the next question. */
export function Chips() {
  const { notes } = scope.value;
  const files = attachments.value;
  return (
    <>
      {quote.value && (
        <div class="chat-quote">
          <blockquote class="grow" dir="auto">
            {quote.value.text}
          </blockquote>
          <Remove name="the quoted passage" remove={() => (quote.value = null)} />
        </div>
      )}
      {notes.length + files.length > 0 && (
        <ul class="chat-chips" aria-label="Asking about">
          {notes.length > MOST_NAMED && (
            <Chip
              icon={Files}
              name={count(notes.length, "note")}
              tip={`${notes
                .slice(0, MOST_NAMED)
                .map(({ path }) => noteName(path))
                .join(", ")}…`}
              remove={() => changeScope({ notes: [] })}
            />
          )}
          {(notes.length > MOST_NAMED ? [] : notes).map((note) => (
            <Chip
              icon={fileIcon(note.path)}
              name={noteName(note.path)}
              tip={note.path}
              open={() => openNote(note)}
              remove={() => changeScope({ notes: notes.filter((other) => other !== note) })}
            />
          ))}
          {files.map((file) => (
            <Chip
              icon={Paperclip}
              name={file.name}
              image={imageAddress(file.data)}
              remove={() => (attachments.value = files.filter((other) => other !== file))}
            />
          ))}
        </ul>
      )}
    </>
  );
}
