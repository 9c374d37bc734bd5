import type { Page } from "@playwright/test";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { answer, ask, button, finished, send } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const card = (page: Page) => page.locator(".request");
const press = (page: Page, name: string) =>
  card(page).getByRole("button", { name, exact: true }).click();

test("a setting is changed by chat, and the others on their screen", async ({ app }) => {
  await send(app, "switch to dark theme");
  await expect(card(app).locator(".setting-change")).toHaveText(/Now.*System.*After.*Dark/);
  await expectAccessible(app);
  await press(app, "Apply");
  await expect(app.locator("html")).toHaveAttribute("data-theme", "dark");
  await answer(app).getByText("the settings").click();

  const settings = app.getByRole("dialog");
  const choose = (group: string, name: string) =>
    settings.getByRole("radiogroup", { name: group }).getByText(name, { exact: true }).click();
  await settings.getByLabel("Font size").fill("19");
  await choose("Font", "Serif");
  await settings.getByRole("button", { name: "Features" }).click();
  await settings.getByRole("switch", { name: "Calendar" }).click();
  await settings.getByRole("switch", { name: /^Topics/ }).click();
  await settings.getByRole("button", { name: "Editor" }).click();
  await choose("Open notes for", "Editing");
  await choose("Indent", "4 spaces");
  await app.keyboard.press("Escape");
  await expect(app.getByRole("button", { name: "Calendar", exact: true })).toBeHidden();
  await expect(app.getByRole("button", { name: "Topics", exact: true })).toBeHidden();
  await expect(answer(app)).toHaveCSS("font-size", "18px");
  await expect(answer(app)).toHaveCSS("font-family", /Charter/);

  await openByName(app, "House");
  await expect(app.locator(".cm-lineWrapping")).toBeVisible();
  await send(app, "show line numbers");
  await press(app, "Apply");
  await expect(app.locator(".cm-lineNumbers")).toBeVisible();
  await app.locator(".cm-line").last().click();
  await app.keyboard.press("Tab");
  expect(await app.locator(".cm-line").last().textContent()).toBe("    ");
});

test("a web search is set up, offered, edited and cited apart", async ({ app }) => {
  const queries: (string | null)[] = [];
  const result = { url: "https://tides.example/oban", title: "Oban", content: "High at 14:05." };
  const service = createServer(({ url = "" }, response) => {
    queries.push(new URLSearchParams(url.split("?")[1]).get("q"));
    response.end(JSON.stringify({ results: [result] }));
  });
  await once(service.listen(0, "127.0.0.1").unref(), "listening");

  await ask(app, "Oban tides quokka?");
  await button(app, "Set up web search…").click();
  const settings = app.getByRole("dialog");
  await settings.getByText("Brave", { exact: true }).click();
  await settings.getByText("SearXNG", { exact: true }).click();
  const address = settings.getByLabel("Address");
  await address.fill(`http://127.0.0.1:${(service.address() as AddressInfo).port}`);
  await Promise.all([app.waitForResponse(/searxng-address/), address.press("Enter")]);
  await settings.getByRole("button", { name: "Check" }).click();
  await expect(settings.getByRole("status")).toHaveText("It works: 1 result.");
  await app.keyboard.press("Escape");

  await button(app, "Search the web").click();
  await expect(card(app).getByLabel("Query")).toHaveValue("Oban tides quokka?");
  await expectAccessible(app);
  await card(app).getByLabel("Query").fill("Oban tides");
  await press(app, "Allow searches");
  await finished(app);
  expect(queries).toEqual(["weather", "Oban tides"]);
  await expect(app.locator(".chat-strip", { hasText: "without asking" })).toContainText("web");
  await button(app, "1 web page").click();
  await expect(app.getByRole("list", { name: "From the web" })).toContainText("tides.example/oban");
  service.close();
});
