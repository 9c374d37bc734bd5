// What waits for the user, wherever in the app they are.
import { Hand } from "lucide-preact";
import { createPortal, type ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { chatShown, historyOpen, watchConversation } from "../chat/conversation";
import { shortcutOf, shortcutText } from "../shell/shortcuts";
import { appState } from "../state/app";
import { activeNote } from "../state/bridge";
import { detached } from "../state/dock";
import { isChatWindow } from "../state/link";
import { Button } from "../ui/Button";
import { topDialog } from "../ui/Dialog";
import { capitalised, count } from "../ui/format";
import "./assistant.css";
import { isOpen, waitingCard } from "./cards";
import { CardView } from "./CardView";
import { CARD_KEYS, goToCard, goToChatCard } from "./requests";

const TITLE_MARK = "● ";

function Floating({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => box.current?.showPopover(), []);
  return (
    <div
      ref={box}
      popover="manual"
      class="outside-cards"
      onKeyDown={(event) => event.stopPropagation()}
    >
      {children}
    </div>
  );
}

/** For a page that is behind another. */
function useTitleMark(marked: boolean) {
  useLayoutEffect(() => {
    if (!marked) return undefined;
    document.title = TITLE_MARK + document.title;
    return () => void (document.title = document.title.replace(TITLE_MARK, ""));
  }, [marked, activeNote.value]);
}

// The app's own shortcuts work neither in the detached window nor under a dialog.
function listenForKeys() {
  const onKeyDown = (event: KeyboardEvent) => {
    if (shortcutOf(event) !== CARD_KEYS) return;
    event.preventDefault();
    goToCard();
  };
  addEventListener("keydown", onKeyDown, { capture: true });
  return () => removeEventListener("keydown", onKeyDown, { capture: true });
}

export function Waiting() {
  const chatIsHere = isChatWindow || !detached.value;
  // A task goes on while the chat is out of sight.
  useLayoutEffect(() => (chatIsHere ? watchConversation() : undefined), [chatIsHere]);
  useLayoutEffect(listenForKeys, []);
  const own = chatIsHere ? waitingCard.value : undefined;
  const unseen = own && (!chatShown.value || historyOpen.value);
  const [outside, ...behind] = appState.value.cards?.filter(isOpen) ?? [];
  const first = outside ?? own;
  useTitleMark(first !== undefined);

  // A modal dialog makes all else inert, so the cards go inside it.
  const dialog = topDialog.value;
  const floating = (outside ?? unseen) && (
    <Floating key={dialog?.ariaLabel}>
      {unseen && (
        <div class="toast">
          <Hand size={15} class="tone-accent" aria-hidden />
          <span class="grow truncate">Waiting for you: {capitalised(own.summary)}</span>
          <Button small onClick={goToChatCard}>
            Show
          </Button>
        </div>
      )}
      {outside && <CardView card={outside} client={outside.client} />}
      {behind.length > 0 && <span class="badge">{count(behind.length, "more request")}</span>}
    </Floating>
  );
  const content = (
    <>
      {floating}
      <div class="visually-hidden" aria-live="assertive">
        {first &&
          `${outside?.client ?? "The assistant"} is waiting for you: ${first.summary}. Press ${shortcutText(CARD_KEYS)} to go there.`}
      </div>
    </>
  );
  return dialog ? createPortal(content, dialog) : content;
}
