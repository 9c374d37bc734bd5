// Loaded before the conformance suite, which has no option for a token.
import { subscribe } from "node:diagnostics_channel";
import type { ClientRequest } from "node:http";

const credentials = `Bearer ${process.env.MCP_TOKEN}`;
type Fetching = { request: { addHeader(name: string, value: string): void } };

subscribe("undici:request:create", (event) =>
  (event as Fetching).request.addHeader("Authorization", credentials),
);
subscribe("http.client.request.created", (event) =>
  (event as { request: ClientRequest }).request.setHeader("Authorization", credentials),
);
