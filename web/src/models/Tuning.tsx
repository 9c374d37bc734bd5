import { useState } from "preact/hooks";
import { api } from "../api/client";
import { appState } from "../state/app";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { changeModel, chatModel, modelsVersion } from "./chosen";
import { Effort } from "./Effort";
import { NumberField, Row, TextField } from "./Fields";
import type { Catalogue, Pickable, Preferences } from "./types";
import { factsText } from "./wording";

// What is no number goes as it is, for the server to say what it takes.
const numberOr = (text: string) => (text && Number.isFinite(+text) ? +text : text);

function Own({ model, budget }: { model: Pickable; budget?: string }) {
  const { name, preferences, prices, local } = model;
  const save = (field: keyof Preferences) => (text: string) =>
    changeModel(name, { preferences: { [field]: field === "prompt" ? text : numberOr(text) } });
  return (
    <>
      {model.efforts.length > 0 && (
        <Row label="Reasoning effort" help="More takes longer, and uses more tokens.">
          <Effort model={model} />
        </Row>
      )}
      <TextField
        label="System prompt"
        help="Told to this model alone, after the instructions for every model."
        value={preferences.prompt}
        save={save("prompt")}
      />
      <NumberField
        label="Context"
        help="For this model, in place of the context budget."
        unit="tokens"
        value={preferences.context}
        placeholder={budget}
        save={save("context")}
      />
      {!local && !prices?.listed && (
        <>
          <NumberField
            label="Price of input"
            help="Its provider lists none. With both prices, answers show their cost."
            unit="$ / million"
            value={preferences.input_price}
            save={save("input_price")}
          />
          <NumberField
            label="Price of output"
            help="Reasoning counts as output."
            unit="$ / million"
            value={preferences.output_price}
            save={save("output_price")}
          />
        </>
      )}
    </>
  );
}

/** The settings of one model, at first the one that answers. */
export function Tuning({ budget }: { budget?: string }) {
  const [name, setName] = useState<string>();
  const { data, error } = useFetched(
    () => api.get<Catalogue>("/models/catalogue", { q: "-@agents" }),
    [modelsVersion.value, appState.value.model?.name],
  );
  const all = data?.groups.flatMap(({ models }) => models) ?? [];
  const model = all.find((one) => one.name === (name ?? chatModel.value?.name)) ?? all[0];
  if (!model) return <Failure error={error} />;
  return (
    <section class="stack model-section" aria-label="For one model">
      <h3>For one model</h3>
      <Row label="Model" help={[model.place, factsText(model)].filter(Boolean).join(" · ")}>
        <select
          class="input wide"
          value={model.name}
          onChange={(event) => setName(event.currentTarget.value)}
        >
          {data?.groups.map(({ label, models }) => (
            <optgroup label={label}>
              {models.map((one) => (
                <option value={one.name}>{one.label}</option>
              ))}
            </optgroup>
          ))}
        </select>
      </Row>
      <Own key={model.name} model={model} budget={budget} />
    </section>
  );
}
