import type { Page } from "@playwright/test";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

/** A PDF with one line of text on each page. An empty line gives a page that is only a picture. */
function pdfOf(lines: string[]) {
  const picture = `q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID ffeeeeff> EI Q`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${lines.length} /MediaBox [0 0 612 792] /Kids [${lines.map((_, n) => `${4 + 2 * n} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...lines.flatMap((line, n) => {
      const content = line ? `BT /F 14 Tf 72 300 Td (${line}) Tj ET` : picture;
      return [
        `<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * n} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let pdf = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [n, object] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, "0")} 00000 n \n`;
    pdf += `${n + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${pdf}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${pdf.length}\n%%EOF\n`;
}

/** Opens the passage that has this word, as a citation does. */
async function openHit(app: Page, word: string) {
  await app.keyboard.press("ControlOrMeta+Shift+f");
  await app.locator(".search-box input").fill(word);
  await app.locator(".sidebar mark", { hasText: word }).first().click();
}

test("a PDF opens at a cited passage or a linked page, and shows its text", async ({
  app,
  ibid,
}) => {
  const subjects = "clay glaze kiln wheel slip quokka trimming firing".split(" ");
  const lines = subjects.map((subject) => `This page is about the ${subject} and how it is kept.`);
  await ibid.add("Manual.pdf", pdfOf(lines));
  await ibid.add("Pointer.md", "See [the third page](Manual.pdf#page=3).");
  const page = app.getByRole("textbox", { name: "Page" });

  await openHit(app, "quokka");
  await expect(app.locator(".pdf-page mark").first()).toBeInViewport();
  await expect(app.getByRole("img", { name: "Page 6" })).toBeInViewport();
  await expect(app.getByRole("img", { name: "Page 1" })).toHaveCount(0);
  await app.getByRole("button", { name: "Zoom in" }).click();
  await expect(page).toHaveValue("6");
  await expectAccessible(app);
  await app.getByRole("button", { name: "Text", exact: true }).click();
  await expect(app.locator(".reader mark")).toContainText("quokka");
  await app.locator(".reader mark").click({ clickCount: 3 });
  await expect(app.getByRole("button", { name: "Ask about this" })).toBeVisible();

  await openByName(app, "Pointer");
  await app.getByRole("link", { name: "the third page" }).click();
  await expect(page).toHaveValue("3");
  await page.fill("8");
  await page.press("Enter");
  await expect(app.getByRole("img", { name: "Page 8" })).toBeInViewport();
});

test("a scan says that it is one, until it has been read", async ({ app, ibid }) => {
  await ibid.add("Receipt.pdf", pdfOf([""]));
  await ibid.add("Ledger.pdf", pdfOf(Array.from({ length: 200 }, () => "")));
  const strip = app.getByRole("tabpanel").getByRole("region", { name: "Scan" });
  await openByName(app, "Ledger.pdf");
  await strip.getByRole("button", { name: "Make searchable" }).click();
  await expect(strip).toContainText("of 200");
  await strip.getByRole("button", { name: "Stop" }).click();
  await expect(strip).toContainText("Ledger.pdf is a scan");

  await openByName(app, "Receipt.pdf");
  await expect(strip).toContainText("Receipt.pdf is a scan");
  await strip.getByRole("button", { name: "Make searchable" }).click();
  await expect(strip).toBeHidden();
});

test("a large CSV file draws the cited rows only, and keeps its editor", async ({ app, ibid }) => {
  const remark = "quokka, seen at dusk beside the third gate\nand again at dawn";
  const rows = Array.from(
    { length: 20_000 },
    (_, n) => `${n};${n === 15_000 ? `"${remark}"` : "none"}`,
  );
  await ibid.add("Sightings.csv", ["Id;Remark", ...rows].join("\r\n"));
  await openHit(app, "quokka");
  const row = app.getByRole("row", { name: /quokka/ });
  await expect(app.locator("tr.passage").first()).toBeInViewport();
  await expect(app.getByRole("columnheader", { name: "Remark" })).toBeInViewport();
  expect(await app.getByRole("row").count()).toBeLessThan(80);
  await row.click();
  await expect(app.getByRole("region", { name: "Row 15,001" })).toContainText("again at dawn");
  await expectAccessible(app);
  await app.getByRole("button", { name: "Edit", exact: true }).click();
  await expect(app.locator(".cm-content")).toContainText(";none");
});

test("Org and Canvas files are drawn as pages, with the cited passage marked", async ({
  app,
  ibid,
}) => {
  await ibid.add("Roam.org", ":PROPERTIES:\n:ID: 7f3a\n:END:\n#+title: The burrow\n");
  await ibid.add(
    "Field.org",
    "* TODO Café <b>\nFirst.\n* Count\nOne *wombat* in [[id:7f3a][its home]].\n* End\nLast.",
  );
  const card = { type: "text", width: 100, height: 50, x: 0 };
  const nodes = [
    { ...card, id: "b", y: 200, text: 'A "second"\n\n# Seen\nOne **numbat**' },
    { ...card, id: "a", y: 0, text: "The first" },
  ];
  const edges = [{ fromNode: "a", toNode: "b", label: "leads to" }];
  await ibid.add("Board.canvas", JSON.stringify({ nodes, edges }));
  const marks = async () => (await app.locator(".reader mark.passage").allTextContents()).join("");

  await openHit(app, "wombat");
  await expect(app.getByRole("heading", { name: "TODO Café <b>" })).toBeVisible();
  await expect.poll(marks).toMatch(/^(Count)?One wombat in its home\.$/);
  await app.getByRole("link", { name: "its home" }).click();
  await expect(app.getByRole("heading", { name: "The burrow" })).toBeVisible();

  await openHit(app, "numbat");
  await expect(app.locator(".canvas-text")).toContainText(["The first", 'A "second"']);
  await expect.poll(marks).toMatch(/^(Seen)?One numbat$/);
  await expect(app.locator(".canvas-edge")).toHaveText(/The first.*leads to.*A "second"/);
  await expectAccessible(app);
});
