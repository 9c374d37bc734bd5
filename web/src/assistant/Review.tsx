import { GitCompareArrows } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { capitalised, count } from "../ui/format";
import { Files } from "./Files";
import { MainButton, Request, useAnswering, type CardProps } from "./Request";
import type { ReviewCard } from "./types";

export function Review({ card, client }: CardProps<ReviewCard>) {
  const all = card.parts.map((_, i) => i);
  const [parts, setParts] = useState(all);
  const answering = useAnswering({ card, client });
  const toggle = (part: number) =>
    setParts(all.filter((one) => parts.includes(one) !== (one === part)));
  const whole = parts.length === all.length;
  return (
    <Request
      card={card}
      client={client}
      icon={GitCompareArrows}
      wants="has changed nothing yet"
      answering={answering}
      actions={
        <MainButton
          disabled={!answering.ready || !parts.length}
          onClick={() => answering.answer({ choice: "allow", parts })}
        >
          Apply {count(parts.length, "change")}
        </MainButton>
      }
    >
      {all.length > 2 && (
        <Button small kind="ghost" class="review-all" onClick={() => setParts(whole ? [] : all)}>
          {whole ? "Select none" : "Select all"}
        </Button>
      )}
      {card.parts.map(({ summary, files }, i) => (
        <div class="review-part">
          <label>
            <input type="checkbox" checked={parts.includes(i)} onChange={() => toggle(i)} />
            <span dir="auto">{capitalised(summary)}</span>
          </label>
          <Files files={files} />
        </div>
      ))}
    </Request>
  );
}
