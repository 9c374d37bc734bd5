// The details of docs/summaries.md.
export type SummaryShape = "overview" | "digest";

export type TopicUsed = {
  id: string;
  vault_id: string;
  label: string;
  count: number;
  summarised: boolean;
  notes: { path: string; title: string }[];
};

export type SummaryDetails = {
  summary_plan?: { notes: number; calls: number; dollars?: number; shape: SummaryShape };
  summary?: { title: string; shape: SummaryShape; request?: string };
  topics?: { total: number; used: TopicUsed[] };
};
