import { FileText, Globe } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Note } from "../api/types";
import { isMedia, Link, NoteLink, VaultMedia } from "../markdown/Links";
import { Markdown } from "../markdown/Markdown";
import { useReveal } from "../markdown/passage";
import { resolved, type Place } from "../markdown/resolve";
import type { Highlight } from "../state/bridge";
import { noteName } from "../ui/format";
import type { CanvasCard } from "./documentTypes";
import { translated } from "./translation";

/** The format's numbered colours, from 1. */
const COLORS = ["#e5484d", "#ef8a2c", "#dcae18", "#30a46c", "#14a5b8", "#8e6be0"];

const colorOf = ({ color = "" }: CanvasCard) =>
  /^#[\da-f]{3,8}$/i.test(color) ? color : COLORS[Number(color) - 1];

type CardProps = { card: CanvasCard; place: Place; span?: Highlight };

function Content({ card, place, span }: CardProps) {
  const { kind, markdown: text, part } = card;
  const highlight = useMemo(() => translated(card, span), [card, span]);
  const mark = (label: ComponentChildren) => (span ? <mark class="passage">{label}</mark> : label);
  if (kind === "text") return <Markdown {...place} text={text} highlight={highlight} />;
  if (kind === "group") return <h2 dir="auto">{mark(text)}</h2>;
  if (kind === "edge") {
    return (
      <>
        <span dir="auto">{card.from}</span>
        <span class="canvas-label">{text ? mark(`${text} ${card.arrow}`) : card.arrow}</span>
        <span dir="auto">{card.to}</span>
      </>
    );
  }
  const path = kind === "file" && resolved(place, text);
  const Glyph = kind === "file" ? FileText : Globe;
  const name = mark(kind === "file" ? [noteName(text), part].filter(Boolean).join(" › ") : text);
  return (
    <div class="markdown">
      <Glyph size={14} class="md-glyph muted" aria-hidden />
      {kind === "link" ? (
        <Link place={place} href={text} children={name} />
      ) : path && isMedia(path) ? (
        [name, <VaultMedia vault={place.vault} path={path} label="" />]
      ) : (
        <NoteLink place={place} target={text} part={part} children={name} />
      )}
    </div>
  );
}

/** A canvas as a page: its cards in reading order, then what joins them. */
export function CanvasCards({ note, span }: { note: Note; span?: Highlight }) {
  const root = useRef<HTMLDivElement>(null);
  useReveal(root, span);
  const { cards } = note.view as { cards: CanvasCard[] };
  const place = { vault: note.vault, from: note.path };
  const draw = (card: CanvasCard) => {
    const cited = span && span.start < card.end && card.start < span.end;
    return (
      <div class={`canvas-${card.kind}`} style={{ "--card": colorOf(card), "--depth": card.depth }}>
        <Content card={card} place={place} span={cited ? span : undefined} />
      </div>
    );
  };
  const edges = cards.filter(({ kind }) => kind === "edge");
  return (
    <div ref={root} class="canvas-cards">
      {cards.length === 0 && <p class="muted">This canvas has no cards.</p>}
      {cards.filter(({ kind }) => kind !== "edge").map(draw)}
      {edges.length > 0 && (
        <section>
          <h2>Connections</h2>
          {edges.map(draw)}
        </section>
      )}
    </div>
  );
}
