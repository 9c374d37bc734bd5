import {
  Brain,
  Globe,
  MessageCircleQuestion,
  PencilLine,
  Search,
  Settings,
  Trash2,
} from "lucide-preact";
import type { Icon } from "../ui/Button";
import { capitalised } from "../ui/format";
import type { Call, Effect } from "./types";

export const EFFECT_ICONS: Record<Effect, Icon> = {
  read: Search,
  write: PencilLine,
  delete: Trash2,
  memory: Brain,
  setting: Settings,
  network: Globe,
};

export const iconOf = ({ card, effect = "read" }: Call) =>
  card?.kind === "question"
    ? MessageCircleQuestion
    : EFFECT_ICONS[card?.kind === "approval" ? card.effect : effect];

export const toolLabel = (tool: string) => capitalised(tool.replace(/_+/g, " "));

/** What a model wrote may not be JSON at all. */
export function indented(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json), null, 2);
  } catch {
    return json;
  }
}
