import {
  BookOpen,
  CalendarDays,
  CornerDownRight,
  MessageSquare,
  Shuffle,
  Undo2,
} from "lucide-preact";
import { api } from "../api/client";
import type { Starters } from "../api/types";
import { BRIEFINGS } from "../briefs/kinds";
import { openHelp } from "../help/open";
import { chatModel } from "../models/chosen";
import { useFetched } from "../ui/hooks";
import { appState, vaultById } from "../state/app";
import { activeNote, lastNote, openNote, openSettings } from "../state/bridge";
import { Button } from "../ui/Button";
import { noteName } from "../ui/format";
import { MenuButton } from "../ui/Menu";
import { attempt } from "../ui/Toast";
import { ask } from "./ask";
import { openConversation, recent } from "./conversation";
import { focusComposer, sameNote, scope } from "./draft";
import { describeScope } from "./ScopePicker";
import { when } from "./wording";

const MOST_RECENT = 3;

const startersOf = (vault: string, path?: string) =>
  api.get<Starters>(`/vaults/${vault}/starters`, { path });

function Shortcuts({ vault, starters }: { vault: string; starters: Starters }) {
  const last = lastNote.value;
  const canContinue =
    last && vaultById(last.vault) && !(activeNote.value && sameNote(last, activeNote.value));
  const openRandom = async () => {
    const { random: path } = await startersOf(vault);
    if (path) await openNote({ vault, path });
  };
  const anniversaries = starters.on_this_day.map(({ path, title, date }) => ({
    label: title,
    hint: date.slice(0, 4),
    run: () => openNote({ vault, path }),
  }));
  return (
    <div class="chat-shortcuts">
      {canContinue && (
        <Button small icon={Undo2} onClick={() => void openNote(last)}>
          <span class="truncate">Continue: {noteName(last.path)}</span>
        </Button>
      )}
      {starters.random && (
        <Button small icon={Shuffle} onClick={() => void attempt(openRandom)}>
          Random note
        </Button>
      )}
      {anniversaries.length > 0 && (
        <MenuButton
          small
          icon={CalendarDays}
          label="Notes from this day in earlier years"
          items={anniversaries}
        >
          On this day ({anniversaries.length})
        </MenuButton>
      )}
      <Button small icon={BookOpen} onClick={() => void openHelp()}>
        Help
      </Button>
    </div>
  );
}

function RecentChats() {
  const chats = recent.value
    .filter((chat) => chat.scope.vaults.some((id) => scope.value.vaults.includes(id)))
    .slice(0, MOST_RECENT);
  if (!chats.length) return null;
  return (
    <div>
      <div class="chat-label">Recent chats</div>
      {chats.map(({ id, title, updated }) => (
        <button class="chat-starter" onClick={() => openConversation(id)}>
          <MessageSquare size={14} class="muted" aria-hidden />
          <span class="truncate grow">{title}</span>
          <span class="muted">{when(updated)}</span>
        </button>
      ))}
    </div>
  );
}

function Introduction() {
  const { ai, vaults } = appState.value;
  const action = (label: string, section: "models" | "folders") => (
    <Button small onClick={() => void openSettings(section)}>
      {label}
    </Button>
  );
  if (!ai)
    return (
      <p>No model runs, and nothing is sent anywhere. You can still search and read your notes.</p>
    );
  if (!vaults.length)
    return <p>There are no notes to ask about yet. {action("Add a folder", "folders")}</p>;
  if (chatModel.value) return <p>Every claim links to the passage that it came from.</p>;
  return (
    <p>
      With no model, an answer is the best sentences from your notes. A model writes one from them.{" "}
      {action("Choose a model", "models")}
    </p>
  );
}

export function EmptyState() {
  const { kind, vaults, folder, notes } = scope.value;
  const about = kind === "file" ? activeNote.value : notes[0];
  const vault = about?.vault ?? vaults[0];
  const known = vaultById(vault);
  const { data: starters } = useFetched(
    async () => (known ? startersOf(known.id, about?.path) : undefined),
    [known?.id, about?.path, known?.notes === 0, !known?.indexing],
  );
  const { ai } = appState.value;
  const questions = ai && (about || !folder) ? (starters?.questions ?? []) : [];
  const briefings = ai && known?.notes && !about ? BRIEFINGS : [];
  const start = (question: string) => {
    focusComposer();
    void ask(question);
  };
  return (
    <div class="chat-empty">
      <div class="chat-column">
        <div>
          <h3>
            {ai
              ? `Ask about ${known && (about || kind !== "file") ? describeScope().name : "your notes"}`
              : "AI is off"}
          </h3>
          <Introduction />
        </div>
        {questions.length > 0 && (
          <div role="group" aria-label="Questions to start with">
            {questions.map((question) => (
              <button class="chat-starter" onClick={() => start(question)}>
                <CornerDownRight size={14} class="muted" aria-hidden />
                <span dir="auto">{question.replace(/^\/tasks /, "")}</span>
              </button>
            ))}
          </div>
        )}
        {briefings.length > 0 && (
          <div role="group" aria-label="Briefings">
            {briefings.map(({ label, icon: Glyph }) => (
              <button class="chat-starter" onClick={() => start(label)}>
                <Glyph size={14} class="muted" aria-hidden />
                {label}
              </button>
            ))}
          </div>
        )}
        {known && starters && <Shortcuts vault={known.id} starters={starters} />}
        <RecentChats />
      </div>
    </div>
  );
}
