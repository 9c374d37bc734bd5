// docs/agents.md
export type Agent = {
  name: string;
  label: string;
  state: "not_installed" | "off" | "sign_in" | "ready";
  enabled: boolean;
  program: string;
  advice: string;
};
