import { ListTodo, ShieldAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { Fold } from "../chat/Fold";
import { SettingChange, type SettingForm } from "../preferences/SettingChange";
import { vaultById, vaults } from "../state/app";
import { TaskForm } from "../tasks/TaskForm";
import type { TaskFormData } from "../tasks/types";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { SearchForm, type SearchFormData } from "../websearch/SearchForm";
import { Files } from "./Files";
import { MainButton, Request, useAnswering, type CardProps } from "./Request";
import type { ApprovalCard, CardAnswer, Effect } from "./types";
import { EFFECT_ICONS, toolLabel } from "./wording";

const WORDS: Record<Effect, { wants: string; allow: string }> = {
  read: { wants: "wants to use a tool", allow: "Allow once" },
  write: { wants: "wants to make a change", allow: "Allow once" },
  delete: { wants: "wants to delete", allow: "Move to the trash" },
  memory: { wants: "wants to change its memory", allow: "Allow once" },
  setting: { wants: "wants to change a setting", allow: "Allow once" },
  network: { wants: "wants to send this outside ibid", allow: "Allow once" },
};

const FORM_WORDS: Record<string, { wants: string; allow: string } | undefined> = {
  task: { wants: "wants to add a task", allow: "Add the task" },
  search: { wants: "wants to search the web", allow: "Search" },
  setting: { wants: "wants to change a setting", allow: "Apply" },
};

export function Approval({ card: given, client }: CardProps<ApprovalCard>) {
  // The reply to an edit and the event about it come in either order.
  const [amended, setAmended] = useState(given);
  const card = (amended.edition ?? 0) > (given.edition ?? 0) ? amended : given;
  const { effect, files, form, grantable, blocked, edition, tool, reason } = card;
  const [editing, setEditing] = useState(false);
  // Where no file shows what would happen, the arguments must.
  const [rawOpen, setRawOpen] = useState(
    (effect === "network" && !form) || (!files.length && effect === "read"),
  );
  const answering = useAnswering({ card, client });
  const choosing = (choice: CardAnswer["choice"]) => ({
    disabled: !answering.ready || editing || blocked !== undefined,
    onClick: () => answering.answer({ choice, edition }),
  });
  const isTask = form?.kind === "task";
  const explained = isTask && (form as TaskFormData).fields.some(({ problem }) => problem);
  const { wants, allow } = FORM_WORDS[form?.kind ?? ""] ?? WORDS[effect];
  const isSearch = form?.kind === "search";
  const setting = form?.kind === "setting" ? (form as SettingForm) : undefined;
  const vault = vaults.value.length > 1 && files.length > 0 && vaultById(card.vault)?.name;
  return (
    <Request
      card={card}
      client={client}
      icon={isTask ? ListTodo : EFFECT_ICONS[effect]}
      wants={vault ? `${wants} in ${vault}` : wants}
      title={isSearch ? `Send this to ${(form as SearchFormData).service}?` : setting?.label}
      danger={effect === "delete"}
      answering={answering}
      actions={<MainButton {...choosing("allow")}>{allow}</MainButton>}
      more={
        grantable && (
          <>
            <span>{client ? "For this client:" : "In this chat:"}</span>
            <Button small kind="ghost" data-tip={toolLabel(tool)} {...choosing("allow_tool")}>
              {isSearch ? "Allow searches" : "Allow this tool"}
            </Button>
            {!isSearch && (
              <Button small kind="ghost" data-tip="Deleting still asks" {...choosing("allow_all")}>
                Allow all edits
              </Button>
            )}
          </>
        )
      }
    >
      {isTask && <TaskForm card={card} onChange={setAmended} onBusy={setEditing} />}
      {isSearch && <SearchForm card={card} onChange={setAmended} onBusy={setEditing} />}
      {setting && <SettingChange change={setting} />}
      {blocked ? <Failure error={explained ? undefined : blocked} /> : <Files files={files} />}
      {reason && (
        <p class="request-reason">
          <ShieldAlert size={13} aria-hidden />
          {reason}
        </p>
      )}
      {!isSearch && !setting && (
        <Fold
          summary={<span class="truncate">Arguments of {tool}</span>}
          open={rawOpen}
          onToggle={setRawOpen}
        >
          <pre class="raw" tabIndex={0}>
            {JSON.stringify(card.arguments, null, 2)}
          </pre>
        </Fold>
      )}
    </Request>
  );
}
