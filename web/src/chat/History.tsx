import { Cloud, Ellipsis, FileText, Library, Pencil, Pin, PinOff, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Conversation } from "../api/types";
import { useFetched } from "../ui/hooks";
import { conversationsVersion, vaultById, vaults } from "../state/app";
import { activeNote } from "../state/bridge";
import { Button, IconButton } from "../ui/Button";
import { noteName } from "../ui/format";
import { MenuButton, type MenuItem } from "../ui/Menu";
import { attempt, toast } from "../ui/Toast";
import { conversationId, openConversation, recent, type Listed } from "./conversation";
import { scope } from "./draft";
import { focusByArrows, isComposing } from "../ui/keys";
import { when } from "./wording";

const PAGE = 100;

async function change(id: string, fields: object) {
  await api.patch(`/conversations/${id}`, fields);
  conversationsVersion.value++;
}

async function remove({ id, title }: Conversation) {
  const wasOpen = id === conversationId.value;
  await change(id, { deleted: true });
  if (wasOpen) conversationId.value = null;
  const undo = async () => {
    await change(id, { deleted: false });
    if (wasOpen) conversationId.value ??= id;
  };
  toast(`Deleted “${title}”`, { label: "Undo", run: undo });
}

export function chatMenu(
  chat: Conversation,
  rename: () => void,
  afterDelete: () => void,
): MenuItem[] {
  return [
    { label: "Rename", icon: Pencil, run: rename },
    {
      label: chat.pinned ? "Unpin" : "Pin",
      icon: chat.pinned ? PinOff : Pin,
      run: () => change(chat.id, { pinned: !chat.pinned }),
    },
    { label: "Delete", icon: Trash2, danger: true, run: () => remove(chat).then(afterDelete) },
  ];
}

export function TitleInput({ chat, onDone }: { chat: Conversation; onDone: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  const finished = useRef(false);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const finish = (title = "") => {
    if (finished.current) return;
    finished.current = true;
    if (title.trim() && title !== chat.title) void attempt(() => change(chat.id, { title }));
    onDone();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    finish(event.key === "Enter" ? input.current?.value : undefined);
  };
  return (
    <input
      ref={input}
      class="input"
      aria-label="Title of the chat"
      defaultValue={chat.title}
      onKeyDown={onKeyDown}
      onBlur={() => finish(input.current?.value)}
    />
  );
}

function Row({ chat, focusSearch }: { chat: Listed; focusSearch: () => void }) {
  const [renaming, setRenaming] = useState(false);
  const homes = vaults.value.length > 1 ? chat.scope.vaults.map((id) => vaultById(id)?.name) : [];
  const detail = [chat.running ? "Answering…" : when(chat.updated), ...homes].filter(Boolean);
  const done = () => {
    setRenaming(false);
    focusSearch();
  };
  if (renaming) {
    return (
      <li>
        <TitleInput chat={chat} onDone={done} />
      </li>
    );
  }
  return (
    <li>
      <button
        class="chat-saved grow"
        aria-current={chat.id === conversationId.value}
        onClick={() => openConversation(chat.id)}
      >
        <span class="row">
          {chat.pinned && <Pin size={12} class="muted" role="img" aria-label="Pinned" />}
          <span class="truncate grow">{chat.title}</span>
          {chat.remote && (
            <span
              class="row muted"
              role="img"
              aria-label="Left this machine"
              data-tip="Some of this chat went to a remote model"
            >
              <Cloud size={12} aria-hidden />
            </span>
          )}
          <span class="muted">{detail.join(" · ")}</span>
        </span>
        {chat.snippet && <span class="chat-snippet muted">{chat.snippet}</span>}
      </button>
      <MenuButton
        small
        icon={Ellipsis}
        label={`Actions for ${chat.title}`}
        items={chatMenu(chat, () => setRenaming(true), focusSearch)}
      />
    </li>
  );
}

export function History() {
  const search = useRef<HTMLInputElement>(null);
  const [q, setQ] = useState("");
  const [onlyThisFile, setOnlyThisFile] = useState(false);
  const [everyVault, setEveryVault] = useState(false);
  const [shown, setShown] = useState(PAGE);
  const note = activeNote.value;
  const about = onlyThisFile ? note : null;
  const inScope = [...scope.value.vaults, ...scope.value.notes.map((one) => one.vault)];
  const vault = about ? [about.vault] : everyVault ? [] : [...new Set(inScope)];
  // The chats of a forgotten vault stay, and must be within reach too.
  const hasOtherVaults =
    vaults.value.length > 1 || recent.value.some((chat) => !chat.scope.vaults.every(vaultById));
  const { data: value, error } = useFetched(
    () => api.get<{ conversations: Listed[] }>("/conversations", { q, vault, path: about?.path }),
    [q, vault.join(), about?.path, conversationsVersion.value],
  );
  const focusSearch = () => search.current?.focus();
  useLayoutEffect(focusSearch, []);
  const chats = value?.conversations;
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (focusByArrows(event, "[type=search], .chat-saved")) return;
    if (event.key !== "Enter" || event.target !== search.current) return;
    event.preventDefault();
    (event.currentTarget as Element).querySelector<HTMLElement>(".chat-saved")?.click();
  };
  return (
    <div class="chat-history" onKeyDown={onKeyDown}>
      <div class="chat-column">
        <div class="row">
          <input
            ref={search}
            type="search"
            class="input"
            aria-label="Search chats"
            placeholder="Search titles and answers"
            value={q}
            onInput={(event) => setQ(event.currentTarget.value)}
          />
          {hasOtherVaults && (
            <IconButton
              icon={Library}
              label="Chats of all vaults"
              aria-pressed={everyVault}
              onClick={() => setEveryVault(!everyVault)}
            />
          )}
          {note && (
            <IconButton
              icon={FileText}
              label={`Only chats that used ${noteName(note.path)}`}
              aria-pressed={onlyThisFile}
              onClick={() => setOnlyThisFile(!onlyThisFile)}
            />
          )}
        </div>
        {error && <p class="tone-danger">{error}</p>}
        {chats?.length === 0 && (
          <p class="muted">{q || about ? "No chat matches." : "Chats are saved here as you go."}</p>
        )}
        <ul aria-label="Saved chats">
          {chats?.slice(0, shown).map((chat) => (
            <Row key={chat.id} chat={chat} focusSearch={focusSearch} />
          ))}
        </ul>
        {chats && chats.length > shown && (
          <Button onClick={() => setShown(shown + PAGE)}>Show more</Button>
        )}
      </div>
    </div>
  );
}
