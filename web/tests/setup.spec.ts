import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ask, box } from "./chatting.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";
import { ScriptedModel } from "./scripted.ts";

test.describe("the first run", () => {
  test.use({ registered: false });

  test("leads from a folder and a model to an answer", async ({ app, ibid }) => {
    await app.getByRole("button", { name: "Add a folder" }).press("Enter");
    const path = app.getByRole("textbox", { name: "Folder" });
    await app.getByRole("button", { name: "demo" }).waitFor();
    await app.keyboard.type("nowhere\n");
    await expect(app.getByRole("dialog").getByRole("alert")).toContainText("nowhere");
    await path.fill(ibid.root.slice(0, -2));
    for (const key of ["ArrowDown", "Enter"]) await app.keyboard.press(key);
    await expect(path).toHaveValue(`${ibid.root}/`);
    await app.keyboard.press("Enter");
    await expect(app.getByText(/^[1-9]\d+ notes$/)).toBeVisible();

    await app.getByRole("button", { name: /^Download qwen/ }).click();
    await expect(app.getByRole("alert")).toContainText("IBID_OFFLINE");
    await app.getByText("Another model or server").click();
    await expectAccessible(app);

    const model = new ScriptedModel();
    model.reply("Priya Raman does [1].");
    await app.getByLabel("On an OpenAI-compatible server").fill(await model.start());
    await app.keyboard.press("Enter");
    await expect(app.getByRole("radio", { name: /scripted/ })).toBeChecked();
    await app.getByRole("button", { name: "Open my notes" }).press("Enter");
    await expect(box(app)).toBeFocused();
    await ask(app);
    await expect(app.locator(".chat-turn")).toContainText("Priya Raman does");
    model.stop();
  });
});

test("folders are added, paused, reconnected and removed", async ({ app, ibid }) => {
  await ask(app);
  mkdirSync(`${ibid.root}-second`);
  writeFileSync(`${ibid.root}-second/Other.md`, "Another vault");
  await ibid.api("POST", "/vaults", { root: `${ibid.root}-second` });
  await expect(app.getByRole("treeitem", { name: "Other" })).toBeVisible();

  await app.getByRole("treeitem", { name: "demo-second" }).click({ button: "right" });
  await app.getByRole("menuitem", { name: "Pause indexing" }).click();
  await app.getByRole("button", { name: "Resume indexing" }).click();
  await expect(app.getByRole("button", { name: "Resume indexing" })).toBeHidden();

  renameSync(ibid.root, `${ibid.root}-moved`);
  await app.getByRole("button", { name: "Reconnect" }).click();
  await app.getByRole("textbox", { name: "Folder" }).fill(`${ibid.root}-moved`);
  await app.keyboard.press("Enter");
  await expect(app.getByRole("treeitem", { name: "demo-moved" })).toBeVisible();
  await expect(app.getByRole("treeitem", { name: "Ontology" })).toBeVisible();
  await app.keyboard.press("Alt+h");
  await expect(app.locator(".chat-saved")).toContainText("billing database");

  await app.keyboard.press("ControlOrMeta+Comma");
  await app.getByRole("button", { name: "Folders", exact: true }).click();
  await app.getByRole("button", { name: "Remove demo-second" }).click();
  await app.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(app.locator(".tree")).not.toContainText("Other");
});

test("AI is turned off, and a bad setting is refused", async ({ app }) => {
  await ask(app);
  await app.keyboard.press("ControlOrMeta+Comma");
  await app.getByRole("switch", { name: "Use AI" }).press("Space");
  await expect(app.locator(".status-bar")).toContainText("AI off");
  await expectAccessible(app);
  await app.getByRole("button", { name: "Advanced" }).press("Enter");
  await app.getByLabel("Steps of a task").fill("many");
  await app.keyboard.press("Enter");
  await expect(app.getByRole("dialog").getByRole("alert")).toContainText("whole number");
  await app.keyboard.press("Escape");
  await expect(box(app)).toBeHidden();
  await expect(app.locator(".chat-turn")).toHaveCount(1);
});

test("a download shows its progress, and a remote model its warning", async ({ ibid, page }) => {
  const files = [{ type: "file", path: "model-Q8_0.gguf", size: 8e6 }];
  const hub = createServer(({ url = "" }, response) => {
    if (!url.includes("/example/")) response.writeHead(404).end();
    else if (url.endsWith(".gguf"))
      response.writeHead(200, { "Content-Length": 8e6 }).write(Buffer.alloc(4e6));
    else response.end(JSON.stringify(url.includes("/tree/") ? files : { sha: "1" }));
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  await ibid.stop();
  ibid.env.HF_ENDPOINT = `http://127.0.0.1:${(hub.address() as AddressInfo).port}`;
  ibid.env.IBID_OFFLINE = ibid.env.HF_TOKEN = undefined;
  await ibid.start();
  await page.goto(ibid.url);

  await page.getByRole("button", { name: "Stays on this machine" }).click();
  await page.getByRole("button", { name: "Models", exact: true }).click();
  await page.getByText("Another model or server").click();
  await page.getByLabel("Hugging Face").fill("example/model");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("4 MB of 8 MB");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByRole("dialog").getByRole("progressbar")).toBeHidden();
  hub.close().closeAllConnections();

  const model = new ScriptedModel();
  await page.getByLabel("On an OpenAI-compatible server").fill(`${await model.start()}:cloud`);
  await page.keyboard.press("Enter");
  await expect(page.locator(".status-bar")).toContainText("Leaves this machine");
  model.stop();
});

test("a page without the token says how to get in", async ({ page, ibid }) => {
  await page.goto(new URL(ibid.url).origin);
  await expect(page.getByRole("alert")).toContainText("no valid access token");
});
