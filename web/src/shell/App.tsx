import { batch, effect, signal } from "@preact/signals";
import { KeyRound, Unplug } from "lucide-preact";
import { appState, connect, connection, currentVaultId, loaded, vaults } from "../state/app";
import { remembered } from "../state/layout";
import { isChatWindow } from "../state/link";
import { followTrees } from "../state/trees";
import { Reminders } from "../tasks/Reminders";
import { useLasting } from "../ui/hooks";
import { lazy } from "../ui/lazy";
import { Banner } from "../ui/Notice";
import { Toasts } from "../ui/Toast";
import { Tooltips } from "../ui/Tooltip";
import { listenForShortcuts } from "./commands";
import { Dialogs } from "./Dialogs";
import { ChatPanel, Editor, FirstRun, Reader } from "./parts";
import { serveBridge } from "./serveBridge";
import { StatusBar } from "./StatusBar";
import { Workspace } from "./Workspace";
import "./shell.css";

const Waiting = lazy(async () => (await import("../assistant/Waiting")).Waiting);

/** From when there is no folder until the user has been through the steps. */
const settingUp = signal(false);
const lastStartVault = remembered<string | null>("startVault", null);

function startMainWindow() {
  followTrees();
  serveBridge();
  listenForShortcuts();
  const start = appState.value.start_vault;
  if (start && start !== lastStartVault.value) currentVaultId.value = lastStartVault.value = start;
  effect(() => {
    if (!vaults.value.length) settingUp.value = true;
  });
  // Fetched ahead, so that a note can be read and edited even if the server goes away.
  setTimeout(() => [Reader, Editor].forEach((part) => part.preload()), 1500);
}

export async function startApp() {
  const connected = connect();
  ChatPanel.preload();
  await connected;
  batch(() => {
    if (isChatWindow) document.title = "Chat · ibid";
    else startMainWindow();
    loaded.value = true;
  });
}

function ConnectionBanner() {
  const lost = useLasting(connection.value === "unreachable", 500);
  if (connection.value === "refused") {
    const text = "This page has no valid access token. Open the address that “ibid serve” printed.";
    return <Banner icon={KeyRound} tone="danger" text={text} />;
  }
  const text = "ibid cannot be reached. Start it again, and this page will reconnect by itself.";
  return lost ? <Banner icon={Unplug} tone="warning" text={text} /> : null;
}

function Content() {
  if (isChatWindow) {
    return (
      <main class="chat-pane alone">
        <ChatPanel />
      </main>
    );
  }
  return (
    <>
      {settingUp.value ? <FirstRun onDone={() => (settingUp.value = false)} /> : <Workspace />}
      <Dialogs />
      <Reminders />
    </>
  );
}

export function App() {
  return (
    <div class="app">
      <ConnectionBanner />
      {loaded.value && <Content />}
      {loaded.value && <StatusBar />}
      {loaded.value && <Waiting />}
      <Toasts />
      <Tooltips />
    </div>
  );
}
