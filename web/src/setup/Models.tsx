import { Download, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Model, Models as Listing, State } from "../api/types";
import { modelsVersion, pickModel } from "../models/chosen";
import type { Catalogue } from "../models/types";
import { chooseModel } from "../state/actions";
import { appState } from "../state/app";
import { Button, IconButton } from "../ui/Button";
import { byteSize, capitalised, modelLabel, progressText } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { ProgressBar } from "../ui/ProgressBar";

const download = (source: string) => api.post("/download", { source });

function Downloading({ source, progress, error }: NonNullable<State["download"]>) {
  const action = useAction();
  return (
    <li>
      <div class="row">
        <div class="grow">
          <div class="truncate item-name">{source}</div>
          {progress && !error && (
            <div class="muted item-detail">
              {capitalised(progress.what)} {progressText(progress)}
            </div>
          )}
        </div>
        {error && (
          <Button small onClick={() => action.run(() => download(source))}>
            Try again
          </Button>
        )}
        <Button small onClick={() => action.run(() => api.delete("/download"))}>
          {error ? "Dismiss" : "Stop"}
        </Button>
      </div>
      {!error && (
        <ProgressBar
          progress={progress ?? { what: "Starting", done: 0, total: 0, unit: "bytes" }}
        />
      )}
      <Failure error={action.error ?? error} />
    </li>
  );
}

type ChoiceProps = {
  name: string;
  detail: string;
  chosen: boolean;
  remote?: boolean;
  choose: () => void;
  remove?: () => void;
};

function Choice({ name, detail, chosen, remote, choose, remove }: ChoiceProps) {
  const [removing, setRemoving] = useState(false);
  return (
    <li>
      <div class="row">
        <label class="row grow">
          <input type="radio" name="model" checked={chosen} onChange={choose} />
          <span class="grow">
            <span class="truncate item-name">{name}</span>
            <span class="muted item-detail">{detail}</span>
          </span>
        </label>
        {remote && <span class="badge tone-warning">Remote</span>}
        {removing && (
          <Button small kind="danger" onClick={remove}>
            Delete from disk
          </Button>
        )}
        {remove && (
          <IconButton
            icon={Trash2}
            label={`Remove ${name}`}
            aria-expanded={removing}
            onClick={() => setRemoving(!removing)}
          />
        )}
      </div>
    </li>
  );
}

function OneLineForm(props: {
  label: string;
  example: string;
  verb: string;
  submit: (text: string) => Promise<unknown>;
}) {
  const [text, setText] = useState("");
  const action = useAction();
  return (
    <form
      class="field"
      onSubmit={action.onSubmit(() => props.submit(text.trim()).then(() => setText("")))}
    >
      <div class="row one-line">
        <label class="field grow">
          {props.label}
          <input
            class="input"
            placeholder={props.example}
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <Button type="submit" disabled={!text.trim()}>
          {action.busy ? "Checking…" : props.verb}
        </Button>
      </div>
      <Failure error={action.error} />
    </form>
  );
}

const detailOf = ({ parameters, quantization, bytes }: Model) =>
  [parameters, quantization, bytes && byteSize(bytes)].filter(Boolean).join(" · ");

export function Models() {
  const { model, download: running } = appState.value;
  const [removals, setRemovals] = useState(0);
  const action = useAction();
  const { data, error } = useFetched(
    () => api.get<Listing>("/models"),
    [model?.name, running?.source, removals],
  );
  const choose = (name: string | null) => () => action.run(() => chooseModel(name));
  const remove = (name: string) => () =>
    action.run(() => api.delete("/models", { name }).then(() => setRemovals(removals + 1)));
  // A remote one is listed only if it was made the default by name.
  const models = data?.models.filter(({ local, in_use }) => local || in_use) ?? [];
  const served = (
    useFetched(
      () => api.get<Catalogue>("/models/catalogue", { q: "@local" }),
      [model?.name, modelsVersion.value],
    ).data?.groups ?? []
  )
    .flatMap((group) => group.models)
    .filter(({ source }) => source !== "built-in" && source !== "ollama");
  const suggested = data?.recommended;
  const inUse = (one: Model) => model !== undefined && (one.in_use || one.name === model.name);
  return (
    <>
      <ul class="items" aria-label="Models" aria-busy={action.busy}>
        {running && <Downloading {...running} />}
        {suggested && !running && !models.some(({ name }) => name === suggested.name) && (
          <li class="row">
            <div class="grow">
              <div class="item-name">{suggested.name}</div>
              <div class="muted item-detail">
                Suits this machine’s memory · {byteSize(suggested.bytes)}
              </div>
            </div>
            <Button
              icon={Download}
              aria-label={`Download ${suggested.name}`}
              onClick={() => action.run(() => download(suggested.name))}
            >
              Download
            </Button>
          </li>
        )}
        <Choice
          name="No model"
          detail="Answers quote the best sentences of your notes."
          chosen={!model}
          choose={choose(null)}
        />
        {model && data && ![...models, ...served].some(inUse) && (
          <Choice
            name={modelLabel(model.name)}
            detail={model.name}
            chosen
            remote={!model.local}
            choose={choose(model.name)}
          />
        )}
        {models.map((one) => (
          <Choice
            key={one.name}
            name={one.name}
            detail={detailOf(one)}
            chosen={inUse(one)}
            remote={!one.local}
            choose={choose(one.name)}
            remove={one.name.startsWith("ollama:") ? undefined : remove(one.name)}
          />
        ))}
        {served.map((one) => (
          <Choice
            key={one.name}
            name={modelLabel(one.label)}
            detail={one.place}
            chosen={inUse(one)}
            choose={choose(one.name)}
          />
        ))}
      </ul>
      <Failure error={action.error ?? error ?? model?.problem} />
      <details class="other-models">
        <summary>Another model or server</summary>
        <OneLineForm
          label="From Ollama’s library, Hugging Face or a GGUF file"
          example="qwen3:4b, OWNER/REPOSITORY or /path/model.gguf"
          verb="Download"
          submit={download}
        />
        <OneLineForm
          label="On an OpenAI-compatible server or your own Ollama"
          example="http://localhost:1234/v1#NAME or ollama:NAME"
          verb="Connect"
          submit={pickModel}
        />
        <p class="muted">
          A server on another machine answers only in the chat on screen, and receives your
          questions and passages of your notes. Its key is read from IBID_API_KEY.
        </p>
      </details>
    </>
  );
}
