// The calls of docs/keys.md.

export type Connection = {
  id: string;
  label: string;
  provider: string;
  address: string;
  local: boolean;
  key_source: "keyring" | "environment" | "missing" | "none";
  key_text: string;
  key_variable: string;
  allow_http: boolean;
  remote: boolean;
};

export type Provider = {
  id: string;
  label: string;
  address: string;
  hosted: boolean;
  key_variable: string;
  key_variable_set: boolean;
};

export type ConnectionList = {
  connections: Connection[];
  providers: Provider[];
  keyring_problem: string;
  ollama_elsewhere: boolean;
};

export type Check = { ok: boolean; text: string; models: string[] };
export type Changed = { notices: string[] };
