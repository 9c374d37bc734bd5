import { ask, button, turns } from "./chatting.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";
import { call, ScriptedModel } from "./scripted.ts";

const FAR = "@far/large";

test("a switch to a remote model is shown, with all that it sends and costs", async ({
  ibid,
  scripted,
  app,
}) => {
  const remote = new ScriptedModel();
  const address = (await remote.start()).split("#")[0] ?? "";
  await ibid.run("connection", "add", "far", "--address", address, "--remote", "--no-check");
  const preferences = { input_price: 100, output_price: 200 };
  await ibid.api("PATCH", "/models/one", { name: FAR, preferences });
  await ibid.add("Private/Pay.md", "The billing database owner earns 9000 zzcoins.\n");

  await app.getByRole("treeitem", { name: "Private" }).click({ button: "right" });
  await app.getByRole("menuitem", { name: "Make local-only" }).click();
  await expect(app.getByRole("tree").getByRole("img", { name: "Local-only" })).toBeVisible();
  scripted.reply("The owner earns 9000 zzcoins [1].");
  await ask(app, "What does the billing database owner earn?");
  expect(scripted.prompt()).toContain("zzcoins");
  await expect(app.locator(".sent-mark")).toHaveCount(0);

  const { conversations } = await ibid.api<{ conversations: { id: string }[] }>(
    "GET",
    "/conversations",
  );
  await ibid.api("POST", "/models/pick", { name: FAR, conversation: conversations[0]?.id });
  const strip = app.locator(".chat-strip", { hasText: "sent off this machine" });
  await expect(strip.getByRole("button")).toHaveText(["Start a fresh chat"]);
  await expect(app.getByRole("button", { name: "Leaves this machine" })).toBeVisible();

  await ibid.add("Keys.md", `Deploy with sk-${"a1B2c3D4".repeat(5)}\n`);
  remote.reply(call("read_note", { path: "Keys.md" }));
  remote.reply("Tomás Ferreira owns the billing database [1].");
  await ask(app);
  expect(JSON.stringify(remote.requests)).not.toMatch(/zzcoins|a1B2c3D4/);
  const turn = turns(app).last();
  await expect(turn.locator(".model-divider")).toHaveText("Now large, off this machine");
  await expect(turn.locator(".call .sent-mark")).toHaveText("1 file sent");
  await expect(turn.locator(".chat-footer")).toContainText("$0.0360");
  await expect(app.locator(".chat-total")).toContainText("$0.0360");
  await expect(strip).toBeVisible();
  await expect(strip.getByRole("button")).toHaveCount(0);

  await turn.getByRole("button", { name: /^Took/ }).click();
  await expect(turn.locator(".sent-summary")).toContainText(/Keys\.md.*1 credential masked/);
  await turn.locator(".sent-log button").first().click();
  await expect(turn.locator(".sent-body")).toContainText("Deploy with [masked credential");
  await expectAccessible(app);

  await button(app, "Saved chats").click();
  await expect(
    app.locator(".chat-saved").getByRole("img", { name: "Left this machine" }),
  ).toBeVisible();

  await app.getByRole("button", { name: "Leaves this machine" }).click();
  const settings = app.getByRole("dialog");
  await settings.getByRole("combobox").selectOption({ index: 2 });
  await settings.getByRole("button", { name: "Make local-only" }).click();
  await expect(settings.getByRole("button", { name: /^Lift local-only/ })).toHaveCount(2);
  await settings.getByRole("button", { name: "Lift local-only from Private" }).click();
  await expect.poll(() => ibid.run("local-only")).not.toContain("Private");
  await settings.getByRole("button", { name: "Clear the log" }).click();
  await settings.getByRole("button", { name: "Clear for good" }).click();
  await expect(settings.locator(".sent-log")).toHaveText("The log has nothing.");
  remote.stop();
});
