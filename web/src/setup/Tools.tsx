import { ChevronRight, Plus, RefreshCw, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { chatModel } from "../models/chosen";
import { Button, IconButton } from "../ui/Button";
import { count, modelLabel } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { toast } from "../ui/Toast";
import { Switch } from "../ui/Switch";
import { AddServer } from "./AddServer";
import type { ToolChoice, ToolServer, ToolState } from "./toolTypes";

/** Absent while no model is in use. */
type Choose = ((name: string, on: boolean) => void) | undefined;

function ToolSwitch(props: { name: string; on: boolean; choose: Choose }) {
  const { name, on, choose } = props;
  if (!choose) return null;
  return <Switch label={name} on={on} onFlip={() => choose(name, !on)} />;
}

function Group(props: {
  title: string;
  detail: string;
  prefix: string;
  tools: ToolState[];
  choose: Choose;
  controls?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const { tools, choose } = props;
  const [open, setOpen] = useState(false);
  const on = tools.filter((tool) => tool.on).length;
  return (
    <li>
      <div class="row">
        <button class="row grow tool-group" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight size={14} class="muted" aria-hidden />
          <span class="grow">
            <span class="truncate item-name">{props.title}</span>
            <span class="truncate muted item-detail">
              {choose ? `${on} of ${tools.length} on` : count(tools.length, "tool")} ·{" "}
              {props.detail}
            </span>
          </span>
        </button>
        {props.controls}
      </div>
      {props.children}
      {open && (
        <ul class="tool-list">
          {tools.map((tool) => (
            <li class="row" key={tool.name}>
              <span class="grow">
                <code>{tool.name}</code>
                <span class="muted item-detail">{tool.description}</span>
              </span>
              <ToolSwitch name={props.prefix + tool.name} on={tool.on} choose={choose} />
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

function Server(props: { server: ToolServer; choose: Choose; changed: () => void }) {
  const { server, choose, changed } = props;
  const { name } = server;
  const [removing, setRemoving] = useState(false);
  const action = useAction();
  const test = async () => {
    const { tools } = await api.post<ToolServer>(`/tools/servers/${name}/test`);
    toast(`${name} answers, with ${count(tools.length, "tool")}`);
    changed();
  };
  const remove = () => api.delete(`/tools/servers/${name}`).then(changed);
  const controls = (
    <>
      <IconButton
        icon={RefreshCw}
        label={`Test ${name}`}
        disabled={action.busy}
        onClick={() => action.run(test)}
      />
      <IconButton
        icon={Trash2}
        label={`Remove ${name}`}
        aria-expanded={removing}
        onClick={() => setRemoving(!removing)}
      />
      <ToolSwitch name={name} on={server.on || server.tools.some(({ on }) => on)} choose={choose} />
    </>
  );
  return (
    <Group
      title={name}
      detail={server.target}
      prefix={`${name}/`}
      tools={server.tools}
      choose={choose}
      controls={controls}
    >
      {removing && (
        <div class="row">
          <span class="grow muted">Every model loses this server’s tools.</span>
          <Button small kind="danger" onClick={() => action.run(remove)}>
            Remove
          </Button>
        </div>
      )}
      <Failure error={action.error} />
      {server.skipped.map((why) => (
        <p class="muted item-detail">Left out: {why}</p>
      ))}
    </Group>
  );
}

export function Tools() {
  const [changes, setChanges] = useState(0);
  const [adding, setAdding] = useState(false);
  const action = useAction();
  const { data, error } = useFetched(
    () => api.get<ToolChoice>("/tools", { model: chatModel.value?.name }),
    [chatModel.value?.name, changes],
  );
  if (!data) return <Failure error={error} />;
  const { model } = data;
  const changed = () => setChanges((before) => before + 1);
  const choose: Choose = model
    ? (name, on) =>
        action.run(() => api.patch("/tools", { model, names: [name], on }).then(changed))
    : undefined;
  return (
    <>
      <p class="muted">
        {model
          ? `What ${modelLabel(model)} may use. Each model has its own choice.`
          : "Each model has its own choice of tools. Choose a model to make it."}
      </p>
      <ul class="items" aria-label="Tools">
        <Group
          title="Built in"
          detail="read and change your notes"
          prefix=""
          tools={data.built_in}
          choose={choose}
        />
        {data.servers.map((server) => (
          <Server key={server.name} server={server} choose={choose} changed={changed} />
        ))}
      </ul>
      <Failure error={action.error ?? error} />
      {adding ? (
        <AddServer
          close={() => {
            setAdding(false);
            changed();
          }}
        />
      ) : (
        <div>
          <Button icon={Plus} onClick={() => setAdding(true)}>
            Add an MCP server
          </Button>
        </div>
      )}
    </>
  );
}
