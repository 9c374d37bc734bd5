// The help: its contents or the hits of a search, beside one page.
import { ArrowLeft, List, MessageSquare, Search, X } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { draft } from "../chat/draft";
import { Markdown } from "../markdown/Markdown";
import { appState } from "../state/app";
import { requestChat } from "../state/dock";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useFetched } from "../ui/hooks";
import { focusByArrows, isComposing } from "../ui/keys";
import { Failure } from "../ui/Notice";
import "./help.css";
import { helpContents, helpShown, searchHelp, sectionName, type HelpPlace } from "./open";
import { helpLead } from "./suggestions";
import type { HelpHit, HelpPage, HelpSection } from "./types";

const close = () => void (helpShown.value = null);
const pageOf = (address: string) => address.split("#")[0];

type ListProps = { current?: string; go: (address: string) => void };

function Contents({ current = "", go }: ListProps) {
  const { data: sections = [], error } = useFetched(helpContents, []);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(
    () => list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }),
    [current, sections.length],
  );
  const isListed = ({ level, address }: HelpSection) =>
    level === 1 || (level === 2 && pageOf(address) === pageOf(current));
  if (error) return <Failure error={error} />;
  return (
    <ul ref={list} aria-label="Contents">
      {sections.filter(isListed).map(({ address, title, level }) => (
        <li key={address} class={level > 1 ? "help-inner" : undefined}>
          <button aria-current={address === current} onClick={() => go(address)}>
            <span class="truncate">{title}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

function Hits({ hits, current, go }: ListProps & { hits: HelpHit[] }) {
  if (!hits.length) return <p class="muted">The help has nothing on that.</p>;
  return (
    <ul aria-label="Sections found">
      {hits.map((hit) => (
        <li key={hit.address}>
          <button aria-current={hit.address === current} onClick={() => go(hit.address)}>
            <span class="help-hit">{sectionName(hit)}</span>
            <span class="help-snippet muted">{hit.snippet}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

function Page({ page, place }: { page: HelpPage; place: HelpPlace }) {
  const { section, text, hash, links } = page;
  const docs = useMemo(() => ({ links, trusted: true }), [links]);
  return (
    <article tabIndex={0} aria-label={section.page}>
      <Markdown
        text={text}
        vault=""
        docs={docs}
        highlight={place.passage?.hash === hash ? place.passage : undefined}
        heading={place.heading ?? (section.level > 1 ? section.title : undefined)}
      />
    </article>
  );
}

/** The places that were shown before this one. */
function useTrail(place: HelpPlace) {
  const [trail, setTrail] = useState<HelpPlace[]>([]);
  useLayoutEffect(() => setTrail((old) => (old.at(-1) === place ? old : [...old, place])), [place]);
  const before = trail.at(-2);
  const back = () => {
    setTrail(trail.slice(0, -1));
    helpShown.value = before ?? place;
  };
  return before && back;
}

export function HelpViewer({ place }: { place: HelpPlace }) {
  const [typed, setTyped] = useState("");
  const [listing, setListing] = useState(false);
  const back = useTrail(place);
  const { data: shown, error } = useFetched(
    async () => ({
      place,
      page: await api.get<HelpPage>("/help/page", { address: place.address }),
    }),
    [JSON.stringify(place)],
  );
  const search = useMemo(async () => (typed.trim() ? searchHelp(typed) : undefined), [typed]);
  const found = useFetched(() => search, [typed]);
  const current = shown?.page.section.address;
  const go = (address: string) => {
    helpShown.value = { address };
    setListing(false);
  };
  const askAbout = () => {
    close();
    draft.value = helpLead(current ?? place.address) + draft.value.replace(/^\/help \S*\s*/, "");
    requestChat({ kind: "focus" });
  };
  const onEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    void search.then(
      (result) => result?.hits[0] && go(result.hits[0].address),
      () => undefined,
    );
  };
  return (
    <Dialog bare title="Help" class={`help ${listing ? "listing" : ""}`} onClose={close}>
      <nav aria-label="Help" onKeyDown={(event) => focusByArrows(event, "input, li button")}>
        <label class="help-search">
          <Search size={14} class="muted" aria-hidden />
          <input
            class="input"
            type="search"
            autofocus
            aria-label="Search the help"
            placeholder="Search the help"
            value={typed}
            onInput={(event) => {
              setTyped(event.currentTarget.value);
              setListing(true);
            }}
            onKeyDown={onEnter}
          />
        </label>
        <Failure error={found.error} />
        {found.data ? (
          <Hits hits={found.data.hits} current={current} go={go} />
        ) : (
          <Contents current={current} go={go} />
        )}
      </nav>
      <div class="help-page">
        <div class="help-bar">
          <IconButton icon={ArrowLeft} label="Back" disabled={!back} onClick={back} />
          <IconButton
            class="help-narrow"
            icon={List}
            label="Contents"
            aria-pressed={listing}
            onClick={() => setListing(!listing)}
          />
          <span class="truncate muted grow">{shown && sectionName(shown.page.section)}</span>
          {shown && appState.value.ai && appState.value.vaults.length > 0 && (
            <Button small kind="ghost" icon={MessageSquare} onClick={askAbout}>
              Ask about this
            </Button>
          )}
          <IconButton icon={X} label="Close" onClick={close} />
        </div>
        <Failure error={error} />
        {shown && <Page key={JSON.stringify(shown.place)} {...shown} />}
      </div>
    </Dialog>
  );
}
