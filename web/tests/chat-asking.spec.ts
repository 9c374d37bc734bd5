import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  answer,
  ask,
  box,
  button,
  choose,
  finished,
  gate,
  QUESTION,
  send,
  toast,
  turns,
} from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

test("the empty chat offers questions and notes to start with", async ({ ibid, scripted, app }) => {
  const [, month, day] = new Date().toLocaleDateString("sv").split("-");
  await ibid.add(`Daily/2020-${month}-${day}.md`, "A leap year.");
  await app.reload();
  await choose(app, /^On this day/, "2020");
  await expect(app.locator(".note-pane")).toContainText("A leap year.");
  await app.keyboard.press("Alt+w");
  await button(app, /^Continue: 2020/).click();
  await expect(app.getByRole("tab", { name: /^2020/ })).toBeVisible();
  await app.keyboard.press("Alt+w");
  await button(app, "Random note").click();
  await expect(app.getByRole("heading", { name: "No note is open" })).toBeHidden();
  await expectAccessible(app);

  scripted.reply("Started.");
  await app
    .getByRole("group", { name: "Questions to start with" })
    .getByRole("button")
    .first()
    .click();
  await expect(answer(app)).toContainText("Started.");
});

test("the message box works by keyboard", async ({ scripted, app }) => {
  await box(app).waitFor();
  await app.keyboard.press("ControlOrMeta+j");
  await expect(box(app)).toBeFocused();
  await app.keyboard.type("Who owns");
  await app.keyboard.press("Shift+Enter");
  await app.keyboard.type("billing?");
  await box(app).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(box(app)).toHaveValue("Who owns\nbilling?");

  const [thought, never] = [gate(), gate()];
  scripted.reply({ reasoning: "Let me look." }, thought.promise, "Half an answer ", never.promise);
  await app.keyboard.press("Enter");
  await expect(turns(app)).toContainText(/Thinking.*Let me look\./);
  thought.resolve(undefined);
  await expect(answer(app)).toContainText("Half an answer");
  await expect(turns(app)).not.toContainText("Let me look.");
  await app.keyboard.press("Escape");
  await button(app, /^Stopped after/).press("Enter");
  await expect(turns(app)).toContainText(/Searching.*Let me look\..*Half an answer/);
  await box(app).press("ArrowUp");
  await expect(box(app)).toHaveValue("Who owns\nbilling?");

  const height = async () => (await box(app).boundingBox())?.height ?? 0;
  const before = await height();
  await app.keyboard.press("Shift+Tab");
  await app.keyboard.press("ArrowUp");
  await expect.poll(height).toBeGreaterThan(before + 20);

  await box(app).fill("/");
  await expect(app.getByRole("option", { name: /^\/new/ })).toBeVisible();
  await expectAccessible(app);
  await app.keyboard.type("week");
  await app.keyboard.press("Enter");
  await expect(box(app)).toHaveValue(/^Go through my daily notes/);
  await send(app, "/new");
  await expect(turns(app)).toHaveCount(0);
});

test("chosen notes and attached files stay until removed", async ({ ibid, scripted, app }) => {
  const chips = app.getByRole("list", { name: "Asking about" }).getByRole("listitem");
  await box(app).pressSequentially("Compare @allotm");
  await app.keyboard.press("Enter");
  await expect(chips).toHaveText(["Allotment"]);
  await app.keyboard.type("and [[cardamom b");
  await app.keyboard.press("Enter");
  await expect(box(app)).toHaveValue("Compare and ");
  await app.getByRole("treeitem", { name: "Dashboard" }).dragTo(box(app));

  const chooser = app.waitForEvent("filechooser");
  await button(app, "Attach a file").click();
  await (
    await chooser
  ).setFiles([
    {
      name: "photo.bin",
      mimeType: "application/octet-stream",
      buffer: Buffer.from([0, 1, 2, 0, 0, 255, 0]),
    },
    { name: "memo.txt", mimeType: "text/plain", buffer: Buffer.from("The password is tern.") },
  ]);
  await expect(toast(app, "photo.bin")).toBeVisible();
  await expect(chips).toHaveText(["Allotment", "Cardamom buns", "Dashboard", "memo.txt"]);
  await ask(app, "Compare these");
  expect(scripted.prompt()).toContain("The password is tern.");

  ibid.write("Home/Allotment.md", "Only leeks now.");
  await button(app, "Remove memo.txt").click();
  await ask(app, "Summarise them");
  expect(scripted.prompt()).toContain("Only leeks now.");
  expect(scripted.prompt()).not.toContain("password");
  await app.reload();
  await expect(chips).toHaveCount(3);
});

