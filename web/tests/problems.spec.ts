import { ask } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const OLD = "---\ndate: 2026-01-05\n---\n# Mooring\n\nThe Zeppelin timeout is half an hour.\n";
const NEW = "---\ndate: 2026-08-02\n---\n# Hangar\n\nWe set the Zeppelin timeout to 45 min.\n";

test("a contradiction is shown, settled, dismissed and marked in chat", async ({ app, ibid }) => {
  ibid.write("Zeppelin.md", "# Zeppelin\n");
  ibid.write("Mooring.md", OLD);
  await ibid.add("Hangar.md", NEW);
  await openByName(app, "Hangar");
  const strip = app.getByRole("region", { name: "Contradictions" });
  await expect(strip).toContainText(/Aug 2, 2026.*45 min.*Mooring.*Jan 5, 2026.*half an hour/);

  await ask(app, "What is the Zeppelin timeout?");
  await app.getByRole("button", { name: "Your notes disagree" }).click();
  await expect(app.getByRole("button", { name: /^Hangar says 45 min/ })).toBeVisible();
  await app.getByRole("button", { name: "Problems" }).click();
  await expect(app.getByRole("option", { name: /Zeppelin/ })).toBeVisible();
  await expectAccessible(app);

  await strip.getByRole("button", { name: "The other is newer" }).click();
  await expect(strip).toBeHidden();
  expect(ibid.read("Mooring.md")).toMatch(/supersedes:.*Hangar/s);
  await app.getByRole("button", { name: "Undo" }).click();
  await strip.getByRole("button", { name: "Dismiss" }).click();
  await expect(strip).toBeHidden();
  expect([ibid.read("Mooring.md"), ibid.read("Hangar.md")]).toEqual([OLD, NEW]);

  await app.getByRole("button", { name: /^Dismissed/ }).click();
  await app.getByRole("option", { name: /Restore/ }).click();
  await expect(strip).toBeVisible();
});

test("the panel draws a few of thousands of rows, and opens a link's place", async ({
  app,
  ibid,
}) => {
  const links = Array.from({ length: 3000 }, (_, n) => `[[Lost ${n}]]`);
  await ibid.add("Many.md", links.join(" "));
  await ibid.add("One.md", "Some words.\n\nSee [[Zz nowhere]].\n");
  await app.getByRole("button", { name: "Problems" }).click();
  await app.getByRole("button", { name: /^Broken links\s*3,0/ }).click();
  expect(await app.getByRole("option").count()).toBeLessThan(60);
  await app.getByRole("combobox", { name: "Filter the problems" }).fill("zz now");
  await app.keyboard.press("Enter");
  await expect(app.locator(".reader mark")).toContainText(["Zz nowhere"]);
});
