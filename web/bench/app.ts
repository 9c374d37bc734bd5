// Measures the app in Chromium on one vault, and prints the figures as one JSON object.
// The vault is only read. Its index is built first, and its vectors are paused.
import { chromium, type Page } from "@playwright/test";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Conversation, State, Tree } from "../src/api/types.ts";
import { launchOptions, Program } from "../tests/program.ts";
import { ScriptedModel } from "../tests/scripted.ts";

const LAUNCHES = 5;
const QUERIES = 12;
const TURNS = 500;
const FRAMES = 240;
const PIXELS_A_FRAME = 60;
const IDLE_SECONDS = 10;

const quantile = (values: number[], q: number) =>
  Math.round(values.toSorted((a, b) => a - b)[Math.ceil(q * values.length) - 1] ?? NaN);

/** From starting the program, with the browser running, until the tree and the chat are there. */
async function launch(ibid: Program, vault: string, page: Page) {
  const began = Date.now();
  await ibid.start("--vault", vault);
  await page.goto(ibid.url, { waitUntil: "commit" });
  const ready = await page.waitForFunction(
    () =>
      document.querySelector(".tree-row:not(.vault)") &&
      document.querySelector(".chat textarea") &&
      Date.now(),
  );
  return Number(await ready.jsonValue()) - began;
}

/** For each key, the time from its press until the frame after its results are in the page. */
async function keysToResults(page: Page, queries: string[]) {
  await page.keyboard.press("ControlOrMeta+Shift+f");
  const search = page.getByRole("search");
  const times: number[] = [];
  for (const query of queries) {
    await search.getByRole("combobox").fill("");
    for (const key of query) {
      const timing = await search.evaluateHandle((panel) => ({
        done: new Promise<number>((finish) => {
          const onKey = ({ timeStamp }: Event) => {
            const observer = new MutationObserver(() => {
              if (panel.ariaBusy !== "false") return;
              observer.disconnect();
              requestAnimationFrame(() => finish(performance.now() - timeStamp));
            });
            observer.observe(panel, { attributeFilter: ["aria-busy"] });
          };
          addEventListener("keydown", onKey, { once: true });
        }),
      }));
      await page.keyboard.press(key);
      times.push(await timing.evaluate(({ done }) => done));
    }
  }
  await page.keyboard.press("Alt+l");
  return { keys: times.length, p50: quantile(times, 0.5), p95: quantile(times, 0.95) };
}

/** Counts the frames of 60 a second that did not come while `move` gathered their times. */
async function smoothness(page: Page, move: () => Promise<{ stamps: number[]; pixels: number }>) {
  await sleep(500);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  // Unlike dropped frames, CPU time says the same on a busy machine.
  const busySeconds = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(
      ({ name }) => name === "TaskDuration",
    )?.value ?? NaN;
  const busyBefore = await busySeconds();
  const { stamps, pixels } = await move();
  const due = Math.round((((stamps.at(-1) ?? 0) - (stamps[0] ?? 0)) * 60) / 1000);
  const busy = (1000 * ((await busySeconds()) - busyBefore)) / FRAMES;
  await devtools.detach();
  return {
    frames: FRAMES,
    pixels,
    dropped: Math.max(0, due - FRAMES),
    main_thread_ms_a_frame: Number(busy.toFixed(1)),
  };
}

const scroll = (page: Page, selector: string, step: number) =>
  smoothness(page, () =>
    page.locator(selector).evaluate(
      async (list, { frames, step }) => {
        const stamps: number[] = [];
        let pixels = 0;
        list.dispatchEvent(new WheelEvent("wheel", { deltaY: step, bubbles: true }));
        while (stamps.length <= frames) {
          stamps.push(await new Promise<number>(requestAnimationFrame));
          const before = list.scrollTop;
          list.scrollTop += step;
          pixels += Math.abs(list.scrollTop - before);
        }
        return { stamps, pixels };
      },
      { frames: FRAMES, step },
    ),
  );

/** Moves the graph round in a circle, a little in each frame. */
const pan = (page: Page) =>
  smoothness(page, () =>
    page.getByRole("application").evaluate(async (canvas, frames) => {
      const stamps: number[] = [];
      const step = 8;
      while (stamps.length <= frames) {
        const turn = stamps.push(await new Promise<number>(requestAnimationFrame)) / 20 + 0.01;
        const [deltaX, deltaY] = [step * Math.cos(turn), step * Math.sin(turn)];
        canvas.dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY, cancelable: true }));
      }
      return { stamps, pixels: frames * step };
    }, FRAMES),
  );

/** The graph by topic, first whole and then eight times as large, where links and labels show. */
async function panGraph(page: Page) {
  await page.keyboard.press("Alt+g");
  await page.getByRole("tabpanel").getByRole("button", { name: "Topics", exact: true }).click();
  await page.locator(".graph-topic").first().waitFor({ timeout: 300_000 });
  const whole = await pan(page);
  for (let steps = 0; steps < 6; steps++) await page.getByRole("application").press("+");
  return { graph_pan: whole, graph_pan_close: await pan(page) };
}

