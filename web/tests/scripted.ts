import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const PROBE = "report_ready";

export const call = (name: string, given: object = {}) => ({
  name,
  arguments: JSON.stringify(given),
});

/** Text, reasoning or a call to send, a promise to wait for, or a status to fail with. */
export type Piece =
  string | { reasoning: string } | ReturnType<typeof call> | Promise<unknown> | { status: number };
type Request = {
  messages: { role: string; content: string }[];
  max_tokens?: number;
  tools?: { function: { name: string } }[];
};

const toolsOf = (request?: Request) => request?.tools?.map((tool) => tool.function.name) ?? [];

/** An OpenAI-compatible server that says what a test tells it to, and records what it was sent. */
export class ScriptedModel {
  readonly requests: Request[] = [];
  /** How often it was sent the system prompt ahead of a question. */
  warmed = 0;
  /** How it answers the probe, which is not among the requests. */
  callsTools = true;
  private readonly replies: Piece[][] = [];
  private readonly server = createServer((request, response) => this.answer(request, response));

  /** Queues one reply. */
  reply(...pieces: Piece[]) {
    this.replies.push(pieces);
  }

  prompt(request = -1) {
    const messages = this.requests.at(request)?.messages ?? [];
    return messages.map((message) => message.content).join("\n");
  }

  /** The names of the tools that the last request offered. */
  tools() {
    return toolsOf(this.requests.at(-1));
  }

  /** Gives the name by which ibid chooses this model. */
  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1#scripted`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private replyTo(asked: Request): Piece[] {
    if (toolsOf(asked).join() === PROBE) return [this.callsTools ? call(PROBE) : "Ready."];
    if (asked.max_tokens === 1) {
      this.warmed++;
      return ["."];
    }
    this.requests.push(asked);
    return this.replies.shift() ?? ["No reply was scripted."];
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    if (request.method === "GET") {
      response.end(JSON.stringify({ data: [{ id: "scripted" }] }));
      return;
    }
    const reply = this.replyTo((await json(request)) as Request);
    response.setHeader("Content-Type", "text/event-stream");
    const send = (event: object) => response.write(`data: ${JSON.stringify(event)}\n\n`);
    for (const [index, piece] of reply.entries()) {
      if (typeof piece === "string") send({ choices: [{ delta: { content: piece } }] });
      else if (piece instanceof Promise) await piece;
      else if ("reasoning" in piece) {
        send({ choices: [{ delta: { reasoning_content: piece.reasoning } }] });
      } else if ("name" in piece) {
        send({ choices: [{ delta: { tool_calls: [{ index, function: piece }] } }] });
      } else {
        response.writeHead(piece.status).end('{"error": {"message": "scripted failure"}}');
        return;
      }
    }
    const usage = { prompt_tokens: 120, completion_tokens: 30 };
    send({ choices: [{ delta: {}, finish_reason: "stop" }], usage });
    response.end("data: [DONE]\n\n");
  }
}
