// Starts the real program and finds the real browser, for the tests and the benchmark.
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const ROOT = resolve(import.meta.dirname, "../..");
export const MODELS = resolve(process.env.IBID_MODELS ?? join(ROOT, "build/models"));
const PROGRAM = resolve(process.env.IBID_PROGRAM ?? join(ROOT, "build/bin/ibid"));

const onPath = (name: string) =>
  (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));

export const launchOptions = {
  executablePath:
    process.env.IBID_CHROMIUM ??
    ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
};

/** `ibid serve`, with its own IBID_HOME. */
export class Program {
  /** The address with the access token. */
  url = "";
  process?: ChildProcess;
  readonly env: NodeJS.ProcessEnv;
  private readonly folder: string;

  constructor(folder: string, env: NodeJS.ProcessEnv = {}) {
    this.folder = folder;
    this.env = {
      // No test sees the user's own keys or keyring.
      ...Object.fromEntries(
        Object.entries(process.env).filter(([name]) => !/^DBUS_|_API_KEY$/.test(name)),
      ),
      IBID_KEYRING: "off",
      HOME: folder,
      IBID_HOME: join(folder, "state"),
      IBID_MODELS: MODELS,
      // No port has this number, so the user's own Ollama is never asked.
      OLLAMA_HOST: "127.0.0.1:0",
      ...env,
    };
  }

  /** Runs another command of the program to its end. */
  async run(...command: string[]) {
    const options = { env: this.env, cwd: this.folder };
    return (await promisify(execFile)(PROGRAM, command, options)).stdout;
  }

  /** Starting again uses the same port. */
  async start(...options: string[]) {
    const port = this.url ? new URL(this.url).port : "0";
    const server = spawn(PROGRAM, ["serve", "--no-open", "--port", port, ...options], {
      env: this.env,
      cwd: this.folder,
    });
    this.process = server;
    let messages = "";
    server.stderr.on("data", (piece) => (messages += piece));
    this.url = await new Promise((started, failed) => {
      createInterface(server.stdout).once("line", started);
      server.once("error", failed).once("close", () => failed(new Error(messages)));
    });
  }

  async stop(signal: NodeJS.Signals = "SIGINT") {
    const server = this.process;
    if (server?.kill(signal)) await once(server, "exit");
  }

  /** Stops the server and the background process that it may have started. */
  async end() {
    await this.stop();
    await this.run("runtime", "stop");
  }

  /** `path` is below /api. */
  async api<T = unknown>(method: string, path: string, body?: unknown): Promise<T> {
    const { origin, searchParams } = new URL(this.url);
    const response = await fetch(`${origin}/api${path}`, {
      method,
      headers: {
        Authorization: `Bearer ${searchParams.get("token")}`,
        "Content-Type": "application/json",
        Connection: "close",
      },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return (await response.json()) as T;
  }
}
