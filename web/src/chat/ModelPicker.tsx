import { ChevronDown, Cloud } from "lucide-preact";
import { useState } from "preact/hooks";
import { chatModel } from "../models/chosen";
import { Picker } from "../models/Picker";
import { Button } from "../ui/Button";

export function ModelPicker() {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const model = chatModel.value;
  const close = () => {
    anchor?.focus();
    setAnchor(undefined);
  };
  return (
    <>
      <Button
        small
        kind="ghost"
        class="chat-picker"
        data-tip={anchor ? undefined : "Which model answers"}
        aria-haspopup="dialog"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(anchor ? undefined : event.currentTarget)}
      >
        <span class="visually-hidden">Model: </span>
        {model?.local === false && <Cloud size={12} aria-hidden />}
        <span class="truncate">{model?.label ?? "No model"}</span>
        <ChevronDown size={12} aria-hidden />
      </Button>
      {anchor && <Picker anchor={anchor} onClose={close} />}
    </>
  );
}
