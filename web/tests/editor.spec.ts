import type { Page } from "@playwright/test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, openByName, test, type Ibid } from "./fixtures.ts";

const NOTE = "Scratch.md";
const source = (page: Page) => page.getByRole("textbox", { name: /^Source of/ });
const click = (page: Page, name: string) =>
  page.getByRole("button", { name, exact: true }).last().click();
const onDisk = (ibid: Ibid, path = NOTE) => expect.poll(() => ibid.read(path), { intervals: [50] });

async function edit(page: Page, ibid: Ibid, text: string) {
  await ibid.add(NOTE, text);
  await openByName(page, "Scratch");
  await page.keyboard.press("ControlOrMeta+e");
  await expect(source(page)).toBeFocused();
}

async function append(page: Page, text: string) {
  await source(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

test("typing is saved as the file was written, and outside changes come in", async ({
  app,
  ibid,
}) => {
  await edit(app, ibid, "\uFEFFone\r\ntwo\r\n");
  await append(app, "three\nfour");
  await onDisk(ibid).toBe("\uFEFFone\r\ntwo\r\nthree\r\nfour");

  ibid.write(NOTE, "from outside\n");
  await expect(source(app)).toHaveText("from outside");
  await expect(app.getByRole("alert")).toBeHidden();
  await append(app, "See ");
  await app.keyboard.type("[[Pilo");
  await app.getByRole("option", { name: /Pilot/ }).click();
  await app.keyboard.press("ControlOrMeta+e");
  await expect(app.locator(".reader").getByRole("link", { name: "Pilot" })).toBeVisible();
  expect(ibid.read(NOTE)).toBe("from outside\nSee [[Pilot]]");

  await app.keyboard.press("Alt+n");
  await app.keyboard.type("scratch\n");
  await expect(app.getByRole("dialog").getByRole("alert")).toBeVisible();
  await app.getByLabel("Name", { exact: true }).fill("Ideas/First");
  await app.keyboard.press("Enter");
  await expect(app.getByRole("textbox", { name: "Source of First.md" })).toBeFocused();
  await app.keyboard.type("new");
  await app.keyboard.press("ControlOrMeta+s");
  await onDisk(ibid, "Ideas/First.md").toBe("new");
});

test("a conflict loses neither side", async ({ app, ibid }) => {
  await edit(app, ibid, "start");
  /** Holds the save back until the file has been changed from outside. */
  const collide = async (mine: string, outside: () => void) => {
    const saving = Promise.withResolvers<undefined>();
    await app.route(/\/note\?/, (route) => saving.promise.then(() => route.continue()));
    await append(app, mine);
    outside();
    saving.resolve(undefined);
    await expect(app.getByRole("alert")).toContainText("while you were editing");
    await app.unrouteAll({ behavior: "wait" });
  };

  await collide(" mine", () => ibid.write(NOTE, "theirs"));
  expect(ibid.read(NOTE)).toBe("theirs");
  await click(app, "Compare");
  await expect(app.getByLabel("Differences")).toContainText(/theirs.*start mine/);
  await expectAccessible(app);
  await click(app, "Keep mine");
  await onDisk(ibid).toBe("start mine");
  await click(app, "Undo");
  await onDisk(ibid).toBe("theirs");

  await collide(" again", () => ibid.write(NOTE, "second"));
  await click(app, "Take theirs");
  await expect(source(app)).toHaveText("second");

  await collide(" kept", () => rmSync(join(ibid.root, NOTE)));
  await click(app, "Save it here again");
  await expect(app.getByRole("contentinfo")).toContainText("Saved");
  expect(ibid.read(NOTE)).toBe("second kept");

  await collide(" too", () => ibid.write(NOTE, "third"));
  await click(app, "Save mine as a copy");
  await expect(app.getByRole("tab", { selected: true })).toHaveText("Scratch (my version)");
  expect(ibid.read("Scratch (my version).md")).toBe("second kept too");
  expect(ibid.read(NOTE)).toBe("third");
});

test("text typed while the server is away is saved when it is back", async ({
  app,
  ibid,
  context,
}) => {
  await edit(app, ibid, "start");
  const layout = () => ibid.api("GET", "/layout");
  await expect.poll(layout).toMatchObject({ tabs: [{ editing: true }] });
  await ibid.stop();
  await append(app, " offline");
  await expect(app.getByText("this page will reconnect")).toBeVisible();
  await expect(app.getByText("Not saved yet")).toBeVisible();
  await app.keyboard.press("Alt+w");
  await expect(source(app)).toHaveText("start offline");

  const warning = app.waitForEvent("dialog");
  await app.close({ runBeforeUnload: true });
  expect((await warning).type()).toBe("beforeunload");
  await (await warning).accept();

  await ibid.start();
  const again = await context.newPage();
  await again.goto(ibid.url);
  await onDisk(ibid).toBe("start offline");
});
