// Summaries from the menus, and an answer from the vault's topics.
import { answer, ask, button, finished, toast, turns } from "./chatting.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";

test("a folder is planned, summarised and saved", async ({ ibid, scripted, app }) => {
  await ibid.add("Zoo/Sync.md", "We agreed to feed the quagga at noon.\n\n- [ ] Mend the fence\n");
  await app.getByRole("treeitem", { name: "Zoo" }).click({ button: "right" });
  await app.getByRole("menuitem", { name: "Summarise this folder…" }).click();
  await expect(answer(app)).toContainText(/1 note in Zoo.*1 call.*costs nothing/);

  scripted.reply("Idea: Buy a zebra in Lisbon [1]");
  await button(app, "Write a digest").click();
  await expect(turns(app)).toHaveCount(2);
  await finished(app);
  await expect(answer(app).getByRole("heading")).toHaveText(["Decisions", "Open items"]);
  await expectAccessible(app);

  await button(app, "Save as a note…").click();
  await app.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect(toast(app, "Digest of Zoo")).toBeVisible();
});

test("an answer about the whole vault lists its topics with their notes", async ({
  scripted,
  app,
}) => {
  scripted.reply("");
  await ask(app, "What are the main themes of my vault?");
  await button(app, /topics, with notes/).click();
  const note = app.getByRole("list", { name: "Topics" }).getByRole("button").first();
  await note.scrollIntoViewIfNeeded();
  const path = await note.getAttribute("data-tip");
  await note.click();
  await expect(app.getByRole("tab", { selected: true })).toContainText(
    path?.replace(/^.*\/|\.md$/g, "") ?? "no note",
  );
});
