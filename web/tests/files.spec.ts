import type { Page } from "@playwright/test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./fixtures.ts";

/** Until the function that it returns is called. */
async function holdSaves(app: Page) {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await app.route("**/note?*", async (route) => {
    if (route.request().method() === "PUT") await held;
    await route.continue();
  });
  return release;
}

test("a rename takes along the tab, the chip and what is being typed", async ({ app, ibid }) => {
  const row = (name: string) => app.getByRole("treeitem", { name, exact: true });
  await ibid.add("Index.md", "See [[Sketch]].\n");
  await ibid.add("Sketch.md", "First.\n");
  await row("Sketch").click({ button: "right" });
  await app.getByRole("menuitem", { name: "Add to the chat" }).click();
  await row("Sketch").click();
  await app.getByRole("tree").press("F2");
  await app.getByLabel("New name").fill("index");
  await app.keyboard.press("Enter");
  await expect(app.getByText("Index.md already exists")).toBeVisible();
  await app.getByLabel("New name").fill("Design");
  await app.keyboard.press("Enter");
  await expect(app.getByRole("tab", { name: "Design" })).toBeVisible();
  await expect(
    app.locator(".chat-pane").getByRole("button", { name: /^Remove Design/ }),
  ).toBeVisible();
  expect(ibid.read("Index.md")).toBe("See [[Design]].\n");

  // Saves are held back, so that the text is still unsaved when another client renames the note.
  const release = await holdSaves(app);
  await app.keyboard.press("ControlOrMeta+e");
  await expect(app.locator(".cm-content")).toBeFocused();
  await app.keyboard.type("Before ");
  const moves = [{ from: "Design.md", to: "Done/Final.md" }];
  await ibid.api("POST", `/vaults/${ibid.vault}/files/move`, { moves });
  await expect(app.getByRole("tab", { name: "Final" })).toBeVisible();
  await expect(app.locator(".cm-content")).toBeFocused();
  await app.keyboard.type("and after. ");
  release();
  await expect.poll(() => ibid.read("Done/Final.md")).toBe("Before and after. First.\n");
  expect(existsSync(join(ibid.root, "Design.md"))).toBe(false);
});

test("notes are selected, dragged, ordered, pinned, deleted and restored", async ({
  app,
  ibid,
}) => {
  const row = (name: string) => app.getByRole("treeitem", { name, exact: true });
  const choose = async (name: string, item: string) => {
    await row(name).click({ button: "right" });
    await app.getByRole("menuitem", { name: item }).click();
  };
  const has = (path: string) => expect.poll(() => existsSync(join(ibid.root, path)));
  await ibid.add("Zinc.md", "Zn\n");
  await ibid.add("Zircon.md", "Zr\n");
  await choose("demo", "New folder here");
  await app.getByLabel("Name", { exact: true }).fill("Zoo");
  await app.keyboard.press("Enter");
  await row("Zinc").click();
  await row("Zircon").click({ modifiers: ["ControlOrMeta"] });
  await expect(app.getByText("2 selected")).toBeVisible();
  await row("Zinc").dragTo(row("Zoo"));
  await has("Zoo/Zircon.md").toBe(true);
  await expect(row("Zinc")).toHaveAttribute("aria-level", "3");
  await expect(row("Zircon")).toHaveAttribute("aria-selected", "true");
  await app.getByRole("button", { name: "Clear the selection" }).click();

  await row("Zircon").dragTo(row("Zinc"), { targetPosition: { x: 80, y: 3 } });
  await expect(row("Zircon")).toHaveAttribute("aria-posinset", "1");
  await choose("Zoo", "Choose an icon");
  await app.getByRole("button", { name: "🔬" }).click();
  await expect(row("Zoo")).toContainText("🔬");
  await choose("Zinc", "Pin");
  await choose("Zinc", "Move to");
  await app.getByRole("combobox", { name: "Folder" }).fill("Metals");
  await app.keyboard.press("Enter");
  await has("Metals/Zinc.md").toBe(true);
  await expect(app.getByRole("list", { name: "Pinned" })).toHaveText("Zinc");
  await choose("Zircon", "Duplicate");
  await expect(app.getByRole("tab", { name: /Zircon./ })).toBeVisible();

  await row("Zinc").click();
  await app.getByRole("tree").press("Delete");
  await expect(app.getByRole("tab", { name: "Zinc" })).toBeHidden();
  await app.locator(".toast", { hasText: "to the trash" }).getByText("Undo").click();
  await expect(app.getByRole("tabpanel", { name: "Zinc" })).toContainText("Zn");
  await choose("Zoo", "Delete");
  await has("Zoo").toBe(false);
  await choose("demo", "Recently deleted");
  await app.getByRole("button", { name: "Restore Zircon", exact: true }).click();
  await has("Zoo/Zircon.md").toBe(true);
  await expectAccessible(app);
});

test("links mended under unsaved text lose neither the text nor the mending", async ({
  app,
  ibid,
}) => {
  await ibid.add("Index.md", "See [[Sketch]].\n");
  await ibid.add("Sketch.md", "First.\n");
  await app.getByRole("treeitem", { name: "Index", exact: true }).click();
  await expect(app.getByRole("tabpanel", { name: "Index" })).toContainText("Sketch");
  const release = await holdSaves(app);
  await app.keyboard.press("ControlOrMeta+e");
  await expect(app.locator(".cm-content")).toBeFocused();
  await app.keyboard.type("Typed. ");
  const moves = [{ from: "Sketch.md", to: "Design.md" }];
  await ibid.api("POST", `/vaults/${ibid.vault}/files/move`, { moves });
  release();
  await expect(app.getByText("changed elsewhere while you were editing")).toBeVisible();
  await app.getByRole("button", { name: "Save mine as a copy" }).click();
  await expect(app.getByRole("tab", { name: "Index (my version)" })).toBeVisible();
  expect(ibid.read("Index (my version).md")).toBe("Typed. See [[Sketch]].\n");
  expect(ibid.read("Index.md")).toBe("See [[Design]].\n");
});
