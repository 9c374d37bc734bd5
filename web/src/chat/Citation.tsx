import { ExternalLink, Globe } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Claim, Quoted, Source, Span } from "../api/types";
import { isFromDocs } from "../help/open";
import { vaultById } from "../state/app";
import { capitalised } from "../ui/format";
import { wantsNewTab } from "../ui/keys";
import { Popover } from "../ui/Popover";
import { attempt } from "../ui/Toast";
import { pageOf } from "../websearch/service";
import { openSource } from "./openSource";
import { earlierText, originOf } from "./wording";

const SHOW_AFTER_MS = 200;
const HIDE_AFTER_MS = 150;

export const trailOf = (span: Span) =>
  span.earlier ? earlierText(span) : [span.title, ...span.headings].join(" › ");

export const reasonOf = (claim?: Claim) =>
  `${capitalised(claim?.reason ?? "the notes that were read do not support this")}.`;

export function ObsidianLink({ source, children }: { source: Span; children?: ComponentChildren }) {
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
          placement="bottom"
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

function placeOf(source: Quoted) {
  if (source.earlier) return "Opens that chat";
  if (isFromDocs(source)) return "Opens the help";
  const page = pageOf(source);
  if (page) return `Web: ${page.href}`;
  return source.page ? originOf(source) : `${source.path}, line ${source.line}`;
}

function Passage({ source }: { source: Quoted }) {
  return (
    <>
      <strong dir="auto">{trailOf(source)}</strong>
      <p dir="auto">{source.plain}</p>
      <div class="row muted">
        <span class="truncate grow">{placeOf(source)}</span>
        <ObsidianLink source={source}>Open in Obsidian</ObsidianLink>
      </div>
    </>
  );
}

const opener = (source: Quoted) => (event: MouseEvent) => {
  const page = pageOf(source);
  if (page) open(page, "_blank", "noopener,noreferrer");
  else void attempt(() => openSource(source, wantsNewTab(event)));
};

export const lookOf = (source: Span) => (pageOf(source) ? "chat-citation web" : "chat-citation");

type SourceButtonProps = {
  source: Quoted;
  class: string;
  label?: string;
  children: ComponentChildren;
};

export function SourceButton({ source, ...rest }: SourceButtonProps) {
  return <Previewed {...rest} preview={<Passage source={source} />} onClick={opener(source)} />;
}

/** The mark of a claim that failed its check. It leads to the sentence that says otherwise. */
export function Doubt({ claim }: { claim?: Claim }) {
  const otherwise = claim?.support[0];
  const preview = (
    <>
      <div class="tone-warning">{reasonOf(claim)}</div>
      {otherwise && <Passage source={otherwise} />}
    </>
  );
  return (
    <Previewed
      class="chat-citation doubt"
      label="Not supported"
      preview={preview}
      onClick={otherwise && opener(otherwise)}
    >
      !
    </Previewed>
  );
}

/** Without a source, the model cited something that it was not given. `support` is
 * what the source says about the claim that this marker is in. */
export function Citation({ source, support = [] }: { source?: Source; support?: Quoted[] }) {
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
      source={
        support[0] ? { ...support[0], plain: support.map(({ plain }) => plain).join("\n") } : source
      }
      class={lookOf(source)}
      label={`${pageOf(source) ? "Web source" : "Source"} ${source.n}: ${source.title}`}
    >
      {pageOf(source) && <Globe size={9} aria-hidden />}
      {source.n}
    </SourceButton>
  );
}
