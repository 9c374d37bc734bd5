import { Globe } from "lucide-preact";
import { ask } from "../chat/ask";
import { focusComposer } from "../chat/draft";
import { openSettings } from "../state/bridge";
import { Button } from "../ui/Button";
import { serviceChosen } from "./service";

/** Under an answer that the notes did not hold. */
export function WebOffer({ query, on }: { query: string; on: boolean }) {
  const search = () => {
    focusComposer();
    void ask(`/web ${query}`);
  };
  return (
    <div class="chat-shortcuts">
      {(serviceChosen.value ?? on) ? (
        <Button small icon={Globe} data-tip="Shows the query before it is sent" onClick={search}>
          Search the web
        </Button>
      ) : (
        <Button small kind="ghost" icon={Globe} onClick={() => void openSettings("web-search")}>
          Set up web search…
        </Button>
      )}
    </div>
  );
}
