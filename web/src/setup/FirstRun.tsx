import { ArrowRight, Check } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { appState, vaults } from "../state/app";
import { requestChat } from "../state/dock";
import { Button } from "../ui/Button";
import { AiSwitch } from "./AiSwitch";
import { Folders } from "./Folders";
import { Models } from "./Models";
import "./setup.css";

type StepProps = {
  n: number;
  title: string;
  about: string;
  done: boolean;
  children?: ComponentChildren;
};

function Step({ n, title, about, done, children }: StepProps) {
  return (
    <section class="step">
      <span class={`step-number ${done ? "done" : ""}`} aria-hidden>
        {done ? <Check size={13} /> : n}
      </span>
      <div class="stack">
        <div>
          <h2>{title}</h2>
          <p class="muted">{about}</p>
        </div>
        {children}
      </div>
    </section>
  );
}

export function FirstRun({ onDone }: { onDone: () => void }) {
  const { ai, model } = appState.value;
  const added = vaults.value.length > 0;
  const begin = () => {
    onDone();
    if (ai) requestChat({ kind: "focus" });
  };
  return (
    <main class="first-run">
      <div>
        <img src="/icon.svg" alt="" width={40} height={40} />
        <h1>Welcome to ibid</h1>
        <p class="muted lead">
          Ask your notes anything. Each claim in an answer leads to the passage that it came from.
        </p>
        <Step
          n={1}
          title="Add your notes"
          about="Any folder of Markdown, text or HTML files. Reading it changes nothing in it."
          done={added}
        >
          <Folders />
        </Step>
        <Step
          n={2}
          title="Choose who writes the answers"
          about="You can change this at any time in the settings."
          done={added && (!ai || model !== undefined)}
        >
          {added && ai && <Models />}
          {added && <AiSwitch />}
        </Step>
        <Step
          n={3}
          title="Ask"
          about="There is no need to wait for indexing or a download to finish."
          done={false}
        >
          {added && (
            <div>
              <Button kind="primary" onClick={begin}>
                Open my notes <ArrowRight size={14} aria-hidden />
              </Button>
            </div>
          )}
        </Step>
      </div>
    </main>
  );
}
