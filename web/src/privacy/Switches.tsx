// Where a conversation goes over to another model.
import { computed, useComputed, type Signal } from "@preact/signals";
import { Cloud, Cpu } from "lucide-preact";
import type { Turn } from "../api/types";
import { turns } from "../chat/conversation";
import { chatModel } from "../models/chosen";
import { modelLabel } from "../ui/format";
import "./privacy.css";

const keyOf = ({ choice, model }: Turn) => choice ?? model?.name;
const lastWritten = (among: Signal<Turn>[]) => among.findLast((turn) => turn.value.model)?.value;

/** Whether the next question would take the chat so far to a remote model that has not had it. */
export const carriesChatAway = computed(() => {
  const next = chatModel.value;
  if (next?.local !== false || !turns.value.length) return false;
  const last = turns.value.findLast((turn) => turn.value.model ?? turn.value.state === "running");
  return !last || (last.value.state !== "running" && keyOf(last.value) !== next.name);
});

export function Divider({ turn }: { turn: Signal<Turn> }) {
  const isSwitch = useComputed(() => {
    if (!turn.value.model) return false;
    const before = lastWritten(turns.value.slice(0, Math.max(0, turns.value.indexOf(turn))));
    return before !== undefined && keyOf(before) !== keyOf(turn.value);
  }).value;
  const { model } = turn.peek();
  if (!isSwitch || !model) return null;
  const Glyph = model.local ? Cpu : Cloud;
  return (
    <div class={`model-divider ${model.local ? "" : "remote"}`}>
      <Glyph size={12} aria-hidden />
      <span class="truncate">
        Now {modelLabel(model.name)}, {model.local ? "on" : "off"} this machine
      </span>
    </div>
  );
}
