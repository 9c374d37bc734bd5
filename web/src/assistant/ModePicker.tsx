import {
  BookOpenText,
  ChevronDown,
  GitCompareArrows,
  PencilLine,
  RefreshCw,
  ScanSearch,
} from "lucide-preact";
import { chatModel } from "../models/chosen";
import { MenuButton, type MenuEntry } from "../ui/Menu";
import { toast } from "../ui/Toast";
import { checkAgain, checking, chooseMode, lacksTools, mode, reviewFirst } from "./mode";
import type { Mode } from "./types";

const MODES = {
  notes: { label: "Notes only", icon: BookOpenText, hint: "one search, no tools" },
  read: { label: "Read", icon: ScanSearch, hint: "looks things up" },
  change: { label: "Change", icon: PencilLine, hint: "edits, if you allow it" },
};

export async function checkModel() {
  await checkAgain();
  toast(lacksTools.value ? "This model still does not call tools." : "This model can call tools.");
}

function toggleReview() {
  reviewFirst.value = !(reviewFirst.value && mode.value === "change");
  if (reviewFirst.value) chooseMode("change");
}

const items = (): MenuEntry[] => [
  ...(Object.keys(MODES) as Mode[]).map((one) => ({
    ...MODES[one],
    checked: one === mode.value,
    run: () => chooseMode(one),
  })),
  "separator",
  {
    label: "Show me first",
    icon: GitCompareArrows,
    hint: "one review at the end",
    checked: reviewFirst.value && mode.value === "change",
    run: toggleReview,
  },
  {
    label: "Check the model’s tool calls again",
    icon: RefreshCw,
    disabled: checking.value,
    run: checkModel,
  },
];

export function ModePicker() {
  if (!chatModel.value) return null;
  const { label, icon } = MODES[mode.value];
  const reviewed = mode.value === "change" && reviewFirst.value;
  return (
    <MenuButton
      small
      class={`chat-picker mode-picker ${mode.value === "change" ? "changing" : ""}`}
      icon={reviewed ? GitCompareArrows : icon}
      label="What the assistant may do"
      items={items}
    >
      <span class="visually-hidden">Mode: </span>
      <span>{reviewed ? "Show me first" : label}</span>
      <ChevronDown size={12} aria-hidden />
    </MenuButton>
  );
}
