// The Web search section of the settings.
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { Field, Segments } from "../preferences/rows";
import { saveSetting } from "../state/actions";
import { Button } from "../ui/Button";
import { capitalised, count } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import type { WebSearchState } from "./service";

const KEY_PLACES = {
  keyring: "A key is in the system’s keyring.",
  environment: "The key in BRAVE_API_KEY is used.",
  none: "It is kept in the system’s keyring. Or set BRAVE_API_KEY.",
};

function BraveKey({ state, changed }: { state: WebSearchState; changed: () => void }) {
  const [key, setKey] = useState("");
  const { run, onSubmit, busy, error } = useAction();
  const save = async (given: string) => {
    await api.put("/web-search/key", { key: given });
    setKey("");
    changed();
  };
  const problem = state.keyring_problem;
  return (
    <form class="stack" onSubmit={onSubmit(() => save(key))}>
      <div>
        <span class="item-name">API key</span>
        <span class="muted item-detail">
          {problem && state.key === "none"
            ? `${capitalised(problem)}. Set BRAVE_API_KEY before you start ibid.`
            : KEY_PLACES[state.key]}
        </span>
      </div>
      {!problem && (
        <div class="row">
          <input
            class="input grow"
            type="password"
            autocomplete="off"
            aria-label="API key"
            value={key}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
          <Button type="submit" disabled={busy || !key.trim()}>
            {state.key === "keyring" ? "Replace" : "Save"}
          </Button>
          {state.key === "keyring" && (
            <Button kind="ghost" disabled={busy} onClick={() => void run(() => save(""))}>
              Remove
            </Button>
          )}
        </div>
      )}
      <Failure error={error} />
    </form>
  );
}

function Check() {
  const [found, setFound] = useState<number>();
  const { run, busy, error } = useAction();
  const check = async () => {
    setFound(undefined);
    setFound((await api.post<{ results: number }>("/web-search/check", {})).results);
  };
  return (
    <>
      <div class="setting">
        <span class="grow muted" role="status">
          {found === undefined
            ? "A check searches for the word “weather”."
            : `It works: ${count(found, "result")}.`}
        </span>
        <Button disabled={busy} onClick={() => void run(check)}>
          {busy ? "Checking…" : "Check"}
        </Button>
      </div>
      <Failure error={error && capitalised(error)} />
    </>
  );
}

export function WebSearch() {
  const [edition, setEdition] = useState(0);
  const changed = () => setEdition((last) => last + 1);
  const { data, error } = useFetched(() => api.get<WebSearchState>("/web-search"), [edition]);
  const action = useAction();
  const choose = async (service: string) => {
    await saveSetting("web-search", service);
    changed();
  };
  if (!data) return <Failure error={error} />;
  return (
    <>
      <p class="muted">
        When your notes have no answer, ibid can search the web. You see each query before it is
        sent, and results are cited apart from your notes.
      </p>
      <Segments
        label="Service"
        value={data.service}
        choices={{ off: "Off", searxng: "SearXNG", brave: "Brave" }}
        choose={(service) => void action.run(() => choose(service))}
      />
      <Failure error={action.error} />
      {data.service === "searxng" && (
        <Field
          label="Address"
          help="The server must allow the json format"
          placeholder="http://localhost:8888"
          value={data.address}
          save={(address) => saveSetting("searxng-address", address || null).then(changed)}
        />
      )}
      {data.service === "brave" && <BraveKey state={data} changed={changed} />}
      {data.service !== "off" && <Check key={data.service} />}
    </>
  );
}
