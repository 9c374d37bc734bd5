import { Lock, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Vault } from "../api/types";
import { vaults } from "../state/app";
import { trees } from "../state/trees";
import { Button, IconButton } from "../ui/Button";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { localOnly, localOnlyAround, refreshLocalOnly, setLocalOnly } from "./localOnly";
import { SentLog } from "./SentLog";

function Folders({ vault: { id, name } }: { vault: Vault }) {
  const action = useAction();
  const [path, setPath] = useState<string>();
  const closed = localOnly.value[id] ?? [];
  const open = [...(trees.value[id]?.folders.keys() ?? [])]
    .filter((folder) => localOnlyAround({ vault: id, path: folder }) === undefined)
    .sort();
  const nameOf = (folder: string) =>
    !folder ? `All of ${name}` : vaults.value.length > 1 ? `${name}/${folder}` : folder;
  const add = async () => {
    if (path !== undefined) await setLocalOnly({ vault: id, path }, true);
    setPath(undefined);
  };
  return (
    <>
      {closed.length > 0 && (
        <ul class="items" aria-label={`Local-only folders of ${name}`}>
          {closed.map((folder) => (
            <li key={folder} class="row">
              <Lock size={14} class="muted" aria-hidden />
              <span class="grow truncate">{nameOf(folder)}</span>
              <IconButton
                small
                icon={X}
                label={`Lift local-only from ${nameOf(folder)}`}
                onClick={() => action.run(() => setLocalOnly({ vault: id, path: folder }, false))}
              />
            </li>
          ))}
        </ul>
      )}
      {open.length > 0 && (
        <form class="row" onSubmit={action.onSubmit(add)}>
          <select
            class="input grow"
            aria-label={`A folder of ${name}`}
            value={path === undefined || !open.includes(path) ? "none" : `/${path}`}
            onChange={({ currentTarget: { value } }) =>
              setPath(value === "none" ? undefined : value.slice(1))
            }
          >
            <option value="none">Choose a folder of {name}…</option>
            {open.map((folder) => (
              <option key={folder} value={`/${folder}`}>
                {nameOf(folder)}
              </option>
            ))}
          </select>
          <Button type="submit" disabled={path === undefined}>
            Make local-only
          </Button>
        </form>
      )}
      <Failure error={action.error} />
    </>
  );
}

function Log() {
  const [cleared, setCleared] = useState(0);
  const [asking, setAsking] = useState(false);
  const action = useAction();
  const clear = async () => {
    await api.delete("/sent");
    setCleared(cleared + 1);
    setAsking(false);
  };
  return (
    <>
      <div class="setting privacy-heading">
        <div class="grow">
          <h3 class="item-name">What was sent</h3>
          <span class="muted item-detail">
            All that left this machine or went to an MCP client, for 30 days. Recognised keys and
            passwords are masked first.
          </span>
        </div>
        {asking ? (
          <Button kind="danger" onClick={() => action.run(clear)} onBlur={() => setAsking(false)}>
            Clear for good
          </Button>
        ) : (
          <Button onClick={() => setAsking(true)}>Clear the log</Button>
        )}
      </div>
      <Failure error={action.error} />
      <SentLog key={cleared} />
    </>
  );
}

export function Privacy() {
  useEffect(refreshLocalOnly, []);
  return (
    <>
      <div class="privacy-heading">
        <h3 class="item-name">Local-only folders</h3>
        <span class="muted item-detail">
          You and models on this machine can search them. Remote models and MCP clients get nothing
          of them, not even through earlier answers.
        </span>
      </div>
      {vaults.value
        .filter(({ present }) => present)
        .map((vault) => (
          <Folders key={vault.id} vault={vault} />
        ))}
      <Log />
    </>
  );
}
