// Drives ibid with each official client SDK, on each transport, and prints what came back.
// Usage: node sdk_client.ts URL TOKEN PROGRAM ARGUMENT...
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OlderStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OlderHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, token, command, ...args] = process.argv.slice(2);
const started = { command, args, env: process.env as Record<string, string> };
const authorized = { requestInit: { headers: { Authorization: `Bearer ${token}` } } };

async function use(name: string, client: Client | OlderClient, transport: never) {
  const errors: string[] = [];
  client.onerror = (error) => errors.push(error.message);
  await client.connect(transport);
  const call = (tool: string, given: Record<string, unknown>) =>
    client.callTool({ name: tool, arguments: given });
  const report = {
    name,
    version: client instanceof Client ? client.getNegotiatedProtocolVersion() : undefined,
    server: client.getServerVersion()?.name,
    instructions: client.getInstructions(),
    tools: (await client.listTools()).tools.map((tool) => tool.name),
    found: await call("search_vault", { query: "soak test" }),
    missing: await call("read_note", { path: "Nowhere.md" }),
    created: await call("create_note", { path: `${name}.md`, content: "Grüße" }),
    errors: [...errors],
  };
  await client.close();
  console.log(JSON.stringify(report));
}

const about = (name: string) => ({ name, version: "1" });
const newer = (name: string) => new Client(about(name), { versionNegotiation: { mode: "auto" } });
const older = (name: string) => new OlderClient(about(name));
await Promise.all(
  (
    [
      ["v1-stdio", older, new OlderStdio(started)],
      ["v1-http", older, new OlderHttp(new URL(url), authorized)],
      ["v2-stdio", newer, new StdioClientTransport(started)],
      ["v2-http", newer, new StreamableHTTPClientTransport(new URL(url), authorized)],
    ] as const
  ).map(([name, make, transport]) => use(name, make(name), transport as never)),
);
