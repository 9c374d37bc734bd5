// Holds what the adapters send, and the replies that their tests script, against the official SDKs.
// src/llm/providers/contract_test.cc keeps the recordings equal to what the adapters do.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "@playwright/test";
import { ROOT } from "../program.ts";
import { typeErrors, type Typed } from "./types.ts";

type Body = Record<string, unknown>;
const fixture = (name: string) =>
  readFileSync(join(ROOT, "tests/fixtures/providers", name), "utf8");
const LISTS = JSON.parse(fixture("models.json"));

function recorded(provider: string): { request: Body; events: Body[] }[] {
  return fixture(`${provider}.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** `wrong` is a mistake of the kind that the check must find. */
const TYPES = {
  openai: ["Responses", { max_tokens: 5 }],
  anthropic: ["Anthropic", { temperature: 0.5 }],
  gemini: ["Gemini", { generationConfig: { thinkingConfig: { thinkingLevel: "low" } } }],
  ollama: ["Ollama", { think: "on" }],
  deepseek: ["DeepSeek", { thinking: true }],
  xai: ["Chat", { messages: [{ role: "tool", content: "No id." }] }],
  lmstudio: ["OwnServer", { reasoning_effort: "on" }],
  "llama-server": ["OwnServer", { tools: [{ name: "flat" }] }],
  vllm: ["OwnServer", { stream_options: true }],
  custom: ["OwnServer", { max_output_tokens: 5 }],
} as const;

test("requests, replies and lists have the SDKs' types, and wrong requests do not", () => {
  const right: Typed[] = [];
  const wrong: Typed[] = [];
  for (const [provider, [family, mistake]] of Object.entries(TYPES)) {
    for (const { request, events } of recorded(provider)) {
      right.push([`${family}Request`, request], [`${family}Event[]`, events]);
      wrong.push([`${family}Request`, { ...request, ...mistake }]);
    }
  }
  for (const page of LISTS.anthropic["/v1/models"])
    right.push(["Anthropic.ModelInfo[]", page.data]);
  for (const page of LISTS.openai["/v1/models"]) right.push(["OpenAI.Model[]", page.data]);

  const errors = typeErrors([...right, ...wrong]);
  expect(errors.slice(0, right.length).filter(Boolean)).toEqual([]);
  expect(wrong.filter((_, at) => !errors[right.length + at])).toEqual([]);
});

/** These SDKs take camel case and write the wire's names. A schema's own keys stay as they are. */
function camelCased(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(camelCased);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      key === "parameters" || key === "schema" ? inner : camelCased(inner),
    ]),
  );
}

const SCHEMAS = {
  mistral: {
    folder: "@mistralai/mistralai/models/components",
    names: ["ChatCompletionStreamRequest", "CompletionChunk", "ModelList"],
    mistake: { stream_options: { include_usage: true } },
  },
  openrouter: {
    folder: "@openrouter/sdk/models",
    names: ["ChatRequest", "ChatStreamChunk", "ModelsListResponse"],
    mistake: { reasoning: { level: "high" } },
  },
};

for (const [provider, { folder, names, mistake }] of Object.entries(SCHEMAS)) {
  test(`the SDK of ${provider} writes the same requests, and reads the replies`, async () => {
    const [requests, chunks, lists] = await Promise.all(
      names.map(async (name, at) => {
        const module = await import(`${folder}/${name.toLowerCase()}.js`);
        return module[`${name}$${at === 0 ? "outbound" : "inbound"}Schema`];
      }),
    );
    const written = (request: Body) => {
      const text = JSON.stringify(camelCased(request));
      const named = provider === "mistral" ? '"schemaDefinition":' : '"schema":';
      return requests.parse(JSON.parse(text.replace('"schema":', named)));
    };
    for (const { request, events } of recorded(provider)) {
      expect(written(request)).toMatchObject(request);
      expect(written({ ...request, ...mistake })).not.toMatchObject(mistake);
      for (const event of events) chunks.parse(event);
    }
    for (const page of LISTS[provider]["/v1/models"]) lists.parse(page);
  });
}

// Its types also hold fields that only Vertex takes, which the SDK refuses or leaves out on sending.
test("the SDK of gemini writes the same requests", async () => {
  const { GoogleGenAI } = await import("@google/genai");
  let sent: unknown;
  const server = createServer(async (request, response) => {
    sent = { url: request.url, body: await json(request) };
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl } });
  try {
    for (const { request } of recorded("gemini")) {
      const { contents, generationConfig, ...rest } = structuredClone(request);
      const config = { ...(generationConfig as Body), ...rest };
      await client.models.generateContentStream({ model: "m", contents: contents as [], config });
      const url = "/v1/models/m:streamGenerateContent?alt=sse";
      expect(sent).toMatchObject({ url, body: request });
    }
  } finally {
    server.close();
  }
});
