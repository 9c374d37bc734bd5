import { ExternalLink } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Located, Source } from "../api/types";
import { vaultById } from "../state/app";
import { openNote } from "../state/bridge";
import { Popover } from "../ui/Popover";
import { attempt, toast } from "../ui/Toast";

const SHOW_AFTER_MS = 200;
const HIDE_AFTER_MS = 150;

export const trailOf = (source: Source) => [source.title, ...source.headings].join(" › ");

/** Opens the note at the place where the passage is now, and says if it is no longer as cited. */
export async function openSource(source: Source, newTab = false) {
  const { vault_id: vault, path, hash, start, end, quote } = source;
  if (!vault) {
    return toast(
      source.vault
        ? `The folder of ${path} is no longer open in ibid.`
        : `${path} is not in a vault, so it cannot be opened.`,
    );
  }
  const { state, span } = await api.post<Located>("/locate", {
    vault,
    path,
    hash,
    start,
    end,
    quote,
    fragment: source.fragment,
  });
  if (span) await openNote({ vault: span.vault_id ?? vault, path: span.path }, { span, newTab });
  const open = { label: "Open the note", run: () => openNote({ vault, path }) };
  if (state === "changed") toast("This passage has changed since the answer was written.");
  else if (state === "missing") toast(`This passage is no longer in ${path}.`, open);
  else if (!span) toast(`This passage could not be checked against ${path}.`, open);
}

export function ObsidianLink({
  source,
  children,
}: {
  source: Source;
  children?: ComponentChildren;
}) {
  const root = vaultById(source.vault_id)?.root;
  if (!root) return null;
  const href = `obsidian://open?path=${encodeURIComponent(`${root}/${source.path}`)}`;
  if (children) {
    // Inside a preview, which the keyboard passes by. The list of sources has the same link.
    return (
      <a href={href} tabIndex={-1}>
        {children}
      </a>
    );
  }
  const label = `Open ${source.title} in Obsidian`;
  return (
    <a href={href} class="icon-button small" aria-label={label} data-tip="Open in Obsidian">
      <ExternalLink size={13} aria-hidden />
    </a>
  );
}

type PreviewedProps = {
  class: string;
  label?: string;
  preview: ComponentChildren;
  onClick?: (event: MouseEvent) => void;
  children: ComponentChildren;
};

/** A button with a card that shows while it is hovered or focused. */
function Previewed({ class: look, label, preview, onClick, children }: PreviewedProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const timer = useRef<number | undefined>(undefined);
  const [shown, setShown] = useState(false);
  const set = (show: boolean, delay = 0) => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setShown(show), delay);
  };
  useEffect(() => () => clearTimeout(timer.current), []);
  const hover = {
    onPointerEnter: () => set(true, SHOW_AFTER_MS),
    onPointerLeave: () => set(false, HIDE_AFTER_MS),
  };
  return (
    <>
      <button
        ref={button}
        class={look}
        aria-label={label}
        aria-describedby={shown ? id : undefined}
        onFocus={(event) => event.currentTarget.matches(":focus-visible") && set(true)}
        onBlur={() => set(false, HIDE_AFTER_MS)}
        onClick={(event) => {
          set(!onClick);
          onClick?.(event);
        }}
        {...hover}
      >
        {children}
      </button>
      {shown && button.current && (
        <Popover
          id={id}
          anchor={button.current}
          placement="top"
          role="tooltip"
          class="chat-preview"
          onClose={() => set(false)}
          {...hover}
        >
          {preview}
        </Popover>
      )}
    </>
  );
}

type SourceButtonProps = {
  source: Source;
  class: string;
  label?: string;
  children: ComponentChildren;
};

export function SourceButton({ source, ...rest }: SourceButtonProps) {
  const preview = (
    <>
      <strong dir="auto">{trailOf(source)}</strong>
      <p dir="auto">{source.plain}</p>
      <div class="row muted">
        <span class="truncate grow">
          {source.path}, line {source.line}
        </span>
        <ObsidianLink source={source}>Open in Obsidian</ObsidianLink>
      </div>
    </>
  );
  const open = (event: MouseEvent) =>
    void attempt(() => openSource(source, event.ctrlKey || event.metaKey));
  return <Previewed {...rest} preview={preview} onClick={open} />;
}

/** Without a source, the model cited something that it was not given. */
export function Citation({ source }: { source?: Source }) {
  if (!source) {
    const preview =
      "The model cited something that was not among the passages read. Check this claim yourself.";
    return (
      <Previewed class="chat-citation unknown" label="Unknown source" preview={preview}>
        ?
      </Previewed>
    );
  }
  return (
    <SourceButton
      source={source}
      class="chat-citation"
      label={`Source ${source.n}: ${source.title}`}
    >
      {source.n}
    </SourceButton>
  );
}
