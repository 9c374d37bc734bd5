import { Brain, Check, Cloud, Image, Star, Wrench } from "lucide-preact";
import { modelLabel } from "../ui/format";
import type { Pickable } from "./types";
import { factsText } from "./wording";

const ABILITIES = [
  { field: "tools", Icon: Wrench, label: "Calls tools" },
  { field: "images", Icon: Image, label: "Reads images" },
  { field: "reasons", Icon: Brain, label: "Reasons" },
] as const;

export const Tick = ({ shown }: { shown: boolean }) => (
  <span class="model-tick">{shown && <Check size={14} role="img" aria-label="Chosen" />}</span>
);

type Props = { model: Pickable; chosen: boolean; withPlace: boolean; togglePin: () => void };

export function ModelRow({ model, chosen, withPlace, togglePin }: Props) {
  const detail = [withPlace && model.place, factsText(model)].filter(Boolean).join(" · ");
  const pin = (event: MouseEvent) => {
    event.stopPropagation();
    togglePin();
  };
  return (
    <>
      <Tick shown={chosen} />
      <span class="grow">
        <span class="model-name">
          <span class="truncate">{model.local ? modelLabel(model.label) : model.label}</span>
          {withPlace && !model.local && <Cloud size={12} role="img" aria-label="Remote" />}
          {model.problem && <span class="badge tone-warning">{model.problem}</span>}
        </span>
        {detail && <span class="model-facts truncate">{detail}</span>}
      </span>
      {ABILITIES.filter(({ field }) => model[field]).map(({ Icon, label }) => (
        <span class="model-ability" role="img" aria-label={label} data-tip={label}>
          <Icon size={13} aria-hidden />
        </span>
      ))}
      {/* An option may hold no button; the keyboard's way is Ctrl+Enter. */}
      <span
        class="model-pin"
        aria-hidden
        data-pinned={model.pinned || undefined}
        data-tip={`${model.pinned ? "Unpin" : "Pin"} (Ctrl+Enter)`}
        onClick={pin}
      >
        <Star size={14} />
      </span>
    </>
  );
}
