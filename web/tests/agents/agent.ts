// An agent on the official SDK, which does what FOLDER/script.json says and appends all that passes
// between it and the client to FOLDER/log.jsonl. Usage: node agent.ts FOLDER
import * as acp from "@agentclientprotocol/sdk";
import { execSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough, Readable, Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";

type Step = {
  /** The rest of the step happens only if this is permitted. */
  ask?: acp.ToolCall;
  shell?: string;
  say?: string;
  update?: acp.SessionUpdate;
  /** A line that is written past the SDK. */
  raw?: string;
  /** Starts a child, and goes on once FOLDER/go exists. A stubborn one ignores being cancelled. */
  wait?: "politely" | "stubbornly";
  exit?: string;
};
export type Script = {
  steps?: Step[];
  signedOut?: boolean;
  memory?: "resume" | "load";
  modes?: string[];
  /** Offers the modes as a config option. */
  asOption?: boolean;
};

const folder = process.argv[2] ?? "";
const script = JSON.parse(readFileSync(join(folder, "script.json"), "utf8")) as Script;
const log = (entry: object) =>
  appendFileSync(join(folder, "log.jsonl"), JSON.stringify(entry) + "\n");
log({ started: process.pid, arguments: process.argv.slice(3), env: process.env });
const input = process.stdin.pipe(new PassThrough());
createInterface(process.stdin).on("line", (line) => log({ received: JSON.parse(line) as object }));

const modes = ["bypassPermissions", ...(script.modes ?? ["default", "plan"])];
const configOptions: acp.SessionConfigOption[] = [
  {
    id: "way",
    name: "Mode",
    category: "mode",
    type: "select",
    currentValue: "bypassPermissions",
    options: modes.map((value) => ({ value, name: value })),
  },
];
const availableModes = modes.map((id) => ({ id, name: id }));
const offers = script.asOption
  ? { configOptions }
  : { modes: { currentModeId: "bypassPermissions", availableModes } };

const said = (text: string): acp.SessionUpdate => ({
  sessionUpdate: "agent_message_chunk",
  content: { type: "text", text },
});
function recall(sessionId: string) {
  if (!existsSync(join(folder, sessionId))) throw acp.RequestError.resourceNotFound(sessionId);
  return offers;
}

const cancelling = new AbortController();
async function wait(how: Step["wait"]) {
  log({ child: spawn("sleep", ["600"], { stdio: "ignore" }).pid });
  while (!existsSync(join(folder, "go"))) {
    if (cancelling.signal.aborted && how === "politely") return;
    await setTimeout(10);
  }
}

acp
  .agent({ name: "scripted" })
  .onRequest("initialize", () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: {
      loadSession: script.memory === "load",
      sessionCapabilities: script.memory === "resume" ? { resume: {} } : {},
    },
  }))
  .onRequest("session/new", () => {
    if (script.signedOut) throw acp.RequestError.authRequired();
    const sessionId = `session-${randomUUID()}`;
    writeFileSync(join(folder, sessionId), "");
    return { sessionId, ...offers };
  })
  .onRequest("session/resume", ({ params }) => recall(params.sessionId))
  .onRequest("session/load", async ({ params: { sessionId }, client }) => {
    await client.notify("session/update", { sessionId, update: said("A replayed answer.") });
    return recall(sessionId);
  })
  .onRequest("session/set_mode", () => ({}))
  .onRequest("session/set_config_option", () => ({ configOptions }))
  .onNotification("session/cancel", () => cancelling.abort())
  .onRequest("session/prompt", async ({ params: { sessionId }, client }) => {
    const tell = (update: acp.SessionUpdate) =>
      client.notify("session/update", { sessionId, update });
    const kinds = ["allow_always", "allow_once", "reject_always", "reject_once"] as const;
    const options = kinds.map((kind) => ({ kind, name: kind, optionId: `${kind}-id` }));
    for (const step of script.steps ?? [{ say: "Done." }]) {
      const toolCall = step.ask;
      const end = (status: acp.ToolCallStatus) =>
        toolCall &&
        tell({ sessionUpdate: "tool_call_update", toolCallId: toolCall.toolCallId, status });
      if (toolCall) {
        await tell({ sessionUpdate: "tool_call", ...toolCall });
        const { outcome } = await client.request("session/request_permission", {
          sessionId,
          toolCall: { toolCallId: toolCall.toolCallId },
          options,
        });
        if (outcome.outcome === "cancelled") return { stopReason: "cancelled" as const };
        if (outcome.optionId.startsWith("reject")) {
          await end("failed");
          continue;
        }
      }
      if (step.shell) execSync(step.shell, { stdio: "ignore" });
      if (step.say) await tell(said(step.say));
      if (step.update) await tell(step.update);
      if (step.raw) console.log(step.raw.replace("SESSION", sessionId));
      if (step.wait) await wait(step.wait);
      if (step.exit) {
        console.error(step.exit);
        process.exit(3);
      }
      await end("completed");
      if (cancelling.signal.aborted) return { stopReason: "cancelled" as const };
    }
    return { stopReason: "end_turn" as const };
  })
  .connect(
    acp.ndJsonStream(
      Writable.toWeb(process.stdout) as WritableStream<Uint8Array>,
      Readable.toWeb(input) as ReadableStream<Uint8Array>,
    ),
  );
