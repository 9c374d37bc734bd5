import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";

export function AddServer({ close }: { close: () => void }) {
  const [fields, setFields] = useState({ name: "", target: "", secrets: "" });
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  const [name, target, secrets] = [fields.name.trim(), fields.target.trim(), fields.secrets.trim()];
  const isAddress = /^https?:\/\//i.test(target);
  const variables = isAddress
    ? { token_variable: secrets }
    : { variables: secrets.split(/[\s,]+/).filter(Boolean) };
  const add = () => api.post("/tools/servers", { name, target, ...variables }).then(close);
  const field = (key: keyof typeof fields, label: string, example: string) => (
    <label class={`field server-${key}`}>
      {label}
      <input
        class="input"
        placeholder={example}
        spellcheck={false}
        autocapitalize="off"
        value={fields[key]}
        onInput={(event) => setFields({ ...fields, [key]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <form ref={form} class="add-server" onSubmit={action.onSubmit(add)}>
      {field("name", "Name", "calendar")}
      {field("target", "Command or address", "npx some-server, or https://…/mcp")}
      {field(
        "secrets",
        isAddress ? "Variable that holds its token, if any" : "Variables to pass on, if any",
        "CALENDAR_TOKEN",
      )}
      <p class="muted item-detail">
        Give a variable’s name, not its value. A command runs on this machine with your rights. You
        are asked before each call.
      </p>
      <Failure error={action.error} />
      <div class="row">
        <Button type="submit" kind="primary" disabled={!name || !target}>
          {action.busy ? "Testing…" : "Test and add"}
        </Button>
        <Button kind="ghost" onClick={close}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
