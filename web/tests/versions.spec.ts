import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

test("a note's history is compared, restored and forgotten", async ({ app, ibid }) => {
  const first = "# Ferry\r\n\r\nIt leaves at nine.\r\n\r\nBring a coat.\r\n";
  await ibid.add("Ferry.md", first);
  await openByName(app, "Ferry");
  for (const hour of ["ten", "eleven"]) {
    ibid.write("Ferry.md", first.replace("nine", hour));
    await expect(app.getByRole("article")).toContainText(hour);
    await ibid.api("GET", `/vaults/${ibid.vault}/versions?path=Ferry.md`);
  }

  const open = () => app.getByRole("button", { name: "Earlier versions" }).click();
  const history = app.getByRole("dialog", { name: "History of Ferry" });
  await open();
  await expect(history.getByRole("radio", { name: /Changed outside ibid/ })).toHaveCount(2);
  await expect(history.locator("ins")).toHaveText("It leaves at ten.");
  await history.getByRole("radio").first().press("ArrowDown");
  await expect(history.locator("ins")).toHaveText("It leaves at nine.");
  await expect(history.locator("del")).toHaveText("It leaves at eleven.");
  await expectAccessible(app);
  await history.getByRole("button", { name: "Restore" }).click();
  await expect(app.getByRole("article")).toContainText("nine");
  expect(ibid.read("Ferry.md")).toBe(first);

  await open();
  await expect(history.getByRole("radio")).toHaveCount(3);
  await history.getByRole("button", { name: "Forget history…" }).click();
  await app.getByRole("button", { name: "Forget", exact: true }).click();
  await expect(app.getByText("Forgot 3 versions")).toBeVisible();
  await open();
  await expect(history).toContainText("no earlier version");
  expect(ibid.read("Ferry.md")).toBe(first);
});
