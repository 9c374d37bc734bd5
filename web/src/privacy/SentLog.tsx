import { ChevronRight, Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { indented } from "../assistant/wording";
import { when } from "../chat/wording";
import { Button, IconButton } from "../ui/Button";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { copyText } from "../ui/Toast";
import type { Entry } from "./types";
import { smallSize } from "./wording";
import "./privacy.css";

const KINDS: Record<Entry["kind"], string> = {
  model: "Model",
  embedding: "Embeddings",
  web_search: "Web search",
  mcp_client: "MCP client",
  mcp_server: "MCP server",
  agent: "Agent",
};
const MOST_SHOWN = 200_000;

function Body({ id }: { id: number }) {
  const { data, error } = useFetched(() => api.get<{ body: string }>("/sent/body", { id }), [id]);
  const [exact, setExact] = useState(false);
  if (!data) return <Failure error={error} />;
  const { body } = data;
  const laidOut = indented(body).replaceAll(/\\(.)/g, (all, letter) =>
    letter === "n" ? "\n" : all,
  );
  const isJson = /^[{[]"/.test(body);
  const text = isJson && !exact ? laidOut : body;
  return (
    <>
      <pre class="raw sent-body" tabIndex={0} dir="auto" aria-label="What was sent">
        {text.slice(0, MOST_SHOWN)}
      </pre>
      <div class="row muted">
        <span class="grow">
          {text.length > MOST_SHOWN && "Only the start is shown; copy it for all."}
        </span>
        {isJson && (
          <Button small kind="ghost" onClick={() => setExact(!exact)}>
            {exact ? "Lay out for reading" : "Show the exact bytes"}
          </Button>
        )}
        <IconButton
          small
          icon={Copy}
          label="Copy what was sent"
          onClick={() => void copyText(body)}
        />
      </div>
    </>
  );
}

function Row({ entry: { id, at, kind, to, bytes, files, erased } }: { entry: Entry }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <button class="row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight size={13} class="muted" aria-hidden />
        <span class="badge">{KINDS[kind]}</span>
        <span class={`grow ${open ? "" : "truncate"}`}>{to.replace(/^https?:\/\//, "")}</span>
        <span class="muted">
          {smallSize(bytes)} · {when(at)}
        </span>
      </button>
      {open && files.length > 0 && <p class="muted">From {files.join(", ")}</p>}
      {open &&
        (erased ? (
          <p class="muted">The text was erased with its chat or note.</p>
        ) : (
          <Body id={id} />
        ))}
    </li>
  );
}

type PageProps = { turn?: string; before?: number; version?: number };

function Page({ turn, before, version }: PageProps) {
  const { data, error } = useFetched(
    () => api.get<{ entries: Entry[]; more: boolean }>("/sent", { turn, before }),
    [turn, before, version],
  );
  const [more, setMore] = useState(false);
  if (!data) return error ? <li class="tone-danger">{error}</li> : null;
  if (!data.entries.length)
    return <li class="muted sent-none">The log has nothing{turn && " of this turn"}.</li>;
  return (
    <>
      {data.entries.map((entry) => (
        <Row key={entry.id} entry={entry} />
      ))}
      {data.more && more && <Page turn={turn} before={data.entries.at(-1)?.id} />}
      {data.more && !more && (
        <li>
          <Button small onClick={() => setMore(true)}>
            Show older
          </Button>
        </li>
      )}
    </>
  );
}

/** All of the log, or one turn's part. It is fetched again when `version` changes. */
export function SentLog({ turn, version }: PageProps) {
  return (
    <ul class="sent-log" aria-label="What was sent">
      <Page turn={turn} version={version} />
    </ul>
  );
}
