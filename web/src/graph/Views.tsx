import { ChevronDown, Ellipsis } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { openHelp } from "../help/open";
import { lastNote } from "../state/bridge";
import { remembered } from "../state/layout";
import { noteName } from "../ui/format";
import { MenuButton } from "../ui/Menu";
import { attempt } from "../ui/Toast";
import { Board } from "./Board";
import type { Node } from "./figure";
import { graphCentre, showTimeline } from "./open";
import { Stage } from "./stage";

const byTopic = remembered("graphByTopic", false);
const depth = remembered("graphDepth", 1);
const unit = remembered("timelineUnit", "");
const datedOnly = remembered("timelineDatedOnly", false);

// A view keeps its place and its selection while another tab is in front.
const stages = new Map<string, Stage>();
function stageFor(key: string, top: number) {
  const stage = stages.get(key) ?? Object.assign(new Stage(), { inset: { top, bottom: 48 } });
  stages.set(key, stage);
  return stage;
}

function Grouping() {
  return (
    <div class="graph-modes" role="group" aria-label="Group by">
      {[false, true].map((topics) => (
        <button aria-pressed={byTopic.value === topics} onClick={() => (byTopic.value = topics)}>
          {topics ? "Topics" : "Folders"}
        </button>
      ))}
    </div>
  );
}

const help = {
  label: "Keys and gestures",
  run: () => openHelp({ address: "graph#keys-and-gestures" }),
};

export function GraphView({ vault }: { vault: string }) {
  const [round, setRound] = useState(0);
  const around = graphCentre.value?.vault === vault ? graphCentre.value.path : undefined;
  const offered = around ?? (lastNote.value?.vault === vault ? lastNote.value.path : undefined);
  const topics = Number(byTopic.value);
  const places = `/vaults/${vault}/graph/places?topics=${topics}`;
  const keep = (nodes: Node[]) =>
    attempt(() => api.post(places, { notes: nodes.map(({ path, x, y }) => ({ path, x, y })) }));
  async function arrangeAnew() {
    if (!around) await api.delete(places);
    setRound(round + 1);
  }
  const reaches = [
    { label: "Whole vault", checked: !around, run: () => (graphCentre.value = null) },
    ...[1, 2, 3].map((links) => ({
      label: `${links === 1 ? "1 link" : `${links} links`} from ${offered ? noteName(offered) : "the open note"}`,
      checked: Boolean(around) && depth.value === links,
      disabled: !offered,
      run() {
        depth.value = links;
        graphCentre.value = offered ? { vault, path: offered } : null;
      },
    })),
  ];
  const stage = stageFor(`graph ${vault}`, 16);
  const style = around ? "around" : topics ? "islands" : "plain";
  const query = { topics, around, depth: around && depth.value };
  return (
    <Board
      name="Graph"
      stage={stage}
      source={{ vault, style, query, round }}
      empty="This vault has no notes yet."
      dropped={around ? undefined : keep}
    >
      <MenuButton icon={ChevronDown} label="Which notes are shown" items={reaches}>
        <span class="truncate">
          {around
            ? `Around ${stage.figure.value?.centre?.title ?? noteName(around)}`
            : "Whole vault"}
        </span>
      </MenuButton>
      <Grouping />
      <MenuButton
        icon={Ellipsis}
        label="More for the graph"
        items={[
          { label: "Arrange anew", run: arrangeAnew },
          { label: "Show the timeline", run: () => showTimeline(vault) },
          help,
        ]}
      />
    </Board>
  );
}

const UNITS = { "": "Best fit", day: "Days", week: "Weeks", month: "Months", year: "Years" };

export function TimelineView({ vault }: { vault: string }) {
  const units = Object.entries(UNITS).map(([value, label]) => ({
    label,
    checked: unit.value === value,
    run: () => (unit.value = value),
  }));
  const undated = {
    label: "Show undated notes by their last edit",
    checked: !datedOnly.value,
    run: () => (datedOnly.value = !datedOnly.value),
  };
  const query = { topics: Number(byTopic.value), unit: unit.value, dated: Number(datedOnly.value) };
  return (
    <Board
      name="Timeline"
      stage={stageFor(`timeline ${vault}`, 32)}
      source={{ vault, style: "timeline", query }}
      empty={datedOnly.value ? "No note has a date of its own." : "This vault has no notes yet."}
    >
      <MenuButton icon={ChevronDown} label="The length of a period" items={units}>
        {units.find(({ checked }) => checked)?.label}
      </MenuButton>
      <Grouping />
      <MenuButton icon={Ellipsis} label="More for the timeline" items={[undated, help]} />
    </Board>
  );
}