test("a question covers this file, a passage, a folder or several vaults", async ({
  ibid,
  scripted,
  app,
}) => {
  await ibid.add("Short.md", "Gannets dive from thirty metres.\n\nPuffins dig burrows.\n");
  await choose(app, /^Ask about:/, "This file");
  await openByName(app, "Short");
  await expect(button(app, "Ask about: Short")).toBeVisible();
  await ask(app, "Summarise this");
  expect(scripted.prompt()).toContain("Gannets dive");

  await send(app, "/new");
  await app.locator(".note-pane").getByText("Puffins dig").click({ clickCount: 3 });
  await app.getByRole("button", { name: /^Explain/ }).waitFor();
  await app.keyboard.press("Alt+a");
  await expect(app.locator(".chat-quote")).toHaveText("Puffins dig burrows.");
  await ask(app, "Why?");
  await expect(turns(app).locator("blockquote")).toHaveText("Puffins dig burrows.");
  expect(scripted.prompt()).toContain("Puffins dig burrows.");

  await send(app, "/new");
  await choose(app, /^Ask about:/, "A folder");
  await app.keyboard.type("recipes");
  await app.keyboard.press("Enter");
  await ask(app, "How long do the buns or the billing database take?");
  expect(scripted.prompt()).toContain("Cardamom");
  expect(scripted.prompt()).not.toContain("Billing");

  const root = join(ibid.root, "../second");
  mkdirSync(root);
  writeFileSync(join(root, "Okapi.md"), "The okapi keeps the billing database.");
  await ibid.api("POST", "/vaults", { root });
  await expect.poll(async () => (await ibid.state()).vaults.map(({ notes }) => notes)).toContain(1);
  await choose(app, /^Ask about:/, /^second$/);
  await expect(button(app, "Ask about: 2 vaults")).toBeVisible();
  await ask(app, "Does the okapi keep the billing database?");
  expect(scripted.prompt()).toContain("The okapi keeps");

  await choose(app, /^Ask about:/, /^demo$/);
  await app.keyboard.press("Alt+h");
  const saved = app.getByRole("list", { name: "Saved chats" }).getByRole("listitem");
  await expect(saved).toContainText(["buns"]);
  await expect(saved).toHaveCount(1);
  await button(app, "Chats of all vaults").click();
  await expect(saved).toHaveCount(3);
});

test("this file is the active tab as it is typed, also in a rerun", async ({
  ibid,
  scripted,
  app,
}) => {
  await ibid.add("Gannet.md", "Gannets dive.\n");
  await ibid.add("Puffin.md", "Puffins dig.\n");
  await choose(app, /^Ask about:/, "This file");
  await openByName(app, "Gannet");
  await ask(app, "Summarise this");
  expect(scripted.prompt()).toContain("Gannets dive.");

  await openByName(app, "Puffin");
  // Saves fail, so what is typed is in the editor alone.
  await app.route(/\/note\?/, (route) =>
    route.request().method() === "PUT" ? route.abort() : route.continue(),
  );
  await app.keyboard.press("ControlOrMeta+e");
  const editor = app.getByRole("textbox", { name: /^Source of/ });
  await editor.fill("Puffins growl.");
  await ask(app, "And this one?");
  expect(scripted.prompt()).toContain("Puffins growl.");
  expect(scripted.prompt()).not.toContain("Puffins dig.");
  await expect(turns(app).getByLabel("Asked about")).toHaveText(["Gannet", "Puffin"]);

  await editor.fill("Puffins moult.");
  scripted.reply("Afresh.");
  await button(app, "Regenerate").click();
  await expect(answer(app)).toContainText("Afresh.");
  expect(scripted.prompt()).toContain("Puffins moult.");
  expect(ibid.read("Puffin.md")).toBe("Puffins dig.\n");

  await finished(app);
  scripted.reply("Still gannets.");
  await turns(app).first().getByRole("button", { name: "Regenerate" }).click();
  await expect(turns(app).first()).toContainText("Still gannets.");
  expect(scripted.prompt()).toContain("Gannets dive.");
  expect(scripted.prompt()).not.toContain("Puffins moult.");
});

