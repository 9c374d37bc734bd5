import type { Page } from "@playwright/test";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ask, box, button, choose, finished, gate, send, toast, turns } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";
import { call } from "./scripted.ts";

const HOUSE = "Home/House.md";
const edit = (old: string, now: string) => call("edit_note", { path: HOUSE, old, new: now });
const card = (page: Page) => page.locator(".request");
const press = (page: Page, name: string | RegExp) =>
  card(page).getByRole("button", { name, exact: true }).click();
const changes = (page: Page) => page.getByRole("group", { name: "Changes" }).last();
const banner = (page: Page) => page.locator(".chat-strip", { hasText: "without asking" });

test("calls stand in their places, and a question is answered", async ({ scripted, app }) => {
  const options = ["Paper", "Glass"];
  scripted.reply(
    "Écoutez, first.",
    call("read_note", { path: HOUSE }),
    call("read_note", { path: "No.md" }),
  );
  scripted.reply(call("ask_user", { question: "Which <b>bin</b>?", options }));
  scripted.reply(call("ask_user", { question: "And when?", options }));
  scripted.reply("Afterwards.");
  await send(app, "When do the bins go out?");
  await expect(card(app).getByRole("heading")).toHaveText("Which <b>bin</b>?");
  expect(scripted.tools()).not.toContain("edit_note");
  await press(app, "Glass");
  await expect(card(app)).toContainText("And when?");
  await card(app).getByRole("textbox").fill("At dawn");
  await press(app, "Answer");
  await finished(app);
  expect(scripted.prompt()).toMatch(/Glass.*At dawn/s);
  await expect(turns(app).locator("> .markdown, .call")).toHaveText([
    "Écoutez, first.",
    /House.*\d m?s$/,
    /failed/,
    /bin/,
    /when/,
    "Afterwards.",
  ]);
  await turns(app).locator(".call > button").first().click();
  await expect(turns(app).locator(".raw")).toContainText([HOUSE, "stopcock"]);
});

test("an edit is allowed by keyboard, denied, and undone", async ({ ibid, scripted, app }) => {
  const before = ibid.read(HOUSE);
  await choose(app, /^Mode:/, "Change");
  scripted.reply(
    edit("Monday night", "Sunday night"),
    edit("1931", "1066"),
    edit("1.5 bar", "2 bar"),
  );
  scripted.reply("Done.");
  await send(app, "Mend the house note");
  await expect(card(app).locator("ins mark")).toHaveText("Sunday");
  await expect(app.locator("[aria-live=assertive]")).toContainText("is waiting for you");
  await expectAccessible(app);

  await expect(box(app)).toBeFocused();
  for (const key of ["Enter", "ControlOrMeta+Enter", "Space"]) await app.keyboard.press(key);
  await app.keyboard.press("Alt+r");
  await expect(card(app)).toBeFocused();
  await app.keyboard.press("Enter");
  expect(ibid.read(HOUSE)).toBe(before);
  await app.keyboard.press("ControlOrMeta+Enter");

  await expect(card(app)).toContainText("1066");
  await press(app, "Deny with a reason");
  await app.keyboard.type("It is not that old");
  await press(app, "Deny");
  await expect(card(app)).toContainText("2 bar");
  await press(app, "Allow once");
  await finished(app);
  expect(scripted.prompt()).toContain("It is not that old");
  const edited = before.replace("Monday night", "Sunday night");
  expect(ibid.read(HOUSE)).toBe(edited.replace("1.5 bar", "2 bar"));

  await changes(app).getByRole("button", { name: "House" }).first().click();
  await expect(app.locator(".reader")).toContainText("2 bar");
  await changes(app)
    .getByRole("button", { name: /^Undo: / })
    .last()
    .click();
  await expect(app.locator(".reader")).toContainText("1.5 bar");
  await app.reload();
  await expect(changes(app)).toContainText("2 changes · 1 undone");
  await expect(button(app, "Mode: Change")).toBeVisible();

  ibid.write(HOUSE, edited.replace("Sunday night", "Friday noon"));
  await button(app, "Undo all").click();
  await expect(changes(app).getByRole("alert")).toContainText(HOUSE);
  expect(ibid.read(HOUSE)).toContain("Friday noon");
  ibid.write(HOUSE, `${edited}Mine.\n`);
  await button(app, "Undo all").click();
  await expect(changes(app)).toContainText("2 changes · undone");
  expect(ibid.read(HOUSE)).toBe(`${before}Mine.\n`);
});

