import type { ComponentChildren, RefObject } from "preact";
import { useEffect } from "preact/hooks";
import type { Highlight } from "../state/bridge";
import { findPart } from "./parts";
import type { Place } from "./resolve";

export interface TextProps extends Place {
  text: string;
  /** Bytes of `text` to mark. Each new object scrolls there, so keep it memoised. */
  highlight?: Highlight;
  /** A heading, or a block as `^name`, to scroll to. */
  heading?: string;
}

/** A passage, in UTF-16 units. */
export interface Stretch {
  from: number;
  to: number;
}

export function textBefore(text: string, byte: number): string {
  const bytes = new TextEncoder().encode(text).subarray(0, Math.max(0, byte));
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

export function shifted(stretch: Stretch, by: number): Stretch {
  return { from: stretch.from - by, to: stretch.to - by };
}

export function marked(text: string, stretch?: Stretch): ComponentChildren {
  if (!stretch) return text;
  const from = Math.max(0, stretch.from);
  const to = Math.min(text.length, stretch.to);
  if (from >= to) return text;
  return [text.slice(0, from), <mark class="passage">{text.slice(from, to)}</mark>, text.slice(to)];
}

/**
 * Follows the renderer through the source, to tell which of the rendered text is in the passage.
 * The parser gives only each block's lines, so within them each piece is looked for in turn.
 */
export class PassageFinder {
  private readonly lineStarts = [0];
  private at = 0;
  private limit = 0;

  constructor(
    private readonly source: string,
    private readonly passage?: Stretch,
    /** Follows all of the source, for `locate`, and not only the blocks of the passage. */
    private readonly everywhere = false,
  ) {
    if (passage ?? everywhere)
      for (const end of source.matchAll(/\n/g)) this.lineStarts.push(end.index + 1);
  }

  enter([first, last]: [number, number]) {
    this.at = this.lineStarts[first] ?? this.source.length;
    this.limit = this.lineStarts[last] ?? this.source.length;
    const { from = 0, to = 0 } = this.passage ?? {};
    if (!this.everywhere && (this.limit <= from || this.at >= to)) this.limit = this.at;
  }

  /** Moves past `written`, and gives its place in the source. */
  locate(written: string): number | undefined {
    if (this.at >= this.limit) return undefined;
    const found = this.source.slice(this.at, this.limit).indexOf(written);
    if (found < 0) return undefined;
    this.at += found + written.length;
    return this.at - written.length;
  }

  /** Moves past `written`. Gives the passage counted from its start, if the two overlap. */
  pass(written: string): Stretch | undefined {
    const at = this.locate(written);
    if (!this.passage || at === undefined) return undefined;
    const within = shifted(this.passage, at);
    return within.to > 0 && within.from < written.length ? within : undefined;
  }

  /** Like `pass`, for text whose lines may each have lost an indent or a `>`. */
  passLines(text: string): Stretch | undefined {
    let result: Stretch | undefined;
    let offset = 0;
    for (const line of this.passage ? text.split("\n") : []) {
      const within = this.pass(line);
      if (within) {
        const from = result?.from ?? offset + Math.max(0, within.from);
        result = { from, to: offset + Math.min(line.length, within.to) };
      }
      offset += line.length + 1;
    }
    return result;
  }

  /** Moves past the address of the link whose label was just passed. */
  passAddress() {
    if (this.at >= this.limit) return;
    const rest = this.source.slice(this.at, this.limit);
    this.at += /^[*_`~= ]*\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])/.exec(rest)?.[0].length ?? 0;
  }
}

/** Opens whatever folds it away, and brings it into view. */
export function reveal(element: Element, block: ScrollLogicalPosition) {
  for (let parent = element.parentElement; parent; parent = parent.parentElement) {
    if (parent instanceof HTMLDetailsElement) parent.open = true;
  }
  element.scrollIntoView({ block });
}

const SETTLE_MS = 2000;
const USER_EVENTS = ["wheel", "pointerdown", "keydown"];

/** Scrolls to the passage or heading, and holds it there while diagrams and embeds above it load. */
export function useReveal(
  root: RefObject<HTMLElement | null>,
  highlight?: Highlight,
  heading?: string,
) {
  useEffect(() => {
    const element = root.current;
    if (!element || !(highlight ?? heading)) return undefined;
    const show = () => {
      const target = element.querySelector(".passage") ?? (heading && findPart(element, heading));
      if (target) reveal(target, target.matches("mark") ? "center" : "start");
    };
    // At once, since a click or a key before the next frame would end the observing.
    show();
    const observer = new ResizeObserver(show);
    observer.observe(element);
    const listening = new AbortController();
    const release = () => {
      observer.disconnect();
      listening.abort();
      clearTimeout(timer);
    };
    const timer = setTimeout(release, SETTLE_MS);
    for (const name of USER_EVENTS) addEventListener(name, release, { signal: listening.signal });
    return release;
  }, [highlight, heading]);
}
