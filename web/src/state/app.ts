// The server's state, kept current by its event stream.
import { computed, signal } from "@preact/signals";
import { api, ApiError, stream } from "../api/client";
import type { AppEvent, State } from "../api/types";
import { loadLayout, remembered } from "./layout";

export const appState = signal<State>({ version: "", ai: true, vaults: [] });
export const vaults = computed(() => appState.value.vaults);
export const vaultById = (id?: string) => vaults.value.find((vault) => vault.id === id);

/** The vault that the user last worked in: where a new chat or note belongs. */
export const currentVaultId = remembered<string | null>("vault", null);
export const currentVault = computed(
  () => vaultById(currentVaultId.value ?? undefined) ?? vaults.value[0],
);

export type Connection = "connected" | "unreachable" | "refused";
export const connection = signal<Connection>("connected");
export const loaded = signal(false);

/** Counters that rise when something should be fetched again, also after a lost connection. */
export const conversationsVersion = signal(0);
const notesVersions = signal<Record<string, number>>({});
export const notesVersion = (vault: string) => notesVersions.value[vault] ?? 0;
export function notesChanged(vault: string) {
  notesVersions.value = { ...notesVersions.value, [vault]: notesVersion(vault) + 1 };
}

type Message = AppEvent | { event: "connection"; data: Connection };

const connectionAfter = (failure: unknown): Connection =>
  failure instanceof ApiError && failure.status === 401 ? "refused" : "unreachable";

function setConnection(now: Connection) {
  const recovered = now === "connected" && connection.value !== "connected";
  connection.value = now;
  if (!recovered) return;
  conversationsVersion.value++;
  for (const vault of vaults.value) notesChanged(vault.id);
}

function receive(message: Message) {
  switch (message.event) {
    case "state":
      appState.value = message.data;
      break;
    case "notes":
      notesChanged(message.data.vault);
      break;
    case "conversations":
      conversationsVersion.value++;
      break;
    case "connection":
      setConnection(message.data);
  }
}

// One window holds the stream for all of them, since they share six connections to the server.
function followEvents() {
  const windows = new BroadcastChannel("ibid.events");
  windows.onmessage = ({ data }: MessageEvent<Message>) => receive(data);
  const announce = (message: Message) => {
    windows.postMessage(message);
    receive(message);
  };
  void navigator.locks.request("ibid.events", () =>
    stream<AppEvent>({
      path: () => "/events",
      signal: new AbortController().signal,
      onEvent: announce,
      onConnection: (failure) =>
        announce({ event: "connection", data: failure ? connectionAfter(failure) : "connected" }),
    }),
  );
}

/** Resolves once the state and the layout are there, however long the server takes to appear. */
export async function connect() {
  for (;;) {
    try {
      [appState.value] = await Promise.all([api.get<State>("/state"), loadLayout()]);
      break;
    } catch (error) {
      connection.value = connectionAfter(error);
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
  connection.value = "connected";
  followEvents();
}
