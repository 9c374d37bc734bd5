// What a turn found and checked, and the panels that its chips lead to.
import type { Page } from "@playwright/test";
import {
  answer,
  ask,
  box,
  button,
  clipboard,
  finished,
  gate,
  send,
  toast,
  turns,
} from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const marked = async (page: Page) =>
  (await page.locator("mark.passage").allTextContents()).join("");
const activeTab = (page: Page) => page.getByRole("tab", { selected: true });

test("the best quote comes first, and each claim leads to its own sentence", async ({
  ibid,
  scripted,
  app,
}) => {
  const fed = "The quagga is fed at noon by Zoë.";
  const bathed = "The quagga is bathed for 45 minutes on Fridays.";
  await ibid.add("Quagga.md", `# Quagga\n\n${fed} The quagga sleeps in the barn. ${bathed}\n`);
  await box(app).focus();
  await expect.poll(() => scripted.warmed).toBe(1);

  const [first, last] = [gate(), gate()];
  scripted.reply(
    first.promise,
    `${fed.slice(0, -1)} [1]. The quagga sleeps in the barn [1].\n\n`,
    last.promise,
    "- The quagga is bathed for **30 minutes** on Fridays [1].",
  );
  await send(app, "When is the quagga fed and bathed, and where does it sleep?");
  await expect(app.locator(".chat-best")).toContainText(/The quagga is.*Best match · Quagga/);
  first.resolve(undefined);
  await expect(app.locator(".chat-best")).toBeHidden();
  last.resolve(undefined);
  await finished(app);

  const doubted = await answer(app).locator(".chat-doubted").allTextContents();
  expect(doubted.join("").trim()).toBe("The quagga is bathed for 30 minutes on Fridays");
  const citations = answer(app).getByRole("button", { name: /^Source 1/ });
  await citations.nth(1).click();
  await expect.poll(() => marked(app)).toBe("The quagga sleeps in the barn.");
  await citations.last().focus();
  await app.keyboard.press("Tab");
  await expect(app.locator(".chat-preview", { has: app.locator(".tone-warning") })).toContainText(
    /45.*30/,
  );
  await expectAccessible(app);
  await app.keyboard.press("Enter");
  await expect.poll(() => marked(app)).toBe(bathed);
  await button(app, "Copy answer").click();
  expect(await clipboard(app)).toMatch(/\[!\].*\n\n\[1\] Quagga\.md {2}\n\[!\] .*45/);

  scripted.reply(`${bathed} [1]`);
  await app.locator(".chat-caution").getByRole("button", { name: "Dig deeper" }).click();
  await expect(turns(app)).toHaveText([/dug deeper.*45 minutes/]);
  await expect(button(app, "Dig deeper")).toBeHidden();
});

test("filters, connections and earlier answers are shown", async ({ ibid, scripted, app }) => {
  scripted.reply("Priya Raman owns the Billing API [1].");
  await ask(app, "Who owns the Billing API?");
  await send(app, "/new");
  await expect(turns(app)).toHaveCount(0);
  await ask(app, "Who owns the Billing API?");
  await button(app, /^\d+ (source|passage)/).click();
  await button(app, /From an earlier answer, .*\d/).click();
  await expect(turns(app)).toContainText("Priya Raman owns");
  await expect(turns(app)).toBeFocused();
  await toast(app, "earlier chat").getByRole("button", { name: "Go back" }).click();
  await expect(turns(app)).toContainText("No reply was scripted");

  await ask(app, "What depends on the Billing API?");
  await expect(turns(app).last()).toContainText(/Searched only.*Billing API/);
  await button(app, /connections?$/).click();
  const connections = turns(app).last().getByRole("list", { name: "Connections" });
  await connections.getByRole("button", { name: "Booking service" }).first().click();
  await expect(activeTab(app)).toHaveText("Booking service");

  await app.keyboard.press("ControlOrMeta+Comma");
  await app.getByRole("dialog").getByRole("button", { name: "Search", exact: true }).click();
  await app.getByRole("switch", { name: /^Reword questions/ }).click();
  await expect
    .poll(() => ibid.api("GET", "/settings"))
    .toMatchObject({
      settings: expect.arrayContaining([expect.objectContaining({ name: "rewrite", value: "on" })]),
    });
  await app.keyboard.press("Escape");
  scripted.reply("refund approval limit");
  await ask(app, "When does a large refund wait for approval? #nosuchtag");
  await expect(turns(app).last()).toContainText("Searched for “refund approval limit”");
  await expect(turns(app).last().locator("s")).toHaveText("#nosuchtag");
});

