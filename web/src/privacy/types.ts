// The shapes of docs/privacy.md.

export type SentDetail = {
  requests: number;
  bytes: number;
  masked: number;
  files: string[];
  /** By the id of the call. */
  calls: Record<string, string[] | undefined>;
};

export type Entry = {
  id: number;
  at: number;
  kind: "model" | "embedding" | "web_search" | "mcp_client" | "mcp_server" | "agent";
  to: string;
  bytes: number;
  files: string[];
  erased: boolean;
};
