// The sidebar's views of one vault's people, tags and days.
import { ProblemsPanel } from "../problems/ProblemsPanel";
import { currentVault, currentVaultId, vaultById, vaults } from "../state/app";
import type { PanelName } from "../state/bridge";
import { chooseInPanel, panelChoices } from "../state/panes";
import { TopicsPanel } from "../topics/TopicsPanel";
import { Calendar } from "./Calendar";
import "./panels.css";
import { People } from "./People";
import { Tags } from "./Tags";

const PANELS = {
  people: People,
  tags: Tags,
  calendar: Calendar,
  problems: ProblemsPanel,
  topics: TopicsPanel,
};

export function Panel({ name }: { name: PanelName }) {
  const choice = panelChoices.value[name];
  // What is being looked at stays when a note of another vault is opened.
  const held = choice?.value === undefined ? undefined : vaultById(choice.vault);
  const vault = held ?? currentVault.value;
  if (!vault) return null;
  const View = PANELS[name];
  return (
    <div class="panel">
      {vaults.value.length > 1 && (
        <select
          class="panel-vault"
          aria-label="Vault"
          value={vault.id}
          onChange={({ currentTarget: { value } }) =>
            chooseInPanel(name, (currentVaultId.value = value))
          }
        >
          {vaults.value.map(({ id, name: label }) => (
            <option value={id}>{label}</option>
          ))}
        </select>
      )}
      <View key={vault.id} vault={vault.id} chosen={held && choice?.value} />
    </div>
  );
}
