// The sidebar's topics.
import { expect, expectAccessible, test } from "./fixtures.ts";

test("topics follow the notes, and lead to them", async ({ ibid, app }) => {
  await app.getByRole("button", { name: "Topics", exact: true }).click();
  const rows = app.locator(".topic-row");
  await expect(rows.nth(2)).toBeVisible();

  for (const name of ["Swarming", "Feeding", "Wintering", "Harvest"]) {
    await ibid.add(
      `${name}.md`,
      `# ${name} bees\n\nThe bees fill the hive with honey and pollen.\n`,
    );
  }
  await app.getByLabel("Filter the topics").fill("BEES");
  await expect(rows).toHaveText([/^Bees.*4/]);
  await expectAccessible(app);

  await rows.click();
  await expect(app.getByRole("list", { name: "Keywords" })).toContainText("honey");
  await app.locator(".panel").getByRole("button", { name: "Wintering bees", exact: true }).click();
  await expect(app.getByRole("tab", { selected: true })).toContainText("Wintering");
  await app.getByRole("button", { name: "Ask about these notes" }).click();
  await expect(
    app
      .locator(".chat")
      .getByText(/Swarming|4 notes/)
      .first(),
  ).toBeVisible();
  await app.getByRole("button", { name: "All topics" }).click();
  await expect(rows).toBeVisible();
});
