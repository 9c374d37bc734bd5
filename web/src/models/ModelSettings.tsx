import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import type { Setting } from "../api/types";
import { turns } from "../chat/conversation";
import { StandBy } from "../compare/StandBy";
import { SettingRows } from "../setup/SettingRows";
import { Models } from "../setup/Models";
import { saveSetting } from "../state/actions";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { refreshModels } from "./chosen";
import { ContextView } from "./ContextView";
import { NumberField, TextField } from "./Fields";
import { Tuning } from "./Tuning";

function LastSpending() {
  const spent = turns.value.findLast((turn) => turn.value.details?.context)?.value.details?.context;
  if (!spent) return null;
  return (
    <figure class="context-card">
      <figcaption class="muted item-detail">
        How the last answer spent its {spent.size.toLocaleString()} tokens, as estimated
      </figcaption>
      <ContextView spent={spent} />
    </figure>
  );
}

function ForEveryModel({ settings }: { settings: Setting[] }) {
  const bound = (name: string) => {
    const setting = settings.find((one) => one.name === name);
    return {
      value: setting?.value ?? "",
      placeholder: setting?.fallback,
      save: (text: string) => saveSetting(name, text || null),
    };
  };
  return (
    <section class="stack model-section" aria-label="For every model">
      <h3>For every model</h3>
      <TextField
        {...bound("instructions")}
        label="Custom instructions"
        help="Sent with every question, also to a remote model."
        placeholder="For example: answer in Spanish, and use lists where you can."
      />
      <NumberField
        {...bound("context-tokens")}
        label="Context budget"
        help="For a prompt and its answer. More holds more notes, and is slower."
        unit="tokens"
      />
      <LastSpending />
      <NumberField
        {...bound("max-calls")}
        label="Tool calls"
        help="A task pauses after this many, until you continue it."
        unit="calls"
      />
      <NumberField
        {...bound("timeout")}
        label="Timeout"
        help="A model that stays silent this long is given up on."
        unit="seconds"
      />
      <NumberField
        {...bound("keep-loaded")}
        label="Keep a local model loaded"
        help="The next answer starts sooner. With 0, its memory is freed at once."
        unit="seconds"
      />
    </section>
  );
}

export function ModelSettings() {
  const { data, error } = useFetched(() => api.get<{ settings: Setting[] }>("/settings"), []);
  useEffect(() => void refreshModels().catch(() => undefined), []);
  return (
    <>
      <section class="stack model-section" aria-label="Default model">
        <h3>Default model</h3>
        <p class="muted">
          New chats start with it. A remote model is chosen in a chat, and holds for that chat only.
        </p>
        <Models />
      </section>
      <Failure error={error} />
      {data && <ForEveryModel settings={data.settings} />}
      <Tuning budget={data?.settings.find(({ name }) => name === "context-tokens")?.value ?? ""} />
      <StandBy />
      <section class="stack model-section" aria-label="In the background">
        <h3>In the background</h3>
        <SettingRows section="models" />
      </section>
    </>
  );
}