test("grants outlast moving the chat, but not leaving it", async ({ ibid, scripted, app }) => {
  const grant = async (choice: string, old: string) => {
    scripted.reply(edit(old, `${old}!`), edit(`${old}!`, `${old}!!`));
    scripted.reply("Done.");
    await send(app, "/edit the house note");
    await press(app, choice);
    await finished(app);
    expect(ibid.read(HOUSE)).toContain(`${old}!!`);
    await expect(banner(app)).toBeVisible();
  };
  const granted = async () => {
    const { conversations } = await ibid.api<{ conversations: { id: string }[] }>(
      "GET",
      "/conversations",
    );
    const tasks = conversations.map(({ id }) => ibid.api("GET", `/conversations/${id}/task`));
    return /"all_edits":true|edit_note/.test(JSON.stringify(await Promise.all(tasks)));
  };
  await grant("Allow this tool", "1931");
  await expect(banner(app)).toContainText("edit note");
  await button(app, "Turn off").click();
  await expect(banner(app)).toBeHidden();

  await grant("Allow all edits", "F22");
  const opened = app.waitForEvent("popup");
  await app.keyboard.press("ControlOrMeta+k");
  await app.keyboard.type("own window");
  await app.keyboard.press("Enter");
  const window = await opened;
  await expect(banner(window)).toContainText("all edits");
  await window.close({ runBeforeUnload: true });
  await expect(banner(app)).toBeVisible();
  expect(await granted()).toBe(true);
  await button(app, "New chat").click();
  await expect.poll(granted).toBe(false);

  await grant("Allow all edits", "Rubbish");
  await app.reload();
  await expect.poll(granted, { timeout: 2000 }).toBe(false);
});

test("a review applies the ticked parts, and is noticed from afar", async ({
  ibid,
  scripted,
  app,
}) => {
  await choose(app, /^Mode:/, "Show me first");
  const hidden = gate();
  scripted.reply(
    hidden.promise,
    edit("1931", "1932"),
    call("create_note", { path: "Shed.md", content: "Spade\n" }),
  );
  scripted.reply("Ready.");
  await send(app, "Mend the house note");
  await expect(turns(app)).toHaveCount(1);
  await app.keyboard.press("ControlOrMeta+Shift+\\");
  await expect(box(app)).toBeHidden();
  hidden.resolve(undefined);
  await toast(app, "Waiting for you").getByRole("button", { name: "Show" }).click();
  await expect(card(app)).toBeFocused();
  await expect(app).toHaveTitle(/^● /);
  await card(app).getByRole("checkbox").first().uncheck();
  await press(app, "Apply 1 change");
  await expect(changes(app).getByRole("button", { name: "Shed" })).toBeVisible();
  await expect(app).not.toHaveTitle(/^● /);
  expect(ibid.read("Shed.md")).toBe("Spade\n");
  expect(ibid.read(HOUSE)).toContain("1931");
});

test("a task is steered, queued behind, stopped and continued", async ({ ibid, scripted, app }) => {
  const [steered, never] = [gate(), gate()];
  scripted.reply("Looking.", steered.promise, call("read_note", { path: HOUSE }));
  scripted.reply("Half", never.promise);
  await send(app, "Where is the stopcock?");
  await expect(turns(app)).toContainText("Looking.");
  await box(app).fill("Mind the boiler");
  await app.keyboard.press("ControlOrMeta+Enter");
  await expect(turns(app).locator(".steering")).toHaveText("Mind the boiler");
  const queue = app.getByRole("group", { name: "Queue" });
  await send(app, "Never mind");
  await expect(queue).toContainText("1 queued");
  await send(app, "And the bins?");
  await expect(queue).toContainText("2 queued");
  await button(app, "Remove from the queue: Never mind").click();
  steered.resolve(undefined);
  await expect(turns(app)).toContainText("Half");
  expect(scripted.prompt()).toContain("Mind the boiler");
  await button(app, "Stop").click();
  await expect(queue).toContainText("1 queued · paused");

  await ibid.api("PUT", "/settings/max-steps", { value: "1" });
  scripted.reply(call("read_note", { path: HOUSE }));
  await button(app, "Resume").click();
  await expect(button(app, "Continue")).toBeVisible();
  await expect(queue).toBeHidden();
  scripted.reply("On Monday.");
  await button(app, "Continue").click();
  await expect(turns(app)).toContainText([/Half/, /And the bins/, /On Monday/]);
});

