import { Cloud, Laptop, Plus, RefreshCw, Search, Settings } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { openSettings, type SettingsSection } from "../state/bridge";
import { IconButton } from "../ui/Button";
import { capitalised } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { Popover } from "../ui/Popover";
import { useChoice } from "../ui/useChoice";
import { changeModel, chatModel, modelsVersion, pickModel, refreshModels } from "./chosen";
import { Effort } from "./Effort";
import { ModelRow, Tick } from "./ModelRow";
import "./models.css";
import type { Catalogue, Group, Pickable } from "./types";

/** A model, or the request for a group's list, or with neither, no model. */
type Row = { group?: Group; model?: Pickable };

const FILTERS = ["@local", "@cloud", "is:tools", "is:vision", "is:reasoning"];

function rowsOf(group: Group): Row[] {
  const wantsList = group.connection && (group.problem ?? !group.fetched);
  return [...group.models.map((model) => ({ group, model })), ...(wantsList ? [{ group }] : [])];
}

function Heading({ group: { label, local } }: { group: Group }) {
  const Icon = local ? Laptop : Cloud;
  return (
    <div class="model-heading" aria-hidden>
      <span class="truncate">{label}</span>
      {local !== undefined && (
        <span class={local ? "" : "tone-warning"}>
          <Icon size={12} />
          {local ? "On this machine" : "Remote, for this chat"}
        </span>
      )}
    </div>
  );
}

function Filters({ query, setQuery }: { query: string; setQuery: (query: string) => void }) {
  const terms = query.split(/\s+/).filter(Boolean);
  const toggle = (filter: string) => {
    const others = terms.filter((term) => term !== filter);
    const now = others.length < terms.length ? others : [...terms, filter];
    setQuery(now.map((term) => `${term} `).join(""));
  };
  return (
    <div class="model-filters">
      {FILTERS.map((filter) => (
        <button
          class="badge"
          tabIndex={-1}
          aria-pressed={terms.includes(filter)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => toggle(filter)}
        >
          {filter}
        </button>
      ))}
    </div>
  );
}

function Plain({ name, detail, chosen }: { name: string; detail: string; chosen: boolean }) {
  return (
    <>
      <Tick shown={chosen} />
      <span class="grow">
        <span class="model-name">{name}</span>
        <span class="model-facts">{detail}</span>
      </span>
    </>
  );
}

export function Picker({ anchor, onClose }: { anchor: HTMLElement; onClose: () => void }) {
  const [query, setQuery] = useState("");
  const box = useRef<HTMLInputElement>(null);
  const action = useAction();
  const { data, error, stale } = useFetched(
    () => api.get<Catalogue>("/models/catalogue", { q: query }),
    [query, modelsVersion.value],
  );
  useEffect(() => {
    box.current?.focus();
    // The stored lists are shown meanwhile.
    refreshModels().catch(() => undefined);
  }, []);

  const current = chatModel.value;
  const groups = (data?.groups ?? []).filter((group) => rowsOf(group).length);
  const rows: Row[] = [...groups.flatMap(rowsOf), ...(query.trim() ? [] : [{}])];
  const connections = data?.groups.flatMap(({ connection }) => connection ?? []) ?? [];
  const togglePin = ({ name, pinned }: Pickable) =>
    void action.run(() => changeModel(name, { pinned: !pinned }));
  function choose({ group, model }: Row, aside: boolean) {
    if (model && aside) togglePin(model);
    else if (group && !model) void action.run(() => refreshModels(group.connection));
    else void action.run(() => pickModel(model?.name ?? null).then(onClose));
  }
  const leaveFor = (section: SettingsSection) => () => {
    onClose();
    void openSettings(section);
  };
  const hasPrices = rows.some(({ model }) => model?.prices);
  const choice = useChoice({ items: rows, query, stale, choose });

  const option = (row: Row, index: number) => (
    <div {...choice.option(index)}>
      {row.model ? (
        <ModelRow
          model={row.model}
          chosen={row.model.name === current?.name}
          withPlace={row.group?.local === undefined || row.model.source === "other"}
          togglePin={() => row.model && togglePin(row.model)}
        />
      ) : row.group ? (
        <Plain
          name={row.group.problem ? "Ask again for its models" : "Get its models"}
          detail={capitalised(row.group.problem ?? "Nothing of your notes is sent.")}
          chosen={false}
        />
      ) : (
        <Plain name="No model" detail="Answers quote your notes" chosen={!current} />
      )}
    </div>
  );
  const optionsIn = (group?: Group) =>
    rows.map((row, index) => row.group === group && option(row, index));

  return (
    <Popover
      anchor={anchor}
      placement="top-end"
      class="model-picker"
      role="dialog"
      aria-label="Choose a model"
      aria-busy={action.busy}
      onClose={onClose}
    >
      <label class="model-search">
        <Search size={14} class="muted" aria-hidden />
        <input
          {...choice.input}
          ref={box}
          aria-label="Find a model"
          placeholder="Name, @provider, context:>100k, price:<1"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </label>
      <Filters query={query} setQuery={setQuery} />
      <div {...choice.list} class="model-list" aria-label="Models" tabIndex={-1}>
        {groups.map((group) => (
          <div
            role="group"
            aria-label={group.local === false ? `${group.label}, remote` : group.label}
          >
            <Heading group={group} />
            {optionsIn(group)}
          </div>
        ))}
        {optionsIn(undefined)}
      </div>
      {!rows.length && (
        <p class="model-none muted" role="status">
          {stale ? "" : (error ?? "No model matches.")}
        </p>
      )}
      <Failure error={action.error} />
      <div class="model-foot">
        {current?.facts?.efforts.length ? (
          <label class="row grow">
            Reasoning
            <Effort model={current.facts} />
          </label>
        ) : (
          <span class="grow">{hasPrices && "Prices are for a million tokens."}</span>
        )}
        {connections.length > 0 && (
          <IconButton
            small
            icon={RefreshCw}
            class="model-refresh"
            label="Ask providers for their current models"
            onClick={() => void action.run(() => Promise.all(connections.map(refreshModels)))}
          />
        )}
        <IconButton
          small
          icon={Plus}
          label="Connect a provider"
          onClick={leaveFor("connections")}
        />
        <IconButton small icon={Settings} label="Manage models" onClick={leaveFor("models")} />
      </div>
    </Popover>
  );
}
