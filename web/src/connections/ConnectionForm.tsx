import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import type { Changed, Connection, ConnectionList, Provider } from "./types";

type Props = {
  list: ConnectionList;
  /** Absent for a new one. */
  saved?: Connection;
  onSaved: (id: string, notices: string[]) => void;
  close: () => void;
};

function freeName(provider: Provider, list: ConnectionList) {
  let name = provider.id;
  for (let n = 2; list.connections.some(({ id }) => id === name); n++) name = `${provider.id}-${n}`;
  return name;
}

function blank(provider: Provider | undefined, list: ConnectionList) {
  return {
    provider: provider?.id ?? "",
    id: provider ? freeName(provider, list) : "",
    address: provider?.address ?? "",
    key_variable: "",
    allow_http: false,
    remote: false,
  };
}

export function ConnectionForm({ list, saved, onSaved, close }: Props) {
  const [fields, setFields] = useState(saved ?? blank(list.providers[0], list));
  const [key, setKey] = useState("");
  const [fromVariable, setFromVariable] = useState(!!saved?.key_variable || !!list.keyring_problem);
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("select, input")?.focus(), []);

  const provider = list.providers.find(({ id }) => id === fields.provider);
  const [id, address] = [fields.id.trim(), fields.address.trim()];
  const keepsKey = saved?.key_source === "keyring" && address === saved.address;
  const ownVariable = address === provider?.address ? provider.key_variable : "";
  const isPlain = /^http:\/\/(?!(localhost|127\.[\d.]+|\[::1\])(:|\/|$))/i.test(address);

  async function save() {
    if (!saved && list.connections.some((one) => one.id === id))
      throw new Error(`There is a connection named ${id} already.`);
    const { notices } = await api.put<Changed>(`/connections/${encodeURIComponent(id)}`, {
      provider: fields.provider,
      address,
      key: (!fromVariable && key.trim()) || undefined,
      key_variable: fromVariable ? fields.key_variable.trim() : "",
      allow_http: fields.allow_http,
      remote: fields.remote,
    });
    onSaved(id, notices);
  }

  const text = (name: "id" | "address" | "key_variable", label: string, example: string) => (
    <label class={`field connection-${name}`}>
      {label}
      <input
        class="input"
        placeholder={example}
        spellcheck={false}
        autocapitalize="off"
        value={fields[name]}
        onInput={({ currentTarget: { value } }) => {
          // What was allowed for one address is not allowed for the next.
          const cleared = name === "address" ? { key_variable: "", allow_http: false } : {};
          setFields({ ...fields, ...cleared, [name]: value });
        }}
      />
    </label>
  );
  const tick = (name: "allow_http" | "remote", label: string) => (
    <label class="row">
      <input
        type="checkbox"
        checked={fields[name]}
        onChange={() => setFields({ ...fields, [name]: !fields[name] })}
      />
      {label}
    </label>
  );

  function keyHint() {
    if (saved?.key_source === "keyring" && !keepsKey) return "A new address clears the saved key.";
    if (fromVariable) return "Give the variable’s name, which must end in _API_KEY.";
    if (ownVariable && provider?.key_variable_set && !keepsKey)
      return `Without a key here, the one in ${ownVariable} is used.`;
    return "It goes into the system keyring, and is never shown again.";
  }

  return (
    <form ref={form} class="connection-form" onSubmit={action.onSubmit(save)}>
      {!saved && (
        <label class="field connection-provider">
          Provider
          <select
            class="input"
            value={fields.provider}
            onChange={({ currentTarget: { selectedIndex } }) => {
              setFields(blank(list.providers[selectedIndex], list));
              setKey("");
            }}
          >
            {list.providers.map((one) => (
              <option value={one.id}>{one.label}</option>
            ))}
          </select>
        </label>
      )}
      {!saved && text("id", "Name", "gpu-server")}
      {text("address", "Address", "https://…/v1")}
      <div class="connection-key">
        {fromVariable ? (
          text("key_variable", "Variable that holds the key", ownVariable || "None")
        ) : (
          <label class="field">
            {provider?.hosted ? "Key" : "Key, if it needs one"}
            <input
              class="input"
              type="password"
              autocomplete="off"
              placeholder={keepsKey ? "Saved. Paste another to replace it" : ""}
              value={key}
              onInput={(event) => setKey(event.currentTarget.value)}
            />
          </label>
        )}
        <div class="row">
          <span class="grow muted item-detail">{keyHint()}</span>
          {!list.keyring_problem && (
            <Button small kind="ghost" onClick={() => setFromVariable(!fromVariable)}>
              {fromVariable ? "Paste a key" : "Use a variable"}
            </Button>
          )}
        </div>
      </div>
      {isPlain && tick("allow_http", "Send the key unencrypted; I trust this network")}
      {!provider?.hosted && tick("remote", "Count it as remote: it is a tunnel or a proxy")}
      <Failure error={action.error} />
      <div class="row">
        <Button type="submit" kind="primary" disabled={!id || !address}>
          {action.busy ? "Saving…" : "Save and check"}
        </Button>
        <Button kind="ghost" onClick={close}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
