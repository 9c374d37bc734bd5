import type { Page } from "@playwright/test";
import type { Point, Scene } from "../src/graph/types.ts";
import { answer, ask } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

test.use({ contextOptions: { reducedMotion: "reduce", hasTouch: true } });

const canvas = (page: Page) => page.getByRole("application");
const selection = (page: Page) => page.getByRole("group", { name: "Selected notes" });
const button = (page: Page, name: string | RegExp) =>
  page.getByRole("tabpanel").getByRole("button", { name, exact: true });

/** Finds a note, which brings it into view, and gives its place on the screen. */
async function find(page: Page, title: string): Promise<Point> {
  const finder = page.getByRole("textbox", { name: "Find notes" });
  await finder.fill(title);
  await button(page, /^Select \d+$/).waitFor();
  await finder.press("Enter");
  await expect(page.locator(".graph-card")).toContainText(title);
  await finder.press("Escape");
  const box = await canvas(page).boundingBox();
  return { x: (box?.x ?? 0) + (box?.width ?? 0) / 2, y: (box?.y ?? 0) + (box?.height ?? 0) / 2 };
}

async function openGraph(page: Page) {
  await page.keyboard.press("Alt+g");
  await button(page, /notes · \d+ links/).waitFor();
  // From far out, finding a note goes to it, and puts it in the middle.
  for (let steps = 0; steps < 3; steps++) await canvas(page).press("-");
}

async function drag(page: Page, from: Point, to: Point) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 3 });
  await page.mouse.up();
}

test("a note is found, dragged, selected and opened with the mouse", async ({ app, ibid }) => {
  const placeOfHouse = async () =>
    (await ibid.api<Scene>("GET", `/vaults/${ibid.vault}/graph`)).notes.find(
      ({ title }) => title === "House",
    )?.x ?? NaN;
  await openGraph(app);
  const before = await placeOfHouse();
  const at = await find(app, "House");
  const to = { x: at.x + 16, y: at.y };
  await drag(app, at, to);
  await expect.poll(placeOfHouse).toBe(before + 20);

  await app.mouse.click(to.x, to.y);
  await expect(selection(app)).toContainText("House");
  await app.keyboard.down("Shift");
  await drag(app, { x: at.x - 250, y: at.y - 250 }, { x: at.x + 250, y: at.y + 200 });
  await app.keyboard.up("Shift");
  await expect(selection(app)).toContainText(/\d+ notes/);
  await expectAccessible(app);

  await app.mouse.dblclick(to.x, to.y);
  await expect(app.getByRole("tab", { name: "House", selected: true })).toBeVisible();
  await app.keyboard.press("Alt+w");
  await expect(app.getByRole("tab", { name: "Graph", selected: true })).toBeVisible();
  await app.keyboard.press("Alt+w");
  await expect(app.getByRole("tab")).toHaveCount(0);
});

test("fingers select and zoom", async ({ app }) => {
  await openGraph(app);
  const at = await find(app, "House");
  await app.touchscreen.tap(at.x + 5, at.y);
  await expect(selection(app)).toContainText("House");

  await button(app, "Topics").click();
  const name = app.locator(".graph-topic").first();
  const before = await name.boundingBox();
  const devtools = await app.context().newCDPSession(app);
  const fingers = (gap: number) =>
    [-1, 1].map((side, id) => ({ id, x: at.x + side * gap, y: at.y + 300 }));
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(60) });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(80) });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await name.boundingBox())?.y).toBeLessThan((before?.y ?? 0) - 40);
  await expect(selection(app)).toContainText("House");
});

test("related notes lead to the graph around a note, which keys can work", async ({ app }) => {
  await openByName(app, "Billing API");
  await app.keyboard.press("Alt+o");
  const related = app.getByRole("complementary", { name: "Related notes" });
  await related.getByRole("button", { name: /^Priya Raman Linked both ways/ }).click();
  await expect(app.getByRole("tab", { name: "Priya Raman", selected: true })).toBeVisible();

  await app.keyboard.press("Alt+Shift+g");
  await expect(button(app, "Around Priya Raman")).toBeVisible();
  await expect(canvas(app)).toBeFocused();
  await button(app, /notes · \d+ links/).waitFor();
  for (const key of ["ArrowRight", "Space", "ArrowLeft", "Space"]) await app.keyboard.press(key);
  await expect(selection(app)).toContainText("2 notes");
  await app.keyboard.press("a");
  await expect(app.getByRole("list", { name: "Asking about" }).getByRole("listitem")).toHaveCount(
    2,
  );
});

test("a period of the timeline is selected and asked about", async ({ app, ibid }) => {
  for (let day = 10; day < 22; day++) {
    ibid.write(`Log/${day}.md`, `---\ndate: 2099-05-${day}\n---\nBuoy ${day} was painted.\n`);
  }
  await ibid.add("Log/Wreck.md", "---\ndate: 2099-05-30\n---\nThe wreck lies at 31 metres.\n");
  await app.getByRole("button", { name: "Show the timeline" }).click();
  await button(app, "Select May 2099, 13 notes").click();
  await button(app, "Ask about these notes").click();
  await expect(app.getByRole("list", { name: "Asking about" })).toHaveText("13 notes");
  await ask(app, "How deep does the wreck lie?");
  await expect(answer(app)).toContainText("31 metres");

  await app.reload();
  await expect(app.getByRole("tab", { name: "Timeline", selected: true })).toBeVisible();
});
