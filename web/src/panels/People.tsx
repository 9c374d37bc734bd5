import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Mentions as Found, Person } from "../api/types";
import { showInPanel } from "../state/panes";
import { showNote } from "../state/tabs";
import { Failure } from "../ui/Notice";
import { Detail, Mentions, NoteButton } from "./Mentions";
import { Names, useMatching } from "./Names";
import { useLive } from "./usePanel";

const query = signal("");

function OnePerson({ vault, name }: { vault: string; name: string }) {
  const { data, error } = useLive<Found & { person: Person }>(vault, "people", { name });
  const { name: title = name, path, spellings = [] } = data?.person ?? {};
  const others = spellings.filter((spelling) => spelling !== title);
  return (
    <Detail title={title} back="All people" onBack={() => showInPanel("people", vault)}>
      <Failure error={error} />
      {others.length > 0 && <p class="panel-empty">Also written {others.join(", ")}</p>}
      {path && <NoteButton note={{ vault, path }}>Open their note</NoteButton>}
      {data && <Mentions vault={vault} found={data} words={[title, ...others]} />}
    </Detail>
  );
}

export function People({ vault, chosen }: { vault: string; chosen?: string }) {
  const { data, error } = useLive<{ people: Person[] }>(vault, "people");
  const people = useMatching(data?.people, query.value, (one) => [one.name, ...one.spellings]);
  const rows = useMemo(
    () => people?.map(({ name, mentions }) => ({ name, label: name, count: mentions })),
    [people],
  );
  function choose(name: string, aside: boolean) {
    const path = aside && people?.find((one) => one.name === name)?.path;
    if (path) showNote({ vault, path }, { newTab: true });
    else showInPanel("people", vault, name);
  }
  return (
    <>
      <Names
        what="people"
        none="Nobody yet. Write @name in a note, or give a note the type “person”."
        hidden={chosen !== undefined}
        {...{ rows, error, query, choose }}
      />
      {chosen !== undefined && <OnePerson key={chosen} vault={vault} name={chosen} />}
    </>
  );
}
