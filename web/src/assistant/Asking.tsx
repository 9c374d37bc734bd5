import { MessageCircleQuestion } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { focusByArrows } from "../ui/keys";
import { Request, useAnswering, type CardProps } from "./Request";
import type { QuestionCard } from "./types";

export function Asking({ card, client }: CardProps<QuestionCard>) {
  const [own, setOwn] = useState("");
  const answering = useAnswering({ card, client });
  const { ready, answer } = answering;
  const say = (text: string) => answer({ choice: "allow", text });
  return (
    <Request
      card={card}
      client={client}
      icon={MessageCircleQuestion}
      wants="asks"
      answering={answering}
    >
      {card.options.length > 0 && (
        <div class="request-options" onKeyDown={(event) => focusByArrows(event, "button")}>
          {card.options.map((option) => (
            <button dir="auto" disabled={!ready} onClick={() => say(option)}>
              {option}
            </button>
          ))}
        </div>
      )}
      <form
        class="request-actions"
        onSubmit={(event) => {
          event.preventDefault();
          say(own.trim());
        }}
      >
        <input
          class="input grow"
          dir="auto"
          aria-label="Your answer"
          placeholder={card.options.length ? "Something else" : "Your answer"}
          value={own}
          onInput={(event) => setOwn(event.currentTarget.value)}
        />
        <Button type="submit" data-main disabled={!ready || !own.trim()}>
          Answer
        </Button>
        <Button kind="ghost" disabled={!ready} onClick={() => answer({ choice: "deny" })}>
          Skip
        </Button>
      </form>
    </Request>
  );
}
