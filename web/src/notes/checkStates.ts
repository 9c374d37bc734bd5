import { CircleCheck, CircleHelp, CircleX, MoveVertical, TriangleAlert } from "lucide-preact";
import type { CheckState } from "../api/types";
import type { Icon } from "../ui/Button";

export const CHECKS: Record<
  CheckState,
  { label: string; tone: string; icon: Icon; meaning: string }
> = {
  intact: {
    label: "Intact",
    tone: "tone-success",
    icon: CircleCheck,
    meaning: "The passage is where it was.",
  },
  moved: {
    label: "Moved",
    tone: "tone-success",
    icon: MoveVertical,
    meaning: "The passage is word for word the same, in another place.",
  },
  unverified: {
    label: "Unverified",
    tone: "muted",
    icon: CircleHelp,
    meaning: "The source cannot be looked up.",
  },
  changed: {
    label: "Changed",
    tone: "tone-warning",
    icon: TriangleAlert,
    meaning: "The passage was edited after this answer was written.",
  },
  missing: {
    label: "Missing",
    tone: "tone-danger",
    icon: CircleX,
    meaning: "The passage, or its note, is gone.",
  },
};
