import { Check as Tick, Cloud, Laptop, Pencil, Plus, RefreshCw, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, messageOf } from "../api/client";
import type { Setting } from "../api/types";
import { modelsVersion } from "../models/chosen";
import { saveSetting } from "../state/actions";
import { Button, IconButton } from "../ui/Button";
import { capitalised } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { Switch } from "../ui/Switch";
import { ConnectionForm } from "./ConnectionForm";
import { Embeddings } from "./Embeddings";
import type { Changed, Check, Connection, ConnectionList } from "./types";
import "./connections.css";

type Outcome = Check | "checking" | undefined;

function CheckResult({ outcome }: { outcome: Outcome }) {
  if (!outcome) return null;
  if (outcome !== "checking" && !outcome.ok)
    return <Failure error={`The check failed: ${outcome.text}`} />;
  return (
    <p class="row muted item-detail connection-result" role="status">
      {outcome !== "checking" && <Tick size={14} aria-hidden />}
      {outcome === "checking" ? "Checking…" : outcome.text}
    </p>
  );
}

function Row(props: {
  connection: Connection;
  outcome: Outcome;
  check: () => void;
  edit: () => void;
  changed: (result: Changed) => void;
  /** Its form, while it is edited. */
  children?: ComponentChildren;
}) {
  const { id, label, address, local, key_source, key_text } = props.connection;
  const [removing, setRemoving] = useState(false);
  const action = useAction();
  const Place = local ? Laptop : Cloud;
  const remove = (call: () => Promise<Changed>) => () =>
    action.run(async () => {
      props.changed(await call());
      setRemoving(false);
    });
  return (
    <li>
      <div class="row">
        <Place size={16} class="muted" aria-hidden />
        <span class="grow">
          <span class="truncate item-name">{label}</span>
          <span class="muted item-detail">
            {local ? "Local" : "Remote"} · {address} · {key_text}
          </span>
        </span>
        <IconButton
          icon={RefreshCw}
          label={`Check ${label}`}
          disabled={props.outcome === "checking"}
          onClick={props.check}
        />
        <IconButton
          icon={Pencil}
          label={`Edit ${label}`}
          aria-expanded={!!props.children}
          onClick={props.edit}
        />
        <IconButton
          icon={Trash2}
          label={`Remove ${label}`}
          aria-expanded={removing}
          onClick={() => setRemoving(!removing)}
        />
      </div>
      {removing && (
        <div class="row connection-removal">
          {key_source === "keyring" && (
            <Button small onClick={remove(() => api.put(`/connections/${id}`, { key: "" }))}>
              Remove only its key
            </Button>
          )}
          <Button small kind="danger" onClick={remove(() => api.delete(`/connections/${id}`))}>
            Remove the connection
          </Button>
        </div>
      )}
      <Failure error={action.error} />
      <CheckResult outcome={props.outcome} />
      {props.children}
    </li>
  );
}

function RemoteOllama({ on, changed }: { on: boolean; changed: () => void }) {
  const action = useAction();
  const flip = () => saveSetting("remote-ollama", on ? "off" : "on").then(changed);
  return (
    <>
      <label class="setting">
        <span class="grow">
          <span class="item-name">Use Ollama on another machine</span>
          <span class="muted item-detail">OLLAMA_HOST names one. Its models count as remote.</span>
        </span>
        <Switch on={on} onFlip={() => action.run(flip)} />
      </label>
      <Failure error={action.error} />
    </>
  );
}

const NEW = "+";

export function Connections() {
  const [changes, setChanges] = useState(0);
  const [editing, setEditing] = useState<string>();
  const [outcomes, setOutcomes] = useState<Record<string, Outcome>>({});
  const [notices, setNotices] = useState<string[]>([]);
  const { data, error } = useFetched(
    () =>
      Promise.all([
        api.get<ConnectionList>("/connections"),
        api.get<{ settings: Setting[] }>("/settings"),
      ]),
    [changes],
  );
  if (!data) return <Failure error={error} />;
  const [list, { settings }] = data;
  const setting = (name: string) => settings.find((one) => one.name === name)?.value ?? "";
  const reload = () => setChanges((before) => before + 1);
  const show = (id: string, outcome: Outcome) => setOutcomes((all) => ({ ...all, [id]: outcome }));

  function check(id: string) {
    show(id, "checking");
    api.post<Check>(`/connections/${id}/check`).then(
      (outcome) => show(id, outcome),
      (failure: unknown) => show(id, { ok: false, text: messageOf(failure), models: [] }),
    );
  }
  function changed(id: string, said: string[]) {
    setEditing(undefined);
    setNotices(said);
    show(id, undefined);
    reload();
    modelsVersion.value++;
  }
  const form = (saved?: Connection) => (
    <ConnectionForm
      list={list}
      saved={saved}
      close={() => setEditing(undefined)}
      onSaved={(id, said) => {
        changed(id, said);
        check(id);
      }}
    />
  );

  return (
    <>
      <p class="muted">
        Providers and servers whose models you can pick. None is sent a note until you pick one of
        its models.
      </p>
      {list.keyring_problem && (
        <p class="connection-warning item-detail tone-warning">
          {capitalised(list.keyring_problem)}. Keys can come from environment variables, and
          connections without a key work as usual.
        </p>
      )}
      {list.connections.length > 0 && (
        <ul class="items connections" aria-label="Connections">
          {list.connections.map((one) => (
            <Row
              key={one.id}
              connection={one}
              outcome={outcomes[one.id]}
              check={() => check(one.id)}
              edit={() => setEditing(editing === one.id ? undefined : one.id)}
              changed={(result) => changed(one.id, result.notices)}
            >
              {editing === one.id && form(one)}
            </Row>
          ))}
        </ul>
      )}
      {notices.length > 0 && (
        <p class="connection-warning item-detail tone-warning" role="status">
          {notices.join(" ")}
        </p>
      )}
      <Failure error={error} />
      {editing === NEW ? (
        form()
      ) : (
        <div>
          <Button icon={Plus} onClick={() => setEditing(NEW)}>
            Add a connection
          </Button>
        </div>
      )}
      {!editing && list.connections.length > 0 && (
        <Embeddings
          key={setting("search-model")}
          connections={list.connections}
          current={setting("search-model")}
          changed={reload}
        />
      )}
      {list.ollama_elsewhere && (
        <RemoteOllama on={setting("remote-ollama") === "on"} changed={reload} />
      )}
    </>
  );
}
