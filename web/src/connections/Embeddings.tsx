import { useState } from "preact/hooks";
import { saveSetting } from "../state/actions";
import { Button } from "../ui/Button";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import type { Connection } from "./types";

type Props = {
  connections: Connection[];
  /** The setting search-model. */
  current: string;
  changed: () => void;
};

/** Chooses where the vectors for search by meaning are made. */
export function Embeddings({ connections, current, changed }: Props) {
  const [, usedId = "", usedModel = ""] = /^@([^/]+)\/(.+)$/.exec(current) ?? [];
  const [id, setId] = useState(usedId);
  const [model, setModel] = useState(usedModel);
  const action = useAction();
  const chosen = connections.find((one) => one.id === id);
  const edited = id !== usedId || (!!id && model.trim() !== usedModel);
  const save = () =>
    saveSetting("search-model", id ? `@${id}/${model.trim()}` : null).then(changed);
  return (
    <form class="connection-form" onSubmit={action.onSubmit(save)}>
      <label class="setting">
        <span class="grow">
          <span class="item-name">Embeddings</span>
          <span class="muted item-detail">Where the vectors for search by meaning are made</span>
        </span>
        <select class="input" value={id} onChange={(event) => setId(event.currentTarget.value)}>
          <option value="">Built in</option>
          {connections.map((one) => (
            <option value={one.id}>{one.label}</option>
          ))}
        </select>
      </label>
      {chosen && (
        <label class="field">
          Embedding model
          <input
            class="input"
            spellcheck={false}
            autocapitalize="off"
            value={model}
            onInput={(event) => setModel(event.currentTarget.value)}
          />
        </label>
      )}
      {chosen && !chosen.local && (
        <p class="connection-warning item-detail tone-warning">
          All your notes outside local-only folders, and what you search for, are sent to{" "}
          {chosen.address}.
        </p>
      )}
      <Failure error={action.error} />
      {edited && (
        <div>
          <Button type="submit" kind="primary" disabled={!!id && !model.trim()}>
            {chosen && !chosen.local ? `Send notes to ${chosen.label}` : "Use it"}
          </Button>
        </div>
      )}
    </form>
  );
}
