import type { Conversation, Turn } from "../src/api/types.ts";
import {
  answer,
  ask,
  box,
  button,
  choose,
  clipboard,
  finished,
  gate,
  QUESTION,
  send,
  toast,
  turns,
} from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const REMEMBERS_CHAT = { conversation: expect.any(String) };

test("a turn is retried, regenerated, edited, copied and deleted", async ({ scripted, app }) => {
  scripted.reply({ status: 400 });
  await ask(app);
  await expect(app.locator(".chat-failure")).toContainText("scripted failure");
  scripted.reply("First [1].");
  await button(app, "Retry").click();
  await expect(turns(app)).toContainText([/First.*scripted.*120 in · 30 out/]);
  scripted.reply("Second [1].");
  await button(app, "Regenerate").click();
  await expect(turns(app)).toContainText([/Second.*120 in/]);

  scripted.reply("Tomás Ferreira owns the billing database [1].");
  await button(app, "Edit and ask again").press("Enter");
  await app.keyboard.type(" Truly?");
  await app.keyboard.press("Enter");
  await expect(turns(app)).toContainText([/database\? Truly\?.*Ferreira owns.*120 in/]);
  await expect(turns(app)).toHaveCount(1);
  await button(app, "Copy answer").click();
  expect(await clipboard(app)).toMatch(/^Tomás .* database \[1\]\.\n\n\[1\] .+\.md$/);

  await ask(app, "And the API?");
  await expect(app.locator(".chat-total")).toContainText(/\d{3} in/);
  await choose(app, "Chat actions", "Copy the chat");
  await expect.poll(() => clipboard(app)).toMatch(/Ferreira owns.*And the API\?/s);
  await button(app, "Delete this turn").press("Enter");
  await expect(turns(app)).toHaveCount(1);
  await toast(app, "Turn deleted").getByRole("button", { name: "Undo" }).click();
  await expect(turns(app)).toContainText(["Ferreira owns", "And the API?"]);
});

test("saved chats are searched, filtered, renamed, pinned and deleted", async ({
  scripted,
  app,
}) => {
  scripted.reply("A marmot [1].");
  await ask(app);
  await button(app, "New chat").click();
  await expect(turns(app)).toHaveCount(0);
  await ask(app, "Where is the stopcock?");
  await openByName(app, "House");

  await app.keyboard.press("Alt+h");
  const rows = app.getByRole("list", { name: "Saved chats" }).getByRole("listitem");
  await expect(rows).toContainText(["stopcock", "billing"]);
  await button(app, /^Only chats that used/).click();
  await expect(rows).toHaveText([/stopcock/]);
  await button(app, /^Only chats that used/).click();
  await choose(app, /^Actions for Who owns/, "Pin");
  await expect(rows).toContainText(["billing", "stopcock"]);
  await choose(app, /^Actions for Who owns/, "Rename");
  await app.keyboard.type("Owners");
  await app.keyboard.press("Enter");
  await choose(app, /^Actions for Where/, "Delete");
  await expect(rows).toHaveText([/Owners/]);
  await toast(app, "Deleted").getByRole("button", { name: "Undo" }).click();
  await expect(rows).toHaveCount(2);
  await expectAccessible(app);

  await app.getByRole("searchbox", { name: "Search chats" }).fill("marmot");
  await expect(rows).toHaveText([/Owners.*A marmot/]);
  await app.keyboard.press("ArrowDown");
  await app.keyboard.press("Enter");
  await expect(answer(app)).toContainText("A marmot");
  await expect(box(app)).toBeFocused();
});

test("a second window keeps up with the chat", async ({ ibid, scripted, app, context }) => {
  await ask(app);
  const second = await context.newPage();
  await expect.poll(() => ibid.api("GET", "/layout")).toMatchObject(REMEMBERS_CHAT);
  await second.goto(ibid.url);
  await finished(second);

  // It learns of the next turn only once that is over.
  const over = gate();
  await second.route("**/conversations", (route) => over.promise.then(() => route.continue()));
  scripted.reply("A marmot [1].");
  await ask(app, "And the API?");
  over.resolve(undefined);
  await expect(turns(second)).toContainText([QUESTION, "A marmot"]);
  await button(app, "Delete this turn").press("Enter");
  await expect(turns(second)).toHaveCount(1);

  await choose(app, "Chat actions", "Delete");
  await expect(turns(second)).toHaveCount(0);
  await expect(second.getByRole("heading", { name: "New chat" })).toBeVisible();
});

