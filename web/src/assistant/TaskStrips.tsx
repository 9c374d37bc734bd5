// Above the message box: what is allowed without asking, and what runs next.
import { CircleOff, ListEnd, ShieldAlert, X } from "lucide-preact";
import { focusComposer } from "../chat/draft";
import { Button, IconButton } from "../ui/Button";
import { attempt } from "../ui/Toast";
import { checking, lacksTools, mode } from "./mode";
import { checkModel } from "./ModePicker";
import { changeQueue, task, turnOffGrants } from "./task";
import type { Task } from "./types";
import { toolLabel } from "./wording";

const pressing = (work: () => Promise<unknown>) => () =>
  void attempt(() => work().then(focusComposer));

function NoTools() {
  return (
    <div class="chat-strip">
      <CircleOff size={13} aria-hidden />
      <span class="grow">
        This model did not call a tool when it was checked, so{" "}
        {mode.value === "notes" ? "it starts in Notes only." : "its tools are less reliable."}
      </span>
      <Button small disabled={checking.value} onClick={pressing(checkModel)}>
        {checking.value ? "Checking…" : "Check again"}
      </Button>
    </div>
  );
}

function Grants({ all_edits: all, tools }: Task["grants"]) {
  if (!all && !tools.length) return null;
  const names = all ? ["all_edits", ...tools.filter((tool) => tool === "web_search")] : tools;
  return (
    <div class="chat-strip tone-warning" role="status">
      <ShieldAlert size={13} aria-hidden />
      <span class="grow">
        Allowed without asking in this chat: {names.map(toolLabel).join(", ").toLowerCase()}
      </span>
      <Button small onClick={pressing(turnOffGrants)}>
        Turn off
      </Button>
    </div>
  );
}

function Queue({ queue, paused }: Task) {
  if (!queue.length) return null;
  return (
    <div class="queue" role="group" aria-label="Queue">
      <div class="row">
        <ListEnd size={13} aria-hidden />
        <span class="grow">
          {queue.length} queued{paused && " · paused"}
        </span>
        <Button
          small
          kind={paused ? "default" : "ghost"}
          onClick={pressing(() => changeQueue({ paused: !paused }))}
        >
          {paused ? "Resume" : "Pause"}
        </Button>
      </div>
      <ol>
        {queue.map(({ id, question }) => (
          <li key={id} class="row">
            <span class="truncate grow" dir="auto">
              {question}
            </span>
            <IconButton
              small
              icon={X}
              label={`Remove from the queue: ${question}`}
              data-tip="Remove from the queue"
              onClick={pressing(() => changeQueue({ remove: id }))}
            />
          </li>
        ))}
      </ol>
    </div>
  );
}

export function TaskStrips() {
  return (
    <>
      {lacksTools.value && <NoTools />}
      {task.value && <Grants {...task.value.grants} />}
      {task.value && <Queue {...task.value} />}
    </>
  );
}
