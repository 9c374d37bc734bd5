// A server written with an official SDK. Over HTTP it prints its address, and wants a token if
// WANTED_TOKEN is set. Usage: node sdk_server.ts v1|v2 stdio|http
import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { z } from "zod";

const [sdk, transport] = process.argv.slice(2);
const about = { name: `shop-${sdk}`, version: "1.0" };
const text = (words: string) => ({ content: [{ type: "text" as const, text: words }] });
let count = 0;

type Registrar = { registerTool(name: string, config: never, run: never): unknown };
function stocked<Server extends Registrar>(server: Server) {
  const add = (name: string, shape: z.ZodRawShape, run: (given: never) => unknown) => {
    const config = { description: `The ${name} tool.`, inputSchema: z.object(shape) };
    server.registerTool(name, config as never, run as never);
  };
  const item = z.string().meta({ "x-mcp-header": "Item" });
  add("price", { item }, (given: { item: string }) => text(`${given.item} costs 7`));
  add("count", {}, () => text(`count ${++count}`));
  add("sold.out", {}, () => ({ ...text("none left"), isError: true }));
  return server;
}

function listen(handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>) {
  const wanted = process.env.WANTED_TOKEN;
  const site = createServer((request, response) => {
    if (!wanted || request.headers.authorization === `Bearer ${wanted}`) handle(request, response);
    else response.writeHead(401).end();
  });
  site.listen(0, "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${(site.address() as AddressInfo).port}/mcp`),
  );
}

async function serveOlder() {
  const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
  if (transport === "stdio") {
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    return stocked(new McpServer(about)).connect(new StdioServerTransport());
  }
  const { StreamableHTTPServerTransport: Session } =
    await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
  const sessions = new Map<string, InstanceType<typeof Session>>();
  process.on("SIGHUP", () => (sessions.clear(), console.log("forgotten")));
  listen(async (request, response) => {
    const id = request.headers["mcp-session-id"] as string | undefined;
    if (id)
      return (
        sessions.get(id)?.handleRequest(request, response) ?? void response.writeHead(404).end()
      );
    const session: InstanceType<typeof Session> = new Session({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, session),
    });
    await stocked(new McpServer(about)).connect(session);
    await session.handleRequest(request, response);
  });
}

async function serveNewer() {
  const { McpServer, createMcpHandler } = await import("@modelcontextprotocol/server");
  const make = () => stocked(new McpServer(about));
  if (transport === "stdio") {
    const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
    return serveStdio(make, { legacy: "reject" });
  }
  const handler = createMcpHandler(make, { legacy: "reject" });
  return listen(async (request, response) => {
    const reply = await handler.fetch(
      new Request(`http://${request.headers.host}${request.url}`, {
        method: request.method,
        headers: request.headers as Record<string, string>,
        body: request.method === "POST" ? await buffer(request) : undefined,
      }),
    );
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? []).pipe(response);
  });
}

await (sdk === "v1" ? serveOlder() : serveNewer());