test("a model without tool calls starts in Notes only", async ({ scripted, app }) => {
  scripted.callsTools = false;
  await ask(app);
  await expect(button(app, "Mode: Notes only")).toBeVisible();
  expect(scripted.tools()).toEqual([]);
  await choose(app, /^Mode:/, "Read");
  await expect(app.locator(".chat-strip")).toContainText("less reliable");
  scripted.callsTools = true;
  await button(app, "Check again").click();
  await expect(app.locator(".chat-strip")).toBeHidden();
});

test("/todo needs no model, and its card is edited", async ({ ibid, app }) => {
  await box(app).pressSequentially("/tod");
  await app.keyboard.press("Enter");
  await expect(box(app)).toHaveValue("/todo ");
  await app.keyboard.type("oil the hinge tomorrow with @Priya");
  await app.keyboard.press("Enter");
  const when = card(app).getByPlaceholder("No date");
  await when.fill("the 45th of Smarch");
  await expect(when).toHaveAttribute("aria-invalid", "true");
  await expect(button(app, "Add the task")).toBeDisabled();
  await when.fill("5 May 2031");
  await press(app, "Add the task");
  const link = changes(app).locator("[data-tip$='.md']");
  expect(ibid.read((await link.getAttribute("data-tip")) ?? "")).toMatch(
    /oil the hinge.*2031-05-05/i,
  );
});

test("selected notes are named, and a suggested task is added", async ({ scripted, app }) => {
  await app.getByRole("treeitem", { name: "Dashboard" }).click();
  await app.getByRole("treeitem", { name: "Ontology" }).click({ modifiers: ["ControlOrMeta"] });
  await ask(app, "/tag these notes");
  expect(scripted.prompt()).toMatch(/selected.*Dashboard\.md.*Ontology\.md/s);
  await ask(app, "I need to phone the bank on Friday. Where is the stopcock?");
  await button(app, "phone the bank on Friday").click();
  await expect(card(app).getByRole("heading")).toContainText(/phone the bank/i);
});

test("a selection is rewritten, and typing is never lost", async ({ ibid, scripted, app }) => {
  await ibid.add("Shed.md", "Rusty spade\n\nRake\n");
  await openByName(app, "Shed");
  await app.keyboard.press("ControlOrMeta+e");
  await app.locator(".cm-line", { hasText: "Rusty" }).click();
  await app.keyboard.press("Shift+Home");
  await app
    .getByRole("group", { name: "Selection" })
    .getByRole("button", { name: "Rewrite" })
    .click();
  await expect(box(app)).toHaveValue("/rewrite ");
  scripted.reply(call("edit_note", { path: "Shed.md", old: "Rusty spade", new: "Old spade" }));
  scripted.reply("Done.");
  await app.keyboard.type("kindly");
  await app.keyboard.press("Enter");
  await expect(button(app, "Allow once")).toBeEnabled();
  expect(scripted.prompt()).toMatch(/kindly/);
  await app.locator(".cm-line", { hasText: "Rake" }).click();
  await app.keyboard.type(" and hoe");
  await press(app, "Allow once");
  await expect(app.locator(".cm-content")).toHaveText("Old spadeRake and hoe");
  expect(ibid.read("Shed.md")).toBe("Old spade\n\nRake and hoe\n");

  await send(app, "/memory");
  await expect(app.getByRole("tab", { name: "Assistant memory", selected: true })).toBeVisible();
});

test("an MCP client's card floats over a dialog, with every path", async ({ ibid, app }) => {
  for (let n = 0; n < 999; n++) ibid.write(`Fans/${n}.md`, "[[Shed]]\n");
  await ibid.add("Shed.md", "Spade\n");
  await app.keyboard.press("ControlOrMeta+,");
  const client = spawn(ibid.process?.spawnfile ?? "", ["mcp", "--vault", ibid.root], {
    env: ibid.env,
  });
  const tell = (message: object) =>
    client.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  try {
    const clientInfo = { name: "<i>Gardener</i>", version: "1" };
    tell({
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo },
    });
    tell({ method: "notifications/initialized" });
    tell({
      id: 2,
      method: "tools/call",
      params: { name: "rename_note", arguments: { from: "Shed.md", to: "Hut.md" } },
    });
    await expect(card(app)).toContainText(/<i>Gardener<\/i>.*1,000 paths/);
    await card(app).getByRole("searchbox").fill("/998");
    await card(app)
      .getByRole("button", { name: /Fans\/998/ })
      .click();
    await expect(card(app).locator("ins")).toHaveText("[[Hut]]");
    await press(app, "Allow once");
    await expect(card(app)).toBeHidden();
    await expect.poll(() => existsSync(join(ibid.root, "Hut.md"))).toBe(true);
  } finally {
    client.kill();
  }
});