test("a turn runs on when its tab is closed", async ({ ibid, scripted, app, context }) => {
  const [closed, rejoined] = [gate(), gate()];
  scripted.reply("one ", closed.promise, "two ", rejoined.promise, "three");
  await send(app, QUESTION);
  await expect(answer(app)).toHaveText("one");
  await expect.poll(() => ibid.api("GET", "/layout")).toMatchObject(REMEMBERS_CHAT);
  await app.close();
  closed.resolve(undefined);

  const next = await context.newPage();
  await next.goto(ibid.url);
  await expect(answer(next)).toHaveText("one two");
  rejoined.resolve(undefined);
  await finished(next);
  await expect(answer(next)).toHaveText(/^one two three\W*$/);
});

test("a running turn is rejoined with no text lost or doubled", async ({ scripted, app }) => {
  const [reloaded, dropped] = [gate(), gate()];
  scripted.reply("one two ", reloaded.promise, "three ", dropped.promise, "four ", gate().promise);
  await send(app, QUESTION);
  await expect(answer(app)).toHaveText("one two");
  await app.reload();
  await expect(answer(app)).toHaveText("one two");
  reloaded.resolve(undefined);
  await expect(answer(app)).toHaveText("one two three");

  // Breaks the open streams, and keeps them from connecting again.
  await app.route("**/turns/*/events*", (route) => route.abort());
  await app.evaluate(() => stop());
  dropped.resolve(undefined);
  await expect(turns(app)).toContainText("Connecting again");
  await app.unrouteAll();
  await expect(answer(app)).toHaveText("one two three four");
  await button(app, "Stop").click();
  await finished(app);
  await expect(answer(app)).toHaveText(/^one two three four\W*$/);
});

test("the view follows an answer until the user scrolls up", async ({ scripted, app }) => {
  const more = gate();
  const lines = (word: string) => `${"Line.\n\n".repeat(60)}${word} `;
  scripted.reply(lines("Middle"), more.promise, lines("Bottom"));
  await send(app, QUESTION);
  await expect(answer(app).getByText("Middle")).toBeInViewport();
  await answer(app).getByText("Middle").hover();
  await app.mouse.wheel(0, -40);
  await expect(button(app, "Go to the end")).toBeVisible();
  more.resolve(undefined);
  await finished(app);
  await expect(answer(app).getByText("Bottom")).not.toBeInViewport();
  await button(app, "Go to the end").click();
  await expect(answer(app).getByText("Bottom")).toBeInViewport();
});

test("a long chat draws only the turns that come near the screen", async ({ ibid, app }) => {
  const scope = { kind: "vault", vaults: [ibid.vault], notes: [] };
  const { id } = await ibid.api<Conversation>("POST", "/conversations", { scope });
  const running = async () =>
    (await ibid.api<{ conversations: Conversation[] }>("GET", "/conversations")).conversations[0]
      ?.running;
  for (let n = 0; n < 60; n++) {
    await ibid.api<Turn>("POST", `/conversations/${id}/turns`, { question: `${QUESTION} (${n})` });
    await expect.poll(running, { intervals: [5] }).toBe(false);
  }
  await app.locator(".chat-starter", { hasText: "(0)" }).click();
  await expect(turns(app).last().locator(".chat-footer")).toBeInViewport();
  await expect(turns(app)).toHaveCount(60);
  expect(await app.locator(".chat-turn .markdown").count()).toBeLessThan(25);
  await app.getByRole("region", { name: "Conversation" }).press("Home");
  await expect(turns(app).first().locator(".markdown")).toBeInViewport();
});
