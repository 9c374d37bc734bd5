// The frame that every card shares: its heading, its keys, and how it is denied.
import { MessageSquareText } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { focusComposer } from "../chat/draft";
import { shortcutOf, shortcutText } from "../shell/shortcuts";
import { Button, type ButtonProps, type Icon } from "../ui/Button";
import { capitalised } from "../ui/format";
import { useAction, useLasting } from "../ui/hooks";
import { isComposing } from "../ui/keys";
import { Failure } from "../ui/Notice";
import { answerCard } from "./cards";
import { cardWanted } from "./requests";
import { refreshTask } from "./task";
import type { Card, CardAnswer } from "./types";

// A card can appear under the pointer, where a click was meant for something else.
const ARMING_MS = 400;
const ALLOW_KEYS = "Mod+Enter";

export type CardProps<C extends Card = Card> = {
  card: C;
  /** The MCP client that asks. Without one, it is the chat's own assistant. */
  client?: string;
};

export function useAnswering({ card, client }: CardProps) {
  const { busy, error, run } = useAction();
  const ready = useLasting(true, ARMING_MS) && !busy;
  const answer = (given: CardAnswer) =>
    void run(async () => {
      await answerCard(card, given);
      if (client) return;
      focusComposer();
      if (given.choice === "allow_all" || given.choice === "allow_tool") void refreshTask();
    });
  return { ready, error, answer };
}
export type Answering = ReturnType<typeof useAnswering>;

/** The button that the keys press, while the focus is in the card. */
export function MainButton(props: ButtonProps) {
  return <Button kind="primary" data-main data-tip={shortcutText(ALLOW_KEYS)} {...props} />;
}

function Reason({ answering, onClose }: { answering: Answering; onClose: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  return (
    <form
      class="request-actions"
      onSubmit={(event) => {
        event.preventDefault();
        answering.answer({ choice: "deny", text: input.current?.value.trim() });
      }}
      onKeyDown={(event) => {
        if (event.key !== "Escape" || isComposing(event)) return;
        event.stopPropagation();
        onClose();
      }}
    >
      <input
        ref={input}
        class="input grow"
        dir="auto"
        aria-label="Reason"
        placeholder="What should it do instead?"
      />
      <Button type="submit" disabled={!answering.ready}>
        Deny
      </Button>
      <Button kind="ghost" onClick={onClose}>
        Back
      </Button>
    </form>
  );
}

type Props = CardProps & {
  icon: Icon;
  /** What kind of thing is asked, as it follows "The assistant". */
  wants: string;
  /** In place of the card's summary. */
  title?: string;
  danger?: boolean;
  answering: Answering;
  /** The ways to say yes. With them come the ways to deny. */
  actions?: ComponentChildren;
  /** Quieter ways, on a line of their own. */
  more?: ComponentChildren;
  children: ComponentChildren;
};

export function Request(props: Props) {
  const { card, client, icon: Glyph, wants, danger, answering, actions, more, children } = props;
  const box = useRef<HTMLElement>(null);
  const [explaining, setExplaining] = useState(false);
  useLayoutEffect(() => {
    if (client || !cardWanted.value) return;
    cardWanted.value = false;
    box.current?.focus();
  }, [cardWanted.value]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (shortcutOf(event) === ALLOW_KEYS) {
      if (!event.repeat) box.current?.querySelector<HTMLElement>("[data-main]")?.click();
    } else if (event.key === "Escape") {
      if (client) (document.activeElement as HTMLElement).blur();
      else focusComposer();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const stopExplaining = () => {
    box.current?.focus();
    setExplaining(false);
  };
  return (
    <section
      ref={box}
      class={`request ${danger ? "danger" : ""}`}
      role="group"
      aria-labelledby={`wants-${card.id} summary-${card.id}`}
      tabIndex={-1}
      onKeyDown={onKeyDown}
    >
      <p id={`wants-${card.id}`} class="request-wants">
        <Glyph size={13} aria-hidden />
        <span>
          {client ? <bdi class="request-client">{client}</bdi> : "The assistant"}
          {client && " (over MCP)"} {wants}
        </span>
      </p>
      <h3 id={`summary-${card.id}`} dir="auto">
        {props.title ?? capitalised(card.summary)}
      </h3>
      {children}
      <Failure error={answering.error} />
      {explaining && <Reason answering={answering} onClose={stopExplaining} />}
      {!explaining && actions && (
        <div class="request-actions">
          {actions}
          <span class="request-deny">
            <Button
              disabled={!answering.ready}
              onClick={() => answering.answer({ choice: "deny" })}
            >
              Deny
            </Button>
            <Button
              icon={MessageSquareText}
              aria-label="Deny with a reason"
              data-tip="Deny with a reason"
              onClick={() => setExplaining(true)}
            />
          </span>
        </div>
      )}
      {!explaining && more && <div class="request-more">{more}</div>}
    </section>
  );
}
