// The help, answers from it, and links into the app.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { answer, ask, box, button, finished, toast, turns } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const help = (page: Page) => page.getByRole("dialog", { name: "Help" });
const heading = (page: Page, name: string) =>
  help(page).getByRole("heading", { name, exact: true });

test("the help has contents, a search and links between its pages", async ({ app }) => {
  await app.keyboard.press("F1");
  await help(app)
    .getByRole("article")
    .getByRole("link", { name: "the app", exact: true })
    .first()
    .click();
  await expect(heading(app, "Folders and models")).toBeInViewport();
  await help(app).getByRole("button", { name: "MCP", exact: true }).click();
  await help(app).getByRole("button", { name: "Conformance" }).click();
  await expect(heading(app, "Conformance")).toBeInViewport();
  await help(app).getByRole("searchbox").fill("freedeskt");
  await app.keyboard.press("Enter");
  await expect(heading(app, "The trash")).toBeInViewport();
  await expectAccessible(app);
  await help(app).getByRole("button", { name: "Back", exact: true }).click();
  await expect(heading(app, "Conformance")).toBeInViewport();
  await help(app).getByRole("button", { name: "Ask about this" }).click();
  await expect(box(app)).toHaveValue("/help mcp#conformance ");
});

test("an answer from the docs has a badge, and links only to what was read", async ({
  scripted,
  app,
}) => {
  scripted.reply(
    "Choose Make searchable in the app [1]. [Scans](ibid://help/documents#scans) ",
    "[Made up](ibid://help/scanners) [Site](https://example.invalid/ibid)",
  );
  await ask(app, "How do I make a scanned PDF searchable?");
  await expect(button(app, "Docs")).toBeVisible();
  await expect(answer(app).getByRole("link")).toHaveText(["Scans"]);
  await answer(app)
    .getByRole("button", { name: /^Source/ })
    .first()
    .click();
  await expect(help(app).locator(".passage").first()).toBeInViewport();
  await app.keyboard.press("Escape");

  scripted.reply("Your notes do not say.");
  await button(app, "Search my notes instead").click();
  await expect(answer(app)).toContainText("Your notes do not say.");
  await expect(button(app, "Docs")).toBeHidden();
});

test("/help offers sections, and attaches the one that is picked", async ({ app }) => {
  await box(app).fill("/help the tra");
  await app.getByRole("option", { name: /^The trash/ }).click();
  await expect(box(app)).toHaveValue("/help undo#the-trash ");
  await app.keyboard.type("where is it on macOS?");
  await app.keyboard.press("Enter");
  await expect(answer(app)).toContainText("~/.Trash");
  await finished(app);
  await turns(app).getByRole("group", { name: "In the help" }).getByRole("button").first().click();
  await expect(heading(app, "The trash")).toBeInViewport();
});

test("links in a note act on a click, and a new note is shown first", async ({ ibid, app }) => {
  await ibid.add(
    "Launchpad.md",
    `[Boat](ibid://new?name=Ideas/Boat&text=%23%20Boat%0AA%20skiff.) [Lost](ibid://open?file=Lost.md)
<a href="ibid://open?file=Allotment">Garden</a> ibid://settings/models`,
  );
  await openByName(app, "Launchpad");
  const link = (name: string) => app.getByRole("link", { name, exact: true });
  await link("Lost").click();
  await expect(toast(app, "no file Lost.md")).toBeVisible();
  await link("ibid://settings/models").click();
  await expect(
    app.getByRole("dialog").getByRole("heading", { name: "Models" }).first(),
  ).toBeVisible();
  await app.keyboard.press("Escape");

  await link("Boat").click();
  await expect(app.getByRole("dialog")).toContainText("A skiff.");
  expect(existsSync(join(ibid.root, "Ideas"))).toBe(false);
  await app.getByRole("button", { name: "Create", exact: true }).click();
  await expect(app.getByRole("tab", { name: "Boat", selected: true })).toBeVisible();
  expect(ibid.read("Ideas/Boat.md")).toBe("# Boat\nA skiff.");

  await app.getByRole("tab", { name: "Launchpad" }).click();
  await link("Boat").click();
  await expect(toast(app, "exists already")).toBeVisible();
  await link("Garden").click();
  await expect(app.getByRole("tab", { name: "Allotment", selected: true })).toBeVisible();
});
