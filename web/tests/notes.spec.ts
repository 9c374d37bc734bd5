import { rmSync } from "node:fs";
import { join } from "node:path";
import { box } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

test("the tree, tabs and backlinks work by keyboard", async ({ app, ibid }) => {
  const row = (name: string) => app.getByRole("treeitem", { name, exact: true });
  const press = async (...keys: string[]) => {
    for (const key of keys) await app.keyboard.press(key);
  };
  await row("Home").waitFor();
  await press("Alt+l", "h", "ArrowRight");
  await expect(row("Home")).toHaveAttribute("aria-expanded", "true");
  await press("ArrowRight", "ArrowDown", "ArrowDown", "Enter");
  await expect(app.getByRole("tab")).toHaveText(["Allotment"]);
  await press("ArrowDown", "ControlOrMeta+Enter");
  await expect(app.getByRole("tab")).toHaveText(["Allotment", "Home tasks"]);

  await press("Shift+F10");
  await expect(app.getByRole("menu")).toBeVisible();
  await press("a", "Enter");
  await expect(app.locator(".chat-bottom")).toContainText("Home tasks");

  await openByName(app, "Billing database");
  await expect(row("Billing database")).toHaveAttribute("aria-selected", "true");
  await expect(app.locator(".properties")).toContainText("owner");
  await app.getByRole("button", { name: /backlinks/ }).press("Enter");
  await expectAccessible(app);
  await app
    .getByRole("group", { name: "Backlinks" })
    .getByRole("button", { name: /^Billing API/ })
    .first()
    .press("Enter");
  await expect(app.getByRole("tab", { selected: true })).toHaveText("Billing API");
  await press("Alt+Comma");
  await expect(app.getByRole("tab", { selected: true })).toHaveText("Billing database");
  await press("Alt+w");
  await expect(app.getByRole("tab")).toHaveText(["Allotment"]);

  await row("Pilot").dragTo(box(app));
  await expect(app.locator(".chat-bottom")).toContainText("Pilot");

  rmSync(join(ibid.root, "Home/Allotment.md"));
  await expect(app.getByText("This note cannot be opened")).toBeVisible();
  await expect(row("Allotment")).toBeHidden();
});

test("a large folder draws only the rows in view", async ({ app, ibid }) => {
  for (let n = 1; n < 1500; n++) ibid.write(`Many/Note ${n}.md`, `Number ${n}`);
  await ibid.add("Many/Note 1500.md", "The last");
  await app.getByRole("treeitem", { name: "Many" }).click();
  await app.keyboard.type("note 1500");
  await expect(app.getByRole("treeitem", { name: "Note 1500" })).toBeInViewport();
  expect(await app.getByRole("treeitem").count()).toBeLessThan(80);
});

test("search follows each key and opens the passage", async ({ app, ibid }) => {
  await ibid.add(
    "Odd #1 100% 🚢.md",
    "\uFEFF---\r\nkind: é\r\n---\r\nÄpfel 🚢 first.\r\n\r\nThe zeppelin docks.\r\n",
  );
  await ibid.add(
    "log.txt",
    `Äpfel 🚢\r\n\r\n${"Nothing happened here.\r\n\r\n".repeat(300)}A quokka passed by.\r\n`,
  );
  await app.keyboard.press("ControlOrMeta+Shift+f");
  await app.keyboard.type("zeppel");
  await expect(app.getByRole("option").locator("mark")).toHaveText(["zeppelin"]);
  await app.keyboard.press("Enter");
  await expect(app.locator(".reader mark").last()).toHaveText("The zeppelin docks.");
  await expectAccessible(app);

  ibid.write(
    "Odd #1 100% 🚢.md",
    "Other words now stand at the bytes where the passage was. ".repeat(3),
  );
  await expect(app.locator(".reader")).toContainText("Other words");
  await expect(app.locator(".reader mark")).toHaveCount(0);

  await app.keyboard.press("Escape");
  await app.keyboard.type("quokka");
  await app.keyboard.press("Enter");
  await expect(app.locator(".cm-content mark").last()).toHaveText("A quokka passed by.");
  await expect(app.locator(".cm-content mark").last()).toBeInViewport();
  await expect(app.locator(".cm-content")).toHaveAttribute("aria-readonly", "true");

  await app.getByRole("combobox", { name: "Search the notes" }).fill("xqzzy");
  await expect(app.getByText("No note matches.")).toBeVisible();
});

test("the switcher asks, and a selection is explained or quoted", async ({ scripted, app }) => {
  scripted.reply("Twice a day [1].");
  await app.keyboard.press("ControlOrMeta+o");
  await app.keyboard.type("?How much dry food does Pilot get?");
  await expectAccessible(app);
  await app.keyboard.press("Enter");
  await expect(app.locator(".chat-footer")).toBeVisible();
  expect(scripted.prompt()).toContain("How much dry food does Pilot get?");

  await openByName(app, "Pilot");
  await app.locator(".reader").getByText("terrified of fireworks").click({ clickCount: 3 });
  await app.getByRole("button", { name: "Explain", exact: true }).click();
  await expect(app.locator(".chat-footer")).toHaveCount(2);
  expect(scripted.prompt()).toContain("terrified of fireworks");

  await app.keyboard.press("ControlOrMeta+e");
  await expect(app.locator(".cm-content")).toBeFocused();
  for (const key of ["ArrowDown", "ArrowDown", "Shift+End", "Alt+a"]) await app.keyboard.press(key);
  await expect(app.locator(".chat-bottom")).toContainText("Our dog, a grey lurcher");
  await expect(box(app)).toBeFocused();
});