test("a draft survives a failed send, a re-dock and detaching", async ({ app }) => {
  await app.route("**/turns", (route) => route.abort(), { times: 1 });
  await send(app, QUESTION);
  await expect(toast(app, "cannot be reached")).toBeVisible();
  await choose(app, "Move the chat", "bottom");
  await expect(box(app)).toHaveValue(QUESTION);

  const opened = app.waitForEvent("popup");
  await choose(app, "Move the chat", "own window");
  const popup = await opened;
  await expect(box(popup)).toHaveValue(QUESTION);
  await box(popup).press("Enter");
  await finished(popup);
  await box(popup).fill("Next");
  await popup.close({ runBeforeUnload: true });
  await expect(turns(app)).toContainText([QUESTION]);
  await expect(box(app)).toHaveValue("Next");
});

test("the model is picked here, a remote one is announced, and AI can be off", async ({
  ibid,
  scripted,
  app,
}) => {
  const { model } = await ibid.state();
  scripted.reply("Kept for later [1].");
  await ask(app);
  await button(app, /^Model:/).click();
  await app.getByRole("option", { name: "No model" }).click();
  await expect(button(app, "Model: No model")).toBeVisible();

  // The same scripted server, under a name that marks a model as backed by a cloud.
  await ibid.api("PUT", "/model", { name: `${model?.name}:cloud` });
  await expect(app.locator(".chat-strip", { hasText: "sent off this machine" })).toBeVisible();

  await ibid.api("PUT", "/settings/ai", { value: "off" });
  await expect(app.locator(".chat-strip")).toContainText("AI is off");
  await expect(box(app)).toBeHidden();
  await expect(answer(app)).toContainText("Kept for later");
});

test.describe("with the built-in runtime", () => {
  test.use({ realModels: true });

  test("the chat answers during indexing, and says how far that is", async ({
    ibid,
    scripted,
    app,
  }) => {
    const tides = (n: number) => `Buoy ${n} lies where the tide turns late. `.repeat(20);
    for (let n = 0; n < 3000; n++) ibid.write(`Buoys/${n}.md`, tides(n));
    const strip = app.locator(".chat-working");
    await expect(strip).toContainText(/^Building vectors · [\d,]+ of [\d,]+.*ask meanwhile/);
    scripted.reply("Meanwhile [1].");
    await ask(app);
    await expect(answer(app)).toContainText("Meanwhile");
    expect(scripted.prompt()).toContain("Billing");
    await expect(strip.getByRole("progressbar")).toBeVisible();
    await ibid.api("PATCH", `/vaults/${ibid.vault}`, { paused: true });
    await expect(strip).toBeHidden();
  });

  test("a real local model answers with citations", async ({ ibid, app }) => {
    test.setTimeout(600_000);
    const name = "HuggingFaceTB/SmolLM2-135M-Instruct";
    await ibid.api("POST", "/download", { source: name });
    const stillRunning = async () => {
      const { download } = await ibid.state();
      return download?.error ?? download?.source;
    };
    await expect.poll(stillRunning, { timeout: 400_000 }).toBeUndefined();
    await button(app, /^Model:/).click();
    await app.getByRole("combobox", { name: "Find a model" }).fill("SmolLM2-135M");
    await app.keyboard.press("Enter");
    await expect(button(app, /^Model: SmolLM2/i)).toBeVisible();
    await send(app, QUESTION);
    await expect(turns(app).locator(".chat-usage")).toContainText(
      /SmolLM2.*[1-9]\d* in · [1-9]\d* out/i,
      { timeout: 150_000 },
    );
    await expect(answer(app)).toContainText(/\w+ \w+/);
    await button(app, /^\d+ (source|passage)/).click();
    await turns(app).locator(".chat-source").first().click();
    await expect(app.locator("mark.passage").first()).toBeInViewport();
  });
});
