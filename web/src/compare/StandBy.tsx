import { ArrowDown, ArrowUp, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { IconButton } from "../ui/Button";
import { modelLabel } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { useCandidates } from "./candidates";
import { Where } from "./Where";

type Listed = { models: { name: string; local: boolean }[] };

/** Edits the ordered list of models that take over when the chosen one fails. */
export function StandBy() {
  const fetched = useFetched(() => api.get<Listed>("/stand-by"), []);
  const [saved, setSaved] = useState<Listed>();
  const candidates = useCandidates().data ?? [];
  const action = useAction();
  const models = (saved ?? fetched.data)?.models ?? [];
  const names = models.map(({ name }) => name);
  const save = (next: string[]) =>
    void action.run(async () => setSaved(await api.put<Listed>("/stand-by", { models: next })));
  const move = (name: string, to: number) =>
    save(names.filter((other) => other !== name).toSpliced(to, 0, name));
  const others = candidates.filter(({ name }) => !names.includes(name));
  return (
    <section class="stand-by" aria-label="Stand-by models">
      <h3>Stand-by models</h3>
      <p class="muted">
        Asked in this order when the chosen model fails before it has begun. A remote model never
        takes over from a local one.
      </p>
      {models.length > 0 && (
        <ol class="items">
          {models.map(({ name, local }, at) => {
            const label = candidates.find((one) => one.name === name)?.label ?? modelLabel(name);
            const unreachable = !local && models.slice(0, at).some((one) => one.local);
            return (
              <li class="row" key={name}>
                <Where local={local} />
                <div class="grow">
                  <div class="item-name" data-tip={name}>
                    {label}
                  </div>
                  {!local && (
                    <div class="muted item-detail">
                      {unreachable
                        ? "Not asked after the local model above it"
                        : "Only for a remote model"}
                    </div>
                  )}
                </div>
                <IconButton
                  small
                  icon={ArrowUp}
                  label={`Move ${label} up`}
                  disabled={at === 0}
                  onClick={() => move(name, at - 1)}
                />
                <IconButton
                  small
                  icon={ArrowDown}
                  label={`Move ${label} down`}
                  disabled={at === names.length - 1}
                  onClick={() => move(name, at + 1)}
                />
                <IconButton
                  small
                  icon={X}
                  label={`Remove ${label}`}
                  onClick={() => save(names.toSpliced(at, 1))}
                />
              </li>
            );
          })}
        </ol>
      )}
      <select
        class="input"
        aria-label="Add a stand-by model"
        value=""
        disabled={!others.length || !fetched.data}
        onChange={(event) => save([...names, event.currentTarget.value])}
      >
        <option value="">{others.length ? "Add a model…" : "No other model is set up"}</option>
        {others.map(({ name, label, place }) => (
          <option key={name} value={name}>
            {label} ({place})
          </option>
        ))}
      </select>
      <Failure error={action.error ?? fetched.error} />
    </section>
  );
}
