import type { Page } from "@playwright/test";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ask, button } from "./chatting.ts";
import { expect, expectAccessible, openByName, test as base } from "./fixtures.ts";

const CARDS = [
  {
    id: "acme/sage",
    name: "Acme Sage",
    context_length: 200_000,
    pricing: { prompt: "0.000003", completion: "0.000015" },
    architecture: { input_modalities: ["text", "image"] },
    supported_parameters: ["tools", "reasoning"],
    reasoning: { supported_efforts: ["low", "high"] },
  },
  { id: "acme/plain", name: "Acme Plain", context_length: 32_768 },
];

/** A provider that only lists its models. It counts as remote, though it is on loopback. */
const test = base.extend<{ provider: { listings: number } }>({
  provider: async ({ ibid }, use) => {
    const provider = { listings: 0 };
    const server = createServer((_, response) => {
      provider.listings++;
      response.end(JSON.stringify({ data: CARDS }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    ibid.env.TEST_API_KEY = "not-a-real-key";
    const where = ["--address", address, "--key-variable", "TEST_API_KEY"];
    await ibid.run("connection", "add", "openrouter", ...where, "--no-check");
    await ibid.stop();
    await ibid.start("--vault", ibid.root);
    await use(provider);
    server.close().closeAllConnections();
  },
});

const option = (app: Page, name: string) => app.getByRole("option", { name });

test("a remote model is found, pinned and picked for one chat", async ({
  scripted,
  provider,
  app,
}) => {
  await button(app, "Model: scripted").click();
  await expect(option(app, "Get its models")).toBeVisible();
  expect([provider.listings, scripted.requests]).toEqual([0, []]);
  await option(app, "Get its models").click();
  await expect(option(app, "Acme Sage")).toContainText("200K context · $3 in, $15 out");
  await expectAccessible(app);

  await app.getByRole("combobox", { name: "Find a model" }).fill("@cloud is:vision");
  await expect(app.getByRole("listbox", { name: "Models" }).getByRole("option")).toHaveCount(1);
  await app.keyboard.press("ControlOrMeta+Enter");
  await expect(app.getByRole("group", { name: "Pinned" })).toContainText("Acme Sage");
  await app.keyboard.press("Enter");
  await expect(button(app, "Model: Acme Sage")).toBeFocused();
  await expect(app.locator(".status-bar")).toContainText("Leaves this machine");

  await button(app, "Model: Acme Sage").click();
  const efforts = app.getByRole("combobox", { name: "Reasoning" }).getByRole("option");
  await expect(efforts).toHaveText(["Default", "Low", "High"]);
  await app.keyboard.press("Escape");
  await button(app, "New chat").click();
  await expect(button(app, "Model: scripted")).toBeVisible();
  await expect(app.locator(".status-bar")).toContainText("Stays on this machine");
});

test("a selection can be rewritten by the chat's own model", async ({ ibid, provider, app }) => {
  void provider;
  await ibid.add("Shed.md", "Rusty spade\n");
  await button(app, /^Model:/).click();
  await option(app, "Get its models").click();
  await option(app, "Acme Sage").click();
  await expect(app.getByRole("dialog")).toBeHidden();
  await openByName(app, "Shed");
  await app.keyboard.press("ControlOrMeta+e");
  await app.locator(".cm-line", { hasText: "Rusty" }).click();
  await app.keyboard.press("Shift+Home");
  await expect(app.getByRole("group", { name: "Selection" })).toContainText("Rewrite");
});

test("what is set for models reaches the prompt, and its share is shown", async ({
  scripted,
  app,
}) => {
  await button(app, /^Model:/).click();
  await button(app, "Manage models").click();
  await app.getByLabel("Custom instructions").fill("Answer in Spanish.");
  await app.getByRole("textbox", { name: /^Context budget/ }).fill("4096");
  await app.keyboard.press("Enter");
  await expectAccessible(app);
  await app.getByLabel("System prompt").fill("Be dry.");
  const saved = app.waitForResponse(
    (response) => response.request().method() === "PATCH" && response.url().includes("models"),
  );
  await app.keyboard.press("Escape");
  await saved;

  scripted.reply("Priya Raman [1].");
  await ask(app);
  expect(scripted.prompt()).toContain("Answer in Spanish.\nBe dry.");
  await button(app, "How the context was spent").click();
  const context = app.getByRole("dialog", { name: "Context" });
  await expect(context).toContainText("4,096 tokens");
  await expect(context).toContainText("Room for the answer1,024");
});
