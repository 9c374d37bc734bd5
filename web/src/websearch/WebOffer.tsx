import { Globe } from "lucide-preact";
import { ask } from "../chat/ask";
import { focusComposer } from "../chat/draft";
import { openSettings } from "../state/bridge";
import { isOn } from "../state/preferences";
import { Button } from "../ui/Button";

/** Under an answer that the notes did not hold. */
export function WebOffer({ query }: { query: string }) {
  const search = () => {
    focusComposer();
    void ask(`/web ${query}`);
  };
  return (
    <div class="chat-shortcuts">
      {isOn("web-search") ? (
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
