// An answer's text, with its citations, the marks of the claim check, and chips.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Claim, Mention, Source, Turn } from "../api/types";
import { DocsBadge, DocsSections } from "../help/DocsLine";
import { HELP } from "../help/open";
import { Markdown, offsetOf, type AnswerOptions } from "../markdown/Markdown";
import { textBefore, type Stretch } from "../markdown/passage";
import { vaultById } from "../state/app";
import { openNote, openPanel } from "../state/bridge";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { wholeWords } from "../ui/words";
import { Citation, Doubt, reasonOf } from "./Citation";

type Placed = Claim & Stretch;

const PANELS = { person: "people", tag: "tags", date: "calendar" } as const;
const TIPS = {
  person: (name: string) => `Show where ${name} is mentioned`,
  tag: (name: string) => `Show the notes tagged #${name}`,
  date: () => "Show this day in the calendar",
};

function Chip({
  mention: { kind, text, value, vault_id: vault = "", path },
}: {
  mention: Mention;
}) {
  const open = (event: MouseEvent) =>
    path && wantsNewTab(event)
      ? openNote({ vault, path }, { newTab: true })
      : openPanel(PANELS[kind], vault, value);
  return (
    <button
      class={kind === "tag" ? "md-tag" : "chat-mention"}
      data-tip={TIPS[kind](value)}
      onClick={(event) => void attempt(() => open(event))}
    >
      {text}
    </button>
  );
}

function chipMaker(mentions: Mention[]) {
  const known = new Map(mentions.filter((m) => vaultById(m.vault_id)).map((m) => [m.text, m]));
  const pattern = wholeWords([...known.keys()]);
  return (text: string) =>
    text.split(pattern).map((piece, i) => {
      const mention = i % 2 === 1 && known.get(piece);
      return mention ? <Chip mention={mention} /> : piece;
    });
}

/** Draws `text`, which stands at `at` in the answer, underlining what is in a doubted claim. */
function underlined(
  text: string,
  at: number,
  doubted: Placed[],
  draw: (text: string) => ComponentChildren,
) {
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const claim of doubted) {
    const [from, to] = [Math.max(done, claim.from - at), Math.min(text.length, claim.to - at)];
    if (from >= to || !text.slice(from, to).trim()) continue;
    pieces.push(
      draw(text.slice(done, from)),
      <span class="chat-doubted" data-tip={reasonOf(claim)}>
        {draw(text.slice(from, to))}
      </span>,
    );
    done = to;
  }
  return [...pieces, draw(text.slice(done))];
}

function marker(written: string, sources: Source[], claim?: Claim) {
  if (written === "!") return <Doubt claim={claim} />;
  const source = sources.find(({ n }) => n === Number(written));
  return <Citation source={source} support={claim?.support.filter(({ n }) => n === source?.n)} />;
}

/** `text` is the piece of the answer that starts at the byte `from`. */
function optionsFor(turn: Turn, text: string, from: number, growing: boolean): AnswerOptions {
  const { sources, details } = turn;
  const claims = (details?.claims ?? []).map((claim) => ({
    ...claim,
    from: offsetOf(text, claim.start - from),
    to: offsetOf(text, claim.end - from),
  }));
  const doubted = claims.filter((claim) => !claim.supported);
  const withChips = details?.mentions?.length ? chipMaker(details.mentions) : undefined;
  const claimAt = (at = -1) => claims.find(({ from, to }) => from <= at && at < to);
  return {
    sources: sources.map(({ n }) => n),
    cite: (written, at) => marker(written, sources, claimAt(at)),
    prose(words, at, inLink) {
      const draw = (piece: string) => (withChips && !inLink ? withChips(piece) : piece);
      return at === undefined ? draw(words) : underlined(words, at, doubted, draw);
    },
    streaming: growing,
  };
}

/** A model may link only to the sections that it was given. */
function docsPlace({ details, model }: Turn) {
  if (!details?.docs) return undefined;
  const links = details.docs.sections.map(
    ({ address }) => [`${HELP}/${address}`, address] as const,
  );
  return { links: Object.fromEntries(links), trusted: !model };
}

/** The bytes of the answer from `from` to `to`, or to its end. */
export function Answer({ turn, from, to }: { turn: Turn; from: number; to?: number }) {
  const { sources, scope, state, details } = turn;
  const head = to === undefined ? turn.text : textBefore(turn.text, to);
  const text = from ? head.slice(textBefore(head, from).length) : head;
  const growing = state === "running" && to === undefined;
  const answer = useMemo(() => optionsFor(turn, text, from, growing), [sources, growing, details]);
  const docs = useMemo(() => docsPlace(turn), [details?.docs, turn.model]);
  if (!text.trim()) return null;
  const vault = sources.find((source) => source.vault_id)?.vault_id ?? scope.vaults[0] ?? "";
  return (
    <>
      {details?.docs && from === 0 && <DocsBadge turn={turn} docs={details.docs} />}
      <Markdown text={text} vault={vault} docs={docs} answer={answer} />
      {details?.docs && state !== "running" && <DocsSections docs={details.docs} />}
    </>
  );
}