/** With the page open. Reads /proc, and so gives null on other systems than Linux. */
async function idleCost(pid?: number) {
  if (process.platform !== "linux") return null;
  const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  // User and system time, in hundredths of a second.
  const ticks = () =>
    read("stat")
      .split(" ")
      .slice(13, 15)
      .reduce((sum, field) => sum + Number(field), 0);
  await sleep(1000);
  const before = ticks();
  await sleep(IDLE_SECONDS * 1000);
  const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(read("status"))?.[1]);
  return {
    megabytes: Math.round(kilobytes * 1.024e-3),
    percent_of_a_core: (ticks() - before) / IDLE_SECONDS,
  };
}

/** The first start on a vault works out its topics and facts, with short rests between the jobs. */
async function backgroundWorkEnds(ibid: Program) {
  for (let calm = 0; calm < 30; await sleep(100)) {
    const { vaults } = await ibid.api<State>("GET", "/state");
    calm = vaults.some(({ upkeep }) => upkeep) ? 0 : calm + 1;
  }
}

async function longChat(ibid: Program, vault: string, topics: string[]) {
  const model = new ScriptedModel();
  await ibid.api("PUT", "/model", { name: await model.start() });
  const scope = { kind: "vault", vaults: [vault], notes: [] };
  const { id } = await ibid.api<Conversation>("POST", "/conversations", { scope });
  const listed = () => ibid.api<{ conversations: Conversation[] }>("GET", "/conversations");
  for (let n = 0; n < TURNS; n++) {
    const topic = topics[n % topics.length];
    const answer = `**${topic}** is described in the notes [1].\n\n- What it is for [1]\n- How \`${topic}\` is used [2]\n\nThat is all that they say.`;
    // The second is for a summary of the history, if one is due.
    for (let replies = 0; replies < 2; replies++) model.reply(answer);
    await ibid.api("POST", `/conversations/${id}/turns`, { question: `What is ${topic}?`, scope });
    while ((await listed()).conversations[0]?.running) await sleep(5);
  }
  model.stop();
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [folder, ...foldersAbove(folder)];
}

async function measure(ibid: Program, root: string, newPage: () => Promise<Page>) {
  await ibid.run("index", "--keyword-only", "--vault", root);
  await ibid.run("config", "set", "vectors", "paused");
  let page = await newPage();
  const launches = [await launch(ibid, root, page)];
  while (launches.length < LAUNCHES) {
    await page.close();
    await ibid.stop();
    page = await newPage();
    launches.push(await launch(ibid, root, page));
  }

  const vault = (await ibid.api<State>("GET", "/state")).start_vault ?? "";
  const { notes } = await ibid.api<Tree>("GET", `/vaults/${vault}/tree`);
  const topics = Array.from({ length: QUERIES }, (_, n) => {
    const path = notes[Math.floor(((n + 0.5) * notes.length) / QUERIES)] ?? "";
    const words = `${basename(dirname(path))} ${basename(path).replace(/(index)?\.\w+$/, "")}`;
    return (words.match(/[a-z]+/gi) ?? ["note"]).slice(0, 3).join(" ");
  });
  const keys = await keysToResults(page, topics);
  await backgroundWorkEnds(ibid);
  const idle = await idleCost(ibid.process?.pid);

  await page.goto("about:blank");
  await longChat(ibid, vault, topics);
  const open = [...new Set(notes.flatMap(foldersAbove))].map((folder) => `${vault}/${folder}`);
  await ibid.api("PATCH", "/layout", { toggledFolders: open });
  await page.goto(ibid.url);
  await page.locator(".tree-row.note").first().waitFor();
  const tree = await scroll(page, ".tree", PIXELS_A_FRAME);
  await page.keyboard.press("Alt+h");
  await page.locator(".chat-saved").click();
  await page.locator(".chat-footer").last().waitFor();
  const chat = await scroll(page, ".chat-scroller", -PIXELS_A_FRAME);
  const graph = await panGraph(page);

  return {
    vault: basename(root),
    notes: notes.length,
    launch_to_usable_ms: { p50: quantile(launches, 0.5), worst: quantile(launches, 1) },
    key_to_results_ms: keys,
    tree_scroll: { rows: notes.length + open.length + 1, ...tree },
    chat_scroll: { turns: TURNS, ...chat },
    ...graph,
    idle_server: idle,
    load_average: Number(loadavg()[0]?.toFixed(1)),
  };
}

const [given] = process.argv.slice(2);
if (!given) throw new Error("Usage: npm run bench -- VAULT");
const root = realpathSync(resolve(process.env.INIT_CWD ?? "", given));
const folder = mkdtempSync(join(tmpdir(), "ibid-bench-"));
const ibid = new Program(folder, { IBID_OFFLINE: "1" });
const browser = await chromium.launch(launchOptions);
try {
  const newPage = () => browser.newPage({ viewport: { width: 1360, height: 850 } });
  console.log(JSON.stringify(await measure(ibid, root, newPage)));
} finally {
  await browser.close();
  await ibid.end();
  rmSync(folder, { recursive: true, force: true });
}
