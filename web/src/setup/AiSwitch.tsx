import { setAi } from "../state/actions";
import { appState } from "../state/app";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { Switch } from "../ui/Switch";

export function AiSwitch() {
  const { ai } = appState.value;
  const action = useAction();
  return (
    <>
      <label class="setting">
        <span class="grow">
          <span class="item-name">Use AI</span>
          <span class="muted item-detail">
            When off, no model runs, search is by keyword, and saved chats stay readable.
          </span>
        </span>
        <Switch on={ai} onFlip={() => action.run(() => setAi(!ai))} />
      </label>
      <Failure error={action.error} />
    </>
  );
}
