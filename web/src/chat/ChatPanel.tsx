import { computed } from "@preact/signals";
import { Ellipsis, History as HistoryIcon, SquarePen } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { NoteRef } from "../api/types";
import { waitingCard } from "../assistant/cards";
import { watchToolSupport } from "../assistant/mode";
import { cardWanted } from "../assistant/requests";
import { watchTask } from "../assistant/task";
import { TaskStrips } from "../assistant/TaskStrips";
import { comparing } from "../compare/request";
import { activeNote, chatRequests, NOTE_DRAG_TYPE, type ChatRequest } from "../state/bridge";
import { Button, IconButton } from "../ui/Button";
import { DockControls } from "../ui/DockControls";
import { MenuButton } from "../ui/Menu";
import { attempt } from "../ui/Toast";
import { aiOn, ask, stopTurn } from "./ask";
import "./chat.css";
import "../assistant/assistant.css";
import { exportCommands, memoryCommand } from "./commands";
import { Composer } from "./Composer";
import {
  addNotes,
  changeScope,
  chatShown,
  conversation,
  conversationId,
  historyOpen,
  loadFailure,
  openConversation,
  reload,
  runningTurn,
  turns,
  watchConversation,
  whenLoaded,
} from "./conversation";
import { attach, focusComposer, leadWith, quote } from "./draft";
import { EmptyState } from "./EmptyState";
import { chatMenu, History, TitleInput } from "./History";
import { saving } from "./keep";
import { isComposing } from "../ui/keys";
import { lazy } from "../ui/lazy";
import { SaveDialog } from "./SaveDialog";
import { Strips } from "./Strips";
import { Transcript } from "./Transcript";
import { usageText } from "./wording";

const CompareDialog = lazy(async () => (await import("../compare/CompareDialog")).CompareDialog);

function closeHistory() {
  historyOpen.value = false;
  focusComposer();
}

async function handle(request: ChatRequest) {
  await whenLoaded();
  if (request.kind === "card" && waitingCard.value) {
    historyOpen.value = false;
    cardWanted.value = true;
    return;
  }
  if (request.kind === "history") historyOpen.value = true;
  else closeHistory();
  switch (request.kind) {
    case "ask": {
      const { question, scope, selection: text } = request;
      if (scope) {
        openConversation(null);
        changeScope(scope);
      }
      const note = activeNote.value;
      return ask(question, text && note ? { text, note } : null);
    }
    case "notes":
      return addNotes(request.notes);
    case "folder":
      return changeScope({
        kind: "vault",
        vaults: [request.vault],
        folder: request.folder,
        notes: [],
      });
    case "quote":
      if (request.lead) leadWith(request.lead);
      return void (quote.value = { text: request.text, note: request.note });
    case "new":
      return openConversation(null);
    default:
      return undefined;
  }
}

function Header() {
  const [renaming, setRenaming] = useState(false);
  const chat = historyOpen.value ? null : conversation.value;
  const renamed = () => {
    setRenaming(false);
    focusComposer();
  };
  const title = historyOpen.value ? "Saved chats" : chat?.title || "New chat";
  return (
    <div class="chat-header">
      {renaming && chat ? (
        <TitleInput chat={chat} onDone={renamed} />
      ) : (
        <h2 class="truncate grow" onDblClick={() => setRenaming(chat !== null)}>
          {title}
        </h2>
      )}
      {chat && (
        <MenuButton
          icon={Ellipsis}
          label="Chat actions"
          items={() => [
            ...exportCommands(),
            memoryCommand,
            "separator",
            ...chatMenu(
              chat,
              () => setRenaming(true),
              () => openConversation(null),
            ),
          ]}
        />
      )}
      <IconButton icon={SquarePen} label="New chat" onClick={() => openConversation(null)} />
      <IconButton
        icon={HistoryIcon}
        label="Saved chats"
        aria-pressed={historyOpen.value}
        onClick={() => (historyOpen.value ? closeHistory() : (historyOpen.value = true))}
      />
      <DockControls />
    </div>
  );
}

function Body() {
  if (turns.value.length) return <Transcript key={conversation.peek()?.id} />;
  if (loadFailure.value) {
    return (
      <div class="chat-empty">
        <p class="chat-column" role="alert">
          {loadFailure.value}
          <Button onClick={() => void reload()}>Try again</Button>
        </p>
      </div>
    );
  }
  return conversationId.value && !conversation.value ? <div class="chat-empty" /> : <EmptyState />;
}

function ChatUsage() {
  const usage = conversation.value?.usage;
  if (!usage?.input_tokens && !usage?.output_tokens) return null;
  const isPartial = usage.dollars !== undefined && conversation.value?.unpriced;
  return (
    <div class="chat-total">
      Tokens in this chat: {usageText(usage)}
      {isPartial && ", and more at an unknown price"}
    </div>
  );
}

/** For screen readers, which would otherwise read every fragment of a streamed answer, or none. */
const announcement = computed(() => {
  const turn = (runningTurn.value ?? turns.value.at(-1))?.value;
  if (!turn) return "";
  if (turn.state === "running") return turn.steps.at(-1)?.text ?? "";
  return {
    done: "The answer is ready.",
    stopped: "The answer was stopped.",
    failed: "The answer failed.",
  }[turn.state];
});

function useDrop() {
  const [dropping, setDropping] = useState(false);
  const accepts = ({ dataTransfer }: DragEvent) =>
    dataTransfer?.types.some((type) => type === NOTE_DRAG_TYPE || type === "Files");
  return {
    "data-dropping": dropping || undefined,
    onDragOver: (event: DragEvent) => {
      if (!accepts(event)) return;
      event.preventDefault();
      setDropping(true);
    },
    onDragLeave: () => setDropping(false),
    onDrop: (event: DragEvent) => {
      setDropping(false);
      if (!event.dataTransfer || !accepts(event)) return;
      event.preventDefault();
      const note = event.dataTransfer.getData(NOTE_DRAG_TYPE);
      if (note) addNotes([JSON.parse(note) as NoteRef]);
      else void attach([...event.dataTransfer.files]);
      closeHistory();
    },
  };
}

function onKeyDown(event: KeyboardEvent) {
  if (event.key !== "Escape" || isComposing(event)) return;
  if (historyOpen.value) closeHistory();
  else if (runningTurn.value) void attempt(stopTurn);
  else return;
  event.stopPropagation();
}

/** Fills its parent. All of its state outlives it, so it can be mounted anywhere at any time. */
export function ChatPanel() {
  useLayoutEffect(watchConversation, []);
  useLayoutEffect(watchTask, []);
  useLayoutEffect(watchToolSupport, []);
  useLayoutEffect(() => {
    chatShown.value = true;
    return () => (chatShown.value = false);
  }, []);
  useLayoutEffect(() => chatRequests.listen((request) => void handle(request)), []);
  return (
    <div class="chat" onKeyDown={onKeyDown} {...useDrop()}>
      <Header />
      {historyOpen.value ? (
        <History />
      ) : (
        <>
          <Body />
          <div class="chat-column chat-bottom">
            <Strips />
            {aiOn.value && <TaskStrips />}
            {aiOn.value && <Composer />}
            <ChatUsage />
          </div>
        </>
      )}
      <div class="visually-hidden" aria-live="polite">
        {announcement}
      </div>
      {saving.value && <SaveDialog request={saving.value} />}
      {comparing.value !== undefined && <CompareDialog />}
    </div>
  );
}
