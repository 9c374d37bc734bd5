import { api } from "../api/client";
import { useFetched } from "../ui/hooks";
import type { Candidate } from "./types";

type Group = { label: string; models: Candidate[] };

/** The chat models that match, once each, with where they run. An agent is none. */
export function useCandidates(query = "") {
  return useFetched(async () => {
    const { groups } = await api.get<{ groups: Group[] }>("/models/catalogue", { q: query });
    const all = groups.flatMap(({ label, models }) =>
      models.map((one) => ({ ...one, place: label })),
    );
    const chatModels = all.filter(({ name }) => !name.startsWith("agent:"));
    return [...new Map(chatModels.map((one) => [one.name, one])).values()];
  }, [query]);
}
