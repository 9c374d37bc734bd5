import { Cloud, PowerOff, ShieldCheck } from "lucide-preact";
import { appState } from "../state/app";
import { openSettings } from "../state/bridge";

function describe() {
  const { ai, model } = appState.value;
  if (!ai) return { Icon: PowerOff, text: "AI off", tip: "No model runs, and nothing is sent." };
  if (model && !model.local) {
    const tip = `Questions and passages of your notes are sent to ${model.name}.`;
    return { Icon: Cloud, text: "Leaves this machine", tip, remote: true };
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
      onClick={() => void openSettings("models")}
    >
      <Icon size={13} aria-hidden />
      {text}
    </button>
  );
}
