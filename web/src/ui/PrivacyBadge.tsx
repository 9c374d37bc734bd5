import { Cloud, PowerOff, ShieldCheck } from "lucide-preact";
import { runningTurn } from "../chat/conversation";
import { chatModel } from "../models/chosen";
import { appState } from "../state/app";
import { openSettings } from "../state/bridge";
import { isOn } from "../state/preferences";

function describe() {
  const model = chatModel.value;
  if (!appState.value.ai)
    return { Icon: PowerOff, text: "AI off", tip: "No model runs, and nothing is sent." };
  if (model && !model.local) {
    const tip = `Questions and passages of your notes are sent to ${model.place}.`;
    return { Icon: Cloud, text: "Leaves this machine", tip, remote: true };
  }
  if (runningTurn.value?.value.details?.sent) {
    const tip = "The answer that is being written uses a remote model.";
    return { Icon: Cloud, text: "Leaves this machine", tip, remote: true };
  }
  const [embedder] = appState.value.remote_search_models ?? [];
  if (embedder) {
    const tip = `Notes and searches are sent to ${embedder} for search by meaning.`;
    return { Icon: Cloud, text: "Leaves this machine", tip, remote: true };
  }
  if (isOn("web-search")) {
    const tip = "Only the search queries that you allow are sent.";
    return { Icon: ShieldCheck, text: "Stays on this machine, except web searches", tip };
  }
  const tip = "Your questions and notes stay on this machine.";
  return { Icon: ShieldCheck, text: "Stays on this machine", tip };
}

/** Says where messages go. The status bar of every window shows it. */
export function PrivacyBadge() {
  const { Icon, text, tip, remote } = describe();
  return (
    <button
      class={`status-item ${remote ? "tone-warning" : ""}`}
      data-tip={tip}
      onClick={() => void openSettings(appState.value.ai ? "privacy" : "models")}
    >
      <Icon size={13} aria-hidden />
      {text}
    </button>
  );
}
