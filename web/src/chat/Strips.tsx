// What to know before asking: where messages go, and what is not ready yet.
import { computed } from "@preact/signals";
import { Cloud, PowerOff, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Progress } from "../api/types";
import { chatModel, freshChatWithModel } from "../models/chosen";
import { ScanStrip } from "../notes/ScanStrip";
import { carriesChatAway } from "../privacy/Switches";
import { appState } from "../state/app";
import { activeNote, openSettings, type SettingsSection } from "../state/bridge";
import { Button, type Icon } from "../ui/Button";
import { capitalised, progressText } from "../ui/format";
import { ProgressBar } from "../ui/ProgressBar";
import { attempt } from "../ui/Toast";
import { rerun } from "./ask";
import { turns } from "./conversation";
import { sameNote, scope } from "./draft";

type StripProps = {
  icon: Icon;
  warning?: boolean;
  settings?: SettingsSection;
  action?: ComponentChildren;
  children: ComponentChildren;
};

function Strip({ icon: Glyph, warning, settings, action, children }: StripProps) {
  return (
    <div class={`chat-strip ${warning ? "tone-warning" : ""}`}>
      <Glyph size={13} aria-hidden />
      <span class="grow">{children}</span>
      {action}
      {settings && (
        <Button small onClick={() => void openSettings(settings)}>
          Open settings
        </Button>
      )}
    </div>
  );
}

function Working({ progress, note }: { progress: Progress; note?: string }) {
  return (
    <div class="chat-working">
      <span>
        {[capitalised(progress.what), progressText(progress), note].filter(Boolean).join(" · ")}
      </span>
      <ProgressBar progress={progress} />
    </div>
  );
}

/** The last turn, if it could only say that its file is a scan. */
const awaitingScan = computed(() => {
  const last = turns.value.at(-1)?.value;
  return last?.details?.scan && last;
});

function Scans() {
  const turn = awaitingScan.value;
  const { vault_id: vault, path } = turn?.details?.scan ?? {};
  const asked = vault && path ? { vault, path } : undefined;
  const open = activeNote.value;
  const another = open && /\.pdf$/i.test(open.path) && !(asked && sameNote(asked, open));
  const askAgain = () => turn && void attempt(() => rerun(turn));
  return (
    <>
      {[asked, another ? open : undefined].map(
        (note) =>
          note && (
            <ScanStrip
              key={`${note.vault}/${note.path}`}
              note={note}
              onAskAgain={note === asked ? askAgain : undefined}
            />
          ),
      )}
    </>
  );
}

export function Strips() {
  const { ai, download, vaults } = appState.value;
  const model = chatModel.value;
  if (!ai) {
    return (
      <Strip icon={PowerOff} settings="models">
        AI is off. Turn it on to ask; saved chats stay readable.
      </Strip>
    );
  }
  const asked = vaults.filter(({ id }) => scope.value.vaults.includes(id));
  const indexing = asked.find((vault) => vault.indexing);
  const lost = asked.find((vault) => !vault.present);
  return (
    <>
      {indexing?.indexing && (
        <Working
          progress={indexing.indexing}
          note={indexing.paused ? "paused" : "you can ask meanwhile"}
        />
      )}
      <Scans />
      {download?.progress && !model && <Working progress={download.progress} />}
      {lost && (
        <Strip icon={TriangleAlert} warning settings="folders">
          The folder of {lost.name} cannot be found.
        </Strip>
      )}
      {model?.problem && (
        <Strip
          icon={TriangleAlert}
          warning
          settings={model.name.startsWith("agent:") ? "agents" : "models"}
        >
          {capitalised(model.problem)}
        </Strip>
      )}
      {model?.local === false && (
        <Strip
          icon={Cloud}
          warning
          action={
            carriesChatAway.value && (
              <Button small onClick={() => void attempt(freshChatWithModel)}>
                Start a fresh chat
              </Button>
            )
          }
        >
          Questions and passages are sent off this machine, to {model.place}.
          {carriesChatAway.value && " The chat so far goes too."}
        </Strip>
      )}
    </>
  );
}
