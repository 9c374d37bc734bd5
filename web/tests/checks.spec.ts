import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Conversation, Kept, Turn } from "../src/api/types.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";

const QUESTION = "When does the zeppelin leave?";
const FACT = "The zeppelin leaves the north mast at nine every morning.";

test("a saved answer shows what became of its citations", async ({ app, ibid }) => {
  await ibid.add("Zeppelin.md", `${FACT}\n`);
  const scope = {
    kind: "vault",
    vaults: [ibid.vault],
    notes: [{ vault: ibid.vault, path: "Zeppelin.md" }],
  };
  const chat = await ibid.api<Conversation>("POST", "/conversations", { scope });
  const turn = await ibid.api<Turn>("POST", `/conversations/${chat.id}/turns`, {
    question: QUESTION,
    scope,
  });
  await expect
    .poll(() => ibid.api("GET", `/conversations/${chat.id}`))
    .toMatchObject({ running: false });
  await ibid.api<Kept>("POST", `/turns/${turn.id}/keep`, { as: "note", name: "Departure" });

  const strip = app.getByRole("region", { name: "Citation checks" });
  const folder = app.getByRole("treeitem", { name: "Answers" });
  const row = app.getByRole("treeitem", { name: "Departure" });
  await folder.click();
  await row.click();
  await expect(strip).toContainText("1 citation intact");
  await expect(row).toHaveAccessibleName(/intact/);

  ibid.write("Zeppelin.md", `A new first paragraph.\n\n${FACT}\n`);
  await expect(strip).toContainText("1 citation moved");

  ibid.write("Zeppelin.md", `${FACT.replace("nine", "eleven")}\n`);
  await expect(strip.locator("del")).toHaveText("nine");
  await expect(strip.locator("ins")).toHaveText("eleven");
  await expect(row).toHaveAccessibleName(/changed/);
  await expect(folder).toHaveAccessibleName(/1 answer to review/);
  await app.getByRole("button", { name: "1 answer to review" }).press("Enter");
  await expect(app.getByRole("treeitem")).toHaveText([/demo/, /Answers/, /Departure/]);
  await expectAccessible(app);

  await strip.getByRole("button", { name: "Ask again" }).press("Enter");
  await expect(app.locator(".chat-turn")).toContainText(/When does the zeppelin leave.*eleven/s);
  await strip.getByRole("button", { name: "Open source" }).press("Enter");
  await expect(app.locator(".reader mark")).toContainText("eleven");

  await row.click();
  rmSync(join(ibid.root, "Zeppelin.md"));
  await strip.getByRole("button", { name: "Check again" }).click();
  await expect(strip).toContainText("1 citation missing");
  await expect(strip).toContainText(FACT);
});
