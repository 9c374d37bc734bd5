import type { Page } from "@playwright/test";
import { ask, box } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

async function command(page: Page, words: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type(`${words}\n`);
}

const boxOf = async (page: Page, selector: string) =>
  (await page.locator(selector).boundingBox()) ?? { x: NaN, y: NaN, width: NaN, height: NaN };

test("the chat docks in three places, and the layout is remembered", async ({ app, ibid }) => {
  expect(app.url()).not.toContain("token");
  await openByName(app, "Pilot");
  const before = await boxOf(app, ".chat-pane");
  await app.getByRole("separator", { name: "Width of the chat" }).press("ArrowLeft");
  await expect.poll(async () => (await boxOf(app, ".chat-pane")).width).toBe(before.width + 24);
  await app.getByRole("separator", { name: "Width of the sidebar" }).hover();
  await app.mouse.down();
  await app.mouse.move(333, 400);
  await app.mouse.up();

  await command(app, "chat main");
  await expect(app.getByRole("tab", { selected: true })).toHaveText("Chat");
  await app.getByRole("tab", { name: "Chat" }).press("ArrowRight");
  await expect(app.locator(".reader")).toContainText("lurcher");

  await command(app, "dock bottom");
  await command(app, "theme dark");
  await expect(app.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect.poll(() => ibid.api("GET", "/layout")).toMatchObject({ dock: "bottom" });
  await app.reload();
  await expect(app.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(app.locator(".reader")).toContainText("lurcher");
  expect((await boxOf(app, ".sidebar")).width).toBe(333);
  const note = await boxOf(app, ".note-pane");
  expect((await boxOf(app, ".chat-pane")).y).toBeCloseTo(note.y + note.height);
});

test("the chat detaches, still works with the notes, and comes back", async ({ app }) => {
  await ask(app, "How much dry food does Pilot get?");
  const opening = app.waitForEvent("popup");
  await command(app, "own window");
  const chat = await opening;
  await expect(app.locator(".chat")).toBeHidden();
  await expect(chat.getByRole("contentinfo")).toContainText("Stays on this machine");

  await chat.locator(".chat-turn .markdown").getByRole("button").first().click();
  await expect(app.locator(".reader mark").first()).toContainText("dry food");
  await app.getByRole("button", { name: "More for this note" }).click();
  await app.getByRole("menuitem", { name: "Add to the chat" }).click();
  await expect(chat.locator(".chat-bottom")).toContainText("Pilot");

  await box(chat).fill("half a question");
  await chat.getByRole("button", { name: "Return to the main window" }).click();
  await expect(box(app)).toHaveValue("half a question");
  await expect(app.locator(".chat-turn")).toHaveCount(1);
});

test("a narrow window shows one pane at a time", async ({ app }) => {
  await app.setViewportSize({ width: 400, height: 720 });
  await expect(box(app)).toBeInViewport({ ratio: 1 });
  await app.getByRole("button", { name: "Show the sidebar" }).click();
  await expect(app.getByRole("tree")).toBeFocused();
  await expectAccessible(app);
  await app.getByRole("treeitem", { name: "Ontology" }).click();
  await expect(app.getByRole("tree")).toBeHidden();
  await expect(app.locator(".reader")).toBeInViewport({ ratio: 1 });
  await expect(app.getByText("Stays on this machine")).toBeInViewport({ ratio: 1 });
  for (const keys of ["Alt+q", "Alt+g"]) await app.keyboard.press(keys);
  await app.getByRole("tab", { name: "Ontology" }).click();
  await app.keyboard.press("Alt+q");
  for (const name of ["Query", "Chat"]) {
    await expect(app.getByRole("tab", { name })).toBeInViewport({ ratio: 0.9 });
  }
  await app.keyboard.press("ControlOrMeta+j");
  await expect(box(app)).toBeFocused();
});

test("more windows than the browser has connections all stay live", async ({
  app,
  ibid,
  context,
}) => {
  let last = app;
  for (let n = 0; n < 6; n++) {
    last = await context.newPage();
    await last.goto(ibid.url);
  }
  await app.close();
  ibid.write("Arrived.md", "new");
  await expect(last.getByRole("treeitem", { name: "Arrived" })).toBeVisible();
});