test("a note is found with no model, and its card works by keyboard", async ({
  ibid,
  scripted,
  app,
}) => {
  await ibid.add("Trips/2024-05-01 Zanzibar.md", "Cloves and dhows in Zanzibar.");
  await ibid.add("Trips/2025-06-02 Zanzibar.md", "Monkeys in Zanzibar.");
  await ibid.add("Plans/2025-07-03 Zanzibar.md", "Diving off Zanzibar.");
  const rows = turns(app).last().locator(".chat-found");
  await ask(app, "find all my notes on Zanzibar");
  await expect(rows).toHaveCount(3);
  await expect(rows.filter({ hasText: "Cloves" })).toContainText(
    /May 1, 2024.*Trips · .*zanzibar/i,
  );
  await expect(activeTab(app)).toHaveCount(0);
  await app.keyboard.press("2");
  await expect(rows.nth(1)).toHaveAttribute("aria-current", "true");
  await app.keyboard.press("ArrowDown");
  await app.keyboard.press("ControlOrMeta+Enter");
  await expect(app.getByRole("tab")).toHaveCount(2);
  await button(app, /^Copy a link to 2024/).click();
  expect(await clipboard(app)).toBe("[[Trips/2024-05-01 Zanzibar]]");

  await app.keyboard.type("only 2025\n");
  await expect(rows).toHaveCount(2);
  await expectAccessible(app);
  expect(scripted.requests).toEqual([]);
  await button(app, "Summarise these").click();
  await expect.poll(() => scripted.prompt()).toContain("Monkeys");
  expect(scripted.prompt()).not.toContain("Cloves");
  await finished(app);

  await ask(app, "open my note on cardamom buns");
  await expect(activeTab(app)).toHaveText("Cardamom buns");
  await openByName(app, "Pilot");
  await app.reload();
  await expect(rows.first()).toContainText("Cardamom buns");
  await expect(activeTab(app)).toHaveText("Pilot");
});

test("chips open the people, the tags and the calendar, which follow the notes", async ({
  ibid,
  scripted,
  app,
}) => {
  await ibid.add("Regatta.md", "@priya rows in the regatta on 2031-03-04. #boats/rowing\n");
  scripted.reply(
    "Priya Raman rows in the regatta on 2031-03-04, see #boats/rowing [1]. Not `Priya Raman` or #unknown.",
  );
  await ask(app, "Who rows in the regatta?");
  const panel = app.locator(".panel");
  const chips = answer(app).locator(".chat-mention, .md-tag");
  await expect(chips).toHaveText(["Priya Raman", "2031-03-04", "#boats/rowing"]);

  await chips.first().click();
  await expect(panel).toContainText(/Also written.*P\. Raman/);
  await panel.getByRole("button", { name: /^Regatta/ }).click();
  await expect.poll(() => marked(app)).toContain("rows in the regatta");
  await app.keyboard.press("Escape");
  await app.keyboard.type("tomas");
  await expect(panel.getByRole("option")).toHaveText([/^Tomás Ferreira/]);
  await app.keyboard.press("ControlOrMeta+Enter");
  await expect(activeTab(app)).toHaveText("Tomás Ferreira");

  await chips.last().click();
  await expect(panel).toContainText(/#boats\/rowing.*1 mention/);
  const many = Array.from({ length: 3000 }, (_, n) => `#boats/hull${n}`);
  await ibid.add("Fleet.md", `#boats/rowing\n\n${many.join("\n\n")}`);
  await expect(panel).toContainText("2 mentions");
  await app.keyboard.press("Escape");
  await app.keyboard.type("boats");
  const tags = panel.getByRole("treeitem");
  await expect(tags.nth(1)).toHaveText("hull01");
  expect(await tags.count()).toBeLessThan(80);
  await app.keyboard.press("ArrowUp");
  await expect(tags.last()).toHaveText("rowing2");
  await expect(tags.last()).toBeInViewport();
  await expectAccessible(app);

  await chips.nth(1).click();
  const day = panel.getByRole("gridcell", { selected: true });
  await expect(day).toHaveAccessibleName("Tuesday, March 4, 2031, 1 note");
  await expect(panel).toContainText("rows in the regatta");
  await ibid.add("Daily/2031-02-25.md", "Oars.");
  await app.keyboard.press("ArrowUp");
  await expect(day).toBeFocused();
  await panel.getByRole("button", { name: "Daily note" }).waitFor();
  await expectAccessible(app);
  await app.keyboard.press("Enter");
  await expect(activeTab(app)).toHaveText("2031-02-25");
});

test("a scan is made searchable, and the question is asked again", async ({
  ibid,
  scripted,
  app,
  context,
}) => {
  const paper = await context.newPage();
  await paper.setContent(
    "<p style='font: 40px sans-serif'>The lease of the boathouse ends in October.</p>",
  );
  const typed = await paper.pdf();
  const picture = (await paper.screenshot()).toString("base64");
  await paper.setContent(`<img width="700" src="data:image/png;base64,${picture}">`);
  await ibid.add("Lease.pdf", await paper.pdf());
  await paper.close();

  await openByName(app, "Lease");
  await button(app, "Make searchable").waitFor();
  await send(app, "/file");
  await ask(app, "When does this lease end?");
  expect(scripted.requests).toEqual([]);
  scripted.reply("The lease of the boathouse ends in October [1].");
  await button(app, "Make searchable").click();
  await expect(turns(app)).toHaveText([/ends in October/], { timeout: 30_000 });
  await button(app, /^1 source/).click();
  await expect(app.locator(".chat-source").first()).toContainText("p. 1");

  const chooser = app.waitForEvent("filechooser");
  await button(app, "Attach a file").click();
  await (await chooser).setFiles({ name: "Copy.pdf", mimeType: "application/pdf", buffer: typed });
  await button(app, "Remove Copy.pdf").waitFor();
});
