import { ArrowUp, CornerDownRight, ListEnd, Paperclip, Square } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { waitingCard } from "../assistant/cards";
import { ModePicker } from "../assistant/ModePicker";
import { CARD_KEYS } from "../assistant/requests";
import { DictateButton, DictationStrip } from "../dictation/Dictation";
import { shortcutOf, shortcutText } from "../shell/shortcuts";
import { remembered } from "../state/layout";
import { Button, IconButton } from "../ui/Button";
import { attempt } from "../ui/Toast";
import { canSteer, sendDraft, sending, steerWithDraft, stopTurn, warmModel } from "./ask";
import { Chips } from "./Chips";
import { runningTurn, turns } from "./conversation";
import { attach, chooseAttachments, draft, focusWanted, messageBox as box, quote } from "./draft";
import { isComposing } from "../ui/keys";
import { ModelPicker } from "./ModelPicker";
import { ScopePicker } from "./ScopePicker";
import { LIST_ID, SuggestionList, useSuggestions } from "./Suggestions";

const LOWEST = 40;
const HIGHEST = 480;
const KEY_STEP = 24;
const STEER_KEYS = "Mod+Enter";

/** Null while the box grows with its text. */
const boxHeight = remembered<number | null>("chatBoxHeight", null);

function Grip() {
  const grow = (by: number, from = box.current?.offsetHeight ?? LOWEST) =>
    (boxHeight.value = Math.round(Math.min(HIGHEST, Math.max(LOWEST, from + by))));
  const grabbed = useRef({ y: 0, height: 0 });
  return (
    <div
      class="chat-grip"
      role="separator"
      tabIndex={0}
      aria-label="Height of the message box"
      aria-valuemin={LOWEST}
      aria-valuemax={HIGHEST}
      aria-valuenow={boxHeight.value ?? LOWEST}
      onDblClick={() => (boxHeight.value = null)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grabbed.current = { y: event.clientY, height: box.current?.offsetHeight ?? LOWEST };
      }}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        const { y, height } = grabbed.current;
        if (currentTarget.hasPointerCapture(pointerId)) grow(y - clientY, height);
      }}
      onKeyDown={({ key }) => {
        if (key === "ArrowUp" || key === "ArrowDown")
          grow(key === "ArrowUp" ? KEY_STEP : -KEY_STEP);
        else if (key === "Enter") boxHeight.value = null;
      }}
    />
  );
}

/** The two things that a message can be while a turn runs. */
function Guide() {
  const pressing = (send: () => unknown) => () => {
    send();
    box.current?.focus();
  };
  return (
    <div class="chat-guide">
      {canSteer.value && (
        <Button
          small
          icon={CornerDownRight}
          data-tip="Tell the running task, before its next step"
          onClick={pressing(steerWithDraft)}
        >
          Steer <kbd aria-hidden>{shortcutText(STEER_KEYS)}</kbd>
        </Button>
      )}
      <Button
        small
        icon={ListEnd}
        data-tip="Ask when this one is done"
        onClick={pressing(sendDraft)}
      >
        Queue <kbd aria-hidden>Enter</kbd>
      </Button>
    </div>
  );
}

function placeholder() {
  if (quote.value) return "Ask about this passage";
  if (waitingCard.value) return `Answer the request above (${shortcutText(CARD_KEYS)})`;
  if (runningTurn.value)
    return canSteer.value ? "Steer this task, or queue the next" : "Queue the next question";
  return "Ask anything, @ for a note, / for commands";
}

export function Composer() {
  const [afterCaret, setAfterCaret] = useState(0);
  const text = draft.value;
  const running = runningTurn.value !== undefined;

  useLayoutEffect(() => {
    if (!focusWanted.value) return;
    focusWanted.value = 0;
    box.current?.focus();
  }, [focusWanted.value]);

  const replace = (start: number, run: () => unknown) => {
    box.current?.setRangeText("", start, box.current.selectionEnd, "end");
    draft.value = box.current?.value ?? "";
    void attempt(run);
  };
  const suggestions = useSuggestions(text.slice(0, text.length - afterCaret), replace, sendDraft);
  const suggesting = suggestions.items.length > 0;

  const read = () => {
    if (box.current) setAfterCaret(box.current.value.length - box.current.selectionEnd);
  };
  const act = (event: KeyboardEvent): boolean => {
    if (suggestions.onKey(event)) return true;
    const last = turns.value.at(-1)?.peek();
    if (running && shortcutOf(event) === STEER_KEYS) void steerWithDraft();
    else if (event.key === "Enter" && !event.shiftKey) sendDraft();
    else if (event.key === "ArrowUp" && !draft.value && last) draft.value = last.question;
    else if (event.key === "Escape" && !running && quote.value) quote.value = null;
    else return false;
    return true;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event) || !act(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onPaste = (event: ClipboardEvent) => {
    const { clipboardData: pasted } = event;
    if (pasted && !pasted.getData("text")) void attach([...pasted.files]);
  };

  return (
    <div class="chat-box">
      {suggesting && <SuggestionList {...suggestions} />}
      <Grip />
      <Chips />
      <textarea
        ref={box}
        dir="auto"
        aria-label="Message"
        placeholder={placeholder()}
        aria-autocomplete="list"
        aria-controls={suggesting ? LIST_ID : undefined}
        aria-activedescendant={suggesting ? `${LIST_ID}-${suggestions.row}` : undefined}
        style={boxHeight.value ? { height: `${boxHeight.value}px` } : undefined}
        value={text}
        onFocus={warmModel}
        onInput={(event) => {
          if (!draft.value) warmModel();
          draft.value = event.currentTarget.value;
          read();
        }}
        onKeyDown={onKeyDown}
        onKeyUp={read}
        onClick={read}
        onPaste={onPaste}
      />
      {running && text.trim() && <Guide />}
      <DictationStrip />
      <div class="chat-toolbar">
        <IconButton small icon={Paperclip} label="Attach a file" onClick={chooseAttachments} />
        <ModePicker />
        <ScopePicker />
        <span class="grow" />
        <ModelPicker />
        <DictateButton />
        <IconButton
          class="chat-send"
          icon={running ? Square : ArrowUp}
          label={running ? "Stop" : "Send"}
          shortcut={running ? "Esc" : "Enter"}
          disabled={!running && (sending.value || !text.trim())}
          onClick={() => {
            void attempt(running ? stopTurn : sendDraft);
            box.current?.focus();
          }}
        />
      </div>
    </div>
  );
}
