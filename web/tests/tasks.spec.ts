// A task from a sentence, and its reminder.
import { box, button, finished, send } from "./chatting.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";

declare global {
  interface Window {
    notified: (title: string) => void;
  }
}

test("a sentence becomes a task that reminds once", async ({ ibid, app, context }) => {
  const notified: string[] = [];
  await context.exposeFunction("notified", (title: string) => notified.push(title));
  // A headless browser shows no notifications.
  await context.addInitScript(() => {
    function Notification(title: string) {
      window.notified(title);
    }
    Object.assign(window, { Notification: Object.assign(Notification, { permission: "granted" }) });
  });
  await context.clock.install();
  await app.reload();

  await send(app, "remind me to call Priay and Adam on 3/4");
  const form = app.locator(".task-form");
  await expect(form).toContainText("That could be 3 April or 4 March");
  await expect(button(app, "Add the task")).toBeDisabled();
  await expect(form.locator(".task-new")).toHaveCount(2);
  await expectAccessible(app);
  await button(app, "Did you mean Priya Raman?").click();
  await expect(form.locator(".task-new")).toHaveCount(1);
  await expect(form.getByLabel("Task")).toHaveValue("Call Priya Raman and Adam");
  await form.getByLabel("Due").fill("in 3 hours");
  await form.getByLabel("In", { exact: true }).selectOption("Another note…");
  await form.getByLabel("Name of the note").fill("Home tasks");
  await button(app, "Add the task").click();
  await finished(app);
  const task = /- \[ \] Call @priya and @adam ⏰ \d\d:\d\d 📅/;
  expect(ibid.read("Home/Home tasks.md")).toMatch(task);

  const other = await context.newPage();
  await other.goto(ibid.url);
  await box(other).waitFor();
  const reminders = [app, other].map((page) => page.locator(".reminder", { hasText: "@adam" }));
  for (const reminder of reminders) await expect(reminder).toHaveCount(0);
  // As after sleep: the clock jumps, and no timer has run meanwhile.
  await context.clock.setSystemTime(Date.now() + 4 * 3_600_000);
  for (const reminder of reminders) await expect(reminder).toBeVisible();
  await app.reload();
  await app.locator(".reminder").getByText("Call @priya").click();
  await expect(app.getByRole("tab", { name: "Home tasks", selected: true })).toBeVisible();
  await other.locator(".reminder", { hasText: "@adam" }).getByText("Done").click();
  for (const reminder of reminders) await expect(reminder).toHaveCount(0);
  expect(ibid.read("Home/Home tasks.md")).toContain("- [x] Call @priya and @adam");
  expect(notified.filter((title) => title.includes("@adam"))).toEqual(["Call @priya and @adam"]);
});
