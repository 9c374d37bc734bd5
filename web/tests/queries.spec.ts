import { button, finished, send } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const TASKS = "- [ ] Oil the winch @zoltan 📅 2020-01-02\n- [ ] Fly @zoltan 📅 2999-01-01\n";

test("an exact answer is kept live in a note and in the sidebar", async ({ app, ibid }) => {
  ibid.write("Winch.md", TASKS);
  await ibid.add("Board.md", "# Board\n");
  await openByName(app, "Board");
  await send(app, "Which tasks are overdue for @zoltan?");
  await finished(app);
  await button(app, "Add to Board").click();
  await button(app, "Pin to sidebar").click();
  const live = app.getByRole("region", { name: "Live query" });
  const pinned = app.getByRole("region", { name: "Which tasks are overdue for @zoltan?" });
  await expect(live).toContainText("Oil the winch");
  await expect(live).not.toContainText("Fly");

  ibid.write("Ropes.md", "- [ ] Coil the ropes @zoltan 📅 2020-01-03\n");
  await expect(pinned).toContainText("Coil the ropes");
  await expectAccessible(app);
  await live.getByRole("checkbox", { name: /Oil the winch/ }).click();
  await expect(pinned).not.toContainText("Oil the winch");
  expect(ibid.read("Winch.md")).toMatch(/^- \[x\] Oil the winch/);

  await live.getByRole("button", { name: /^Coil the ropes/ }).click();
  await expect(app.locator(".reader .passage").first()).toContainText("Coil the ropes");
});

test("a page runs its query, and the Query tab shows a mistake", async ({ app, ibid }) => {
  ibid.write("Winch.md", TASKS);
  const block =
    '<pre><code class="language-ibid">tasks in Winch group by people count</code></pre>';
  await ibid.add("Harbour page.html", `<h1>Harbour page</h1>${block}`);
  await openByName(app, "Harbour page");
  const live = app.getByRole("region", { name: "Live query" });
  await live.getByRole("button", { name: "zoltan" }).click();
  await expect(live).toContainText("Oil the winch");

  await live.getByRole("button", { name: "Query actions" }).click();
  await app.getByRole("menuitem", { name: "Open in the Query tab" }).click();
  await app.getByRole("textbox", { name: "Query" }).fill("tasks where dew < today");
  await expect(app.locator(".query-mistake mark")).toHaveText("dew");
  await expectAccessible(app);
});
