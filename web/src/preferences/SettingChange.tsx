import { ArrowRight } from "lucide-preact";
import { openSettings, type SettingsSection } from "../state/bridge";
import { capitalised } from "../ui/format";
import "./preferences.css";

export type SettingForm = {
  kind: "setting";
  label: string;
  before: string;
  after: string;
  section: SettingsSection;
  remark: string;
};

/** A path or a program's name is shown as it is written. */
const isWord = ({ label }: SettingForm) => !/folder|format|template|inbox|program/i.test(label);

export function SettingChange({ change }: { change: SettingForm }) {
  const shown = (value: string) => (isWord(change) ? capitalised(value) : value);
  return (
    <>
      <div class="setting-change">
        <p>
          <small>Now</small>
          <bdi>{shown(change.before)}</bdi>
        </p>
        <ArrowRight size={15} class="muted" aria-hidden />
        <p class="after">
          <small>After</small>
          <bdi>{shown(change.after)}</bdi>
        </p>
      </div>
      <p class="setting-remark">
        {change.remark}{" "}
        <button class="link-button" onClick={() => void openSettings(change.section)}>
          Open the settings
        </button>
      </p>
    </>
  );
}
