import { useLayoutEffect } from "preact/hooks";
import { api } from "../api/client";
import { notesVersion, vaultById } from "../state/app";
import { useFetched } from "../ui/hooks";
import { Figure, type Style } from "./figure";
import type { Stage } from "./stage";
import type { Scene } from "./types";

export type Source = {
  vault: string;
  style: Style;
  query: Record<string, string | number | undefined>;
  /** Change it to fetch the scene again as a new one. */
  round?: number;
};

/** Keeps the stage showing a scene as it is now. */
export function useScene(stage: Stage, { vault, style, query, round }: Source) {
  const subject = JSON.stringify([style, query, round]);
  const call = style === "timeline" ? "timeline" : "graph";
  const { data, error } = useFetched(async () => {
    const figure = new Figure(await api.get<Scene>(`/vaults/${vault}/${call}`, query), style);
    return { figure, subject };
  }, [subject, notesVersion(vault), query.topics ? vaultById(vault)?.insight : 0]);
  useLayoutEffect(() => data && stage.show(data.figure, data.subject), [data]);
  return { error, loading: !error && data?.subject !== subject };
}
