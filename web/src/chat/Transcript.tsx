import type { Signal } from "@preact/signals";
import { ArrowDown } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Turn } from "../api/types";
import { IconButton } from "../ui/Button";
import { runningTurn, turns, wantedTurn } from "./conversation";
import { TurnView } from "./TurnView";

const DRAWN_AT_ONCE = 4;
const DRAW_AHEAD = "1500px 0px";
const AT_THE_END_PX = 6;
const POINTED_OUT_MS = 2500;

/** A turn is only its question until it first comes near the screen. */
function Slot({ turn, eager }: { turn: Signal<Turn>; eager: boolean }) {
  const article = useRef<HTMLElement>(null);
  const [drawn, setDrawn] = useState(eager);
  useLayoutEffect(() => {
    if (drawn || !article.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setDrawn(true),
      { root: article.current.closest(".chat-scroller"), rootMargin: DRAW_AHEAD },
    );
    observer.observe(article.current);
    return () => observer.disconnect();
  }, [drawn]);
  return (
    <article
      ref={article}
      id={`turn-${turn.peek().id}`}
      class={`chat-turn ${drawn ? "" : "waiting"}`}
    >
      {drawn ? <TurnView turn={turn} /> : turn.peek().question}
    </article>
  );
}

/** Stays at the end as the content grows, until the user scrolls up. */
function useFollowing() {
  const scroller = useRef<HTMLDivElement>(null);
  const [away, setAway] = useState(false);
  const state = useRef({ following: true, top: 0 }).current;
  const setFollowing = (following: boolean) => {
    if (following === state.following) return;
    state.following = following;

    setAway(!following);
  };
  const toEnd = () => {
    const box = scroller.current;
    if (!box) return;
    box.scrollTop = box.scrollHeight;
    state.top = box.scrollTop;
  };
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return undefined;
    const observer = new ResizeObserver(() => state.following && toEnd());
    observer.observe(box);
    observer.observe(box.firstElementChild);
    const stop = new AbortController();
    const listen = <K extends keyof HTMLElementEventMap>(
      type: K,
      run: (event: HTMLElementEventMap[K]) => unknown,
    ) => box.addEventListener(type, run, { passive: true, signal: stop.signal });
    listen("wheel", ({ deltaY }) => deltaY < 0 && box.scrollTop > 0 && setFollowing(false));
    listen("scroll", () => {
      const left = box.scrollHeight - box.clientHeight - box.scrollTop;
      if (box.scrollTop < state.top && left > 1) setFollowing(false);
      else if (left <= 1 || (box.scrollTop > state.top && left < AT_THE_END_PX)) setFollowing(true);
      state.top = box.scrollTop;
    });
    return () => {
      observer.disconnect();
      stop.abort();
    };
  }, []);
  const resume = () => {
    setFollowing(true);
    toEnd();
  };
  const goTo = (turn: HTMLElement) => {
    turn.scrollIntoView({ block: "start" });
    const box = scroller.current;
    setFollowing(!box || box.scrollHeight - box.clientHeight - box.scrollTop <= 1);
  };
  return { scroller, away, resume, goTo };
}

function pointOut(turn: HTMLElement) {
  turn.tabIndex = -1;
  turn.focus({ preventScroll: true });
  const fading = { background: ["var(--accent-soft)", "transparent"] };
  turn.animate(fading, { duration: POINTED_OUT_MS, easing: "ease-in" });
}

export function Transcript() {
  const { scroller, away, resume, goTo } = useFollowing();
  const all = turns.value;
  const running = runningTurn.value;
  useLayoutEffect(resume, []);
  useLayoutEffect(() => void (running && running === all.at(-1) && resume()), [running]);
  useLayoutEffect(() => {
    const wanted = wantedTurn.value;
    const turn = wanted && document.getElementById(`turn-${wanted.id}`);
    if (!turn) return;
    wantedTurn.value = undefined;
    goTo(turn);
    if (wanted.pointedOut) pointOut(turn);
  }, [wantedTurn.value, all]);
  return (
    <div class="chat-transcript">
      <div
        ref={scroller}
        class={`chat-scroller ${away ? "" : "following"}`}
        role="region"
        aria-label="Conversation"
        tabIndex={0}
      >
        <div class="chat-column">
          {useMemo(
            () =>
              all.map((turn, i) => (
                <Slot
                  key={turn.peek().id}
                  turn={turn}
                  eager={
                    i >= all.length - DRAWN_AT_ONCE || turn.peek().id === wantedTurn.peek()?.id
                  }
                />
              )),
            [all],
          )}
        </div>
      </div>
      {away && (
        <IconButton class="chat-to-end" icon={ArrowDown} label="Go to the end" onClick={resume} />
      )}
    </div>
  );
}
