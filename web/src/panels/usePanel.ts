import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { notesVersion } from "../state/app";
import { sidebarWantsFocus } from "../state/panes";
import { useFetched } from "../ui/hooks";

/** What a vault's `route` gives, kept current as notes or `edition` change, one request at a time. */
export function useLive<T>(
  vault: string,
  route: string,
  query: Record<string, string> = {},
  edition = 0,
) {
  const newest = `${notesVersion(vault)} ${edition}`;
  const [version, setVersion] = useState(newest);
  const asked = JSON.stringify([vault, route, query]);
  const { data, error, stale } = useFetched(
    async () => ({ asked, answer: await api.get<T>(`/vaults/${vault}/${route}`, query) }),
    [asked, version],
  );
  useLayoutEffect(() => void (!stale && setVersion(newest)), [stale, newest]);
  return { data: data?.asked === asked ? data.answer : undefined, error };
}

/** Gives the focus to `selector` in the panel when the sidebar is asked to take it. */
export function useWantedFocus(selector: string) {
  useLayoutEffect(() => {
    if (!sidebarWantsFocus.value) return;
    document.querySelector<HTMLElement>(`.panel ${selector}`)?.focus();
    sidebarWantsFocus.value = false;
  }, [sidebarWantsFocus.value]);
}
