import { answer, ask, box, button, finished, gate, QUESTION, send, turns } from "./chatting.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";
import { ScriptedModel } from "./scripted.ts";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const withOther = test.extend<{ other: ScriptedModel }>({
  other: async ({ ibid }, use) => {
    const model = new ScriptedModel();
    const address = (await model.start()).replace(/#.*/, "");
    await ibid.run("connection", "add", "other", "--address", address, "--remote");
    await use(model);
    model.stop();
  },
});

withOther(
  "answers stream side by side, reopen, and one goes on",
  async ({ scripted, other, app }) => {
    const held = gate();
    scripted.reply("It is on the moon [1]. ", "And", held.promise, " that is all.");
    other.reply("It has 99 owners [1].");
    await send(app, `/compare ${QUESTION}`);
    const dialog = app.getByRole("dialog");
    await expect(dialog.getByRole("checkbox")).toHaveCount(2);
    for (const one of await dialog.getByRole("checkbox").all()) await one.check();
    await expect(dialog).toContainText("No model gets local-only notes");
    await dialog.getByRole("button", { name: "Compare" }).click();

    const [first, second] = [0, 1].map((at) => app.locator(".chat-turn .compare-column").nth(at));
    await expect(second).toContainText("Check the citations");
    await app.reload();
    await expect(first).toContainText(/Writing.*on the moon/s);
    held.resolve(undefined);
    await finished(app);
    await expect(first).toContainText("that is all");
    await expectAccessible(app);

    await second.getByRole("button", { name: "Continue with this" }).click();
    await expect(second).toHaveAttribute("aria-current", "true");
    other.reply("Yes.");
    await ask(app, "Are you sure?");
    expect(other.prompt()).toContain("99 owners");
  },
);

test("stand-by models are ordered and removed in the settings", async ({ ibid, app }) => {
  await ibid.api("PUT", "/stand-by", { models: ["first", "second", "third"] });
  await send(app, "/model");
  const list = app.getByRole("region", { name: "Stand-by models" });
  await list.getByRole("button", { name: "Move third up" }).click();
  await expect(list.getByRole("listitem")).toHaveText(["first", "third", "second"]);
  await list.getByRole("button", { name: "Remove first" }).click();
  await expect(list.getByRole("listitem")).toHaveText(["third", "second"]);
  expect(await ibid.api("GET", "/stand-by")).toMatchObject({
    models: [{ name: "third" }, { name: "second" }],
  });
});

test("a pasted image is shown, sent and kept", async ({ scripted, app }) => {
  scripted.reply("A red dot.");
  await box(app).evaluate((element, data) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "dot.png", { type: "image/png" }));
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, PNG);
  await expect(app.locator(".chat-chip img")).toHaveJSProperty("naturalWidth", 1);
  await ask(app, "What is this?");
  await expect(answer(app)).toHaveText("A red dot.");
  expect(JSON.stringify(scripted.requests)).toContain(PNG);
  await app.reload();
  await expect(turns(app).locator(".thumbnail img")).toHaveJSProperty("naturalWidth", 1);
  await button(app, "Show dot.png").click();
  await expect(app.getByRole("img", { name: "dot.png" })).toBeVisible();
});
