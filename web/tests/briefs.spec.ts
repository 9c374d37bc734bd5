import { answer, toast } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const TODAY = new Date().toLocaleDateString("sv");

test("chips come without moving the text, and each does its job", async ({ app, ibid }) => {
  const stew = `# Stew\n\nSimmer the lentils with cumin.\n\n## Actions\n- Buy turmeric\n`;
  await ibid.add("Inbox/Stew.md", stew);
  const held = Promise.withResolvers<undefined>();
  await app.route("**/chips?*", (route) => held.promise.then(() => route.continue()));
  await openByName(app, "Stew");
  const text = app.getByRole("article").getByText("Simmer the lentils");
  const place = await text.boundingBox();
  held.resolve(undefined);
  const chips = app.getByRole("group", { name: "About this note" });
  const chip = (name: string) => chips.getByRole("button", { name });
  await chip("Turn into tasks").click();
  expect(await text.boundingBox()).toEqual(place);
  await expect(chip("Make 1 task")).toBeVisible();
  await expectAccessible(app);
  await chip("Make 1 task").click();
  await expect.poll(() => ibid.read("Inbox/Stew.md")).toContain("- [ ] Buy turmeric");

  await chip("File this note").click();
  await chip("Home/Recipes").click();
  await expect(toast(app, "Moved")).toContainText("Undo");
  const filed = ibid.read("Home/Recipes/Stew.md");

  await chip("Most related: Weeknight dal").click();
  await expect(app.getByRole("tabpanel", { name: "Weeknight dal" })).toBeVisible();
  ibid.write("Home/Recipes/Stew.md", filed.replace("cumin", "saffron"));
  await openByName(app, "Stew");
  await chip("Changed since last opened").click();
  await expect(chips.locator("ins")).toHaveText("Simmer the lentils with saffron.");
  await app.keyboard.press("Escape");

  await chip("Hide these chips").click();
  await expect(chips).toBeHidden();
  await toast(app, "Hidden").getByRole("button", { name: "Turn chips off" }).click();
  await expect.poll(async () => (await ibid.state()).preferences?.chips).toBe("off");
});

test("a briefing is a live page, and an answer in the chat", async ({ app, ibid }) => {
  await app.getByRole("group", { name: "Briefings" }).waitFor();
  await app.keyboard.press("ControlOrMeta+k");
  await app.getByRole("dialog").getByRole("combobox").fill(">brief me");
  await app.keyboard.press("Enter");
  const page = app.getByRole("tabpanel", { name: "My day" });
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await ibid.add("Boiler.md", `The boiler is serviced on ${TODAY} at 11:00.\n`);
  const line = page.getByRole("region", { name: "Appointments" }).getByText("The boiler");
  await expect(line).toBeVisible();
  await expectAccessible(app);
  await line.click();
  await expect(app.getByRole("tabpanel", { name: "Boiler" })).toBeVisible();

  await app.locator(".chat").getByRole("button", { name: "What changed this week" }).click();
  await expect(answer(app)).toContainText("Boiler: The boiler is serviced");
});
