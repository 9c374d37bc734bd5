// The calls of docs/mcp.md.

export type ToolState = { name: string; description: string; on: boolean };

export type ToolServer = {
  name: string;
  target: string;
  about: string;
  protocol: string;
  on: boolean;
  tools: ToolState[];
  skipped: string[];
};

export type ToolChoice = { model?: string; built_in: ToolState[]; servers: ToolServer[] };

export type ClientSetup = { id: string; name: string; place: string; text: string };
