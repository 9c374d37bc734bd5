import { Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { appState, vaults } from "../state/app";
import { Button } from "../ui/Button";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { copyText } from "../ui/Toast";
import { Switch } from "../ui/Switch";
import type { ClientSetup } from "./toolTypes";

function Picker(props: {
  label: string;
  value: string;
  choices: { id: string; name: string }[];
  choose: (id: string) => void;
}) {
  return (
    <label class="setting picker">
      <span class="grow item-name">{props.label}</span>
      <select
        class="input"
        value={props.value}
        onChange={(event) => props.choose(event.currentTarget.value)}
      >
        {props.choices.map(({ id, name }) => (
          <option value={id}>{name}</option>
        ))}
      </select>
    </label>
  );
}

function Setup({ vault }: { vault: string }) {
  const [chosen, choose] = useState<string>();
  const [trusted, trust] = useState(false);
  const { data, error, stale } = useFetched(
    () => api.get<{ clients: ClientSetup[] }>(`/vaults/${vault}/mcp`, { allow_writes: +trusted }),
    [vault, trusted],
  );
  const client = data?.clients.find(({ id }) => id === chosen) ?? data?.clients[0];
  if (!data || !client) return <Failure error={error} />;
  return (
    <>
      <Picker label="Client" value={client.id} choices={data.clients} choose={choose} />
      {client.id !== "http" && (
        <label class="setting">
          <span class="grow">
            <span class="item-name">Let it edit without asking</span>
            <span class="muted item-detail">Edits can be undone. Deleting still asks.</span>
          </span>
          <Switch on={trusted} onFlip={() => trust(!trusted)} />
        </label>
      )}
      <div class="setup-text">
        <div class="row">
          <span class="grow muted">{client.place}</span>
          <Button small icon={Copy} disabled={stale} onClick={() => copyText(client.text)}>
            Copy
          </Button>
        </div>
        <pre>{client.text}</pre>
      </div>
    </>
  );
}

export function Connect() {
  const [chosen, choose] = useState(appState.value.start_vault);
  const all = vaults.value;
  const vault = all.find(({ id }) => id === chosen) ?? all[0];
  return (
    <>
      <p class="muted">
        Other assistants can search and change your notes over MCP. What they read goes to their
        model, and their changes wait here for your approval.
      </p>
      {vault && all.length > 1 && (
        <Picker label="Folder" value={vault.id} choices={all} choose={choose} />
      )}
      {vault ? <Setup vault={vault.id} /> : <p>Add a folder first.</p>}
    </>
  );
}
