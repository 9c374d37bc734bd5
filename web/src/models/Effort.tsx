import { attempt } from "../ui/Toast";
import { changeModel } from "./chosen";
import type { Pickable } from "./types";
import { effortLabel } from "./wording";

export function Effort({ model: { name, efforts, preferences } }: { model: Pickable }) {
  const choose = (effort: string) => attempt(() => changeModel(name, { preferences: { effort } }));
  return (
    <select
      class="input"
      value={preferences.effort ?? ""}
      onChange={(event) => void choose(event.currentTarget.value)}
    >
      <option value="">Default</option>
      {efforts.map((effort) => (
        <option value={effort}>{effortLabel(effort)}</option>
      ))}
    </select>
  );
}
