import { Folder, Pin, PinOff } from "lucide-preact";
import { PinnedQueries } from "../queries/PinnedQueries";
import { dragNote } from "../shell/noteMenu";
import { vaults } from "../state/app";
import { showNote } from "../state/tabs";
import { iconOf, setOpen, trees } from "../state/trees";
import { IconButton } from "../ui/Button";
import { fileName, noteName } from "../ui/format";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { setPinned } from "./actions";
import { reveal } from "./marking";

type Props = { vault: string; path: string; folder: boolean };

function PinnedRow({ vault, path, folder }: Props) {
  const place = { vault, path };
  const name = folder ? fileName(path) : noteName(path);
  const icon = folder && iconOf(place);
  const Glyph = folder ? Folder : Pin;
  function open(event: MouseEvent) {
    if (!folder) return showNote(place, { newTab: wantsNewTab(event) });
    setOpen(vault, [path], true);
    reveal(place);
  }
  return (
    <li>
      <button
        class="grow"
        data-tip={path}
        draggable={!folder}
        onDragStart={(event) => dragNote(event, place)}
        onClick={open}
      >
        <span class="folder-icon" aria-hidden>
          {icon || <Glyph size={13} />}
        </span>
        <span class="truncate">{name}</span>
      </button>
      <IconButton
        small
        icon={PinOff}
        label={`Unpin ${name}`}
        onClick={() => void attempt(() => setPinned(place, false))}
      />
    </li>
  );
}

function PinnedFiles() {
  const pins = vaults.value.flatMap(({ id, present }) =>
    present ? (trees.value[id]?.arrangement.pins ?? []).map((pin) => ({ vault: id, ...pin })) : [],
  );
  if (!pins.length) return null;
  return (
    <ul class="pinned" aria-label="Pinned">
      {pins.map((pin) => (
        <PinnedRow key={`${pin.vault}/${pin.path}`} {...pin} />
      ))}
    </ul>
  );
}

export function Pinned() {
  return (
    <>
      {vaults.value.map(({ id, present }) => present && <PinnedQueries key={id} vault={id} />)}
      <PinnedFiles />
    </>
  );
}
