import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { answer, ask, button, choose, clipboard, toast, turns } from "./chatting.ts";
import { expect, expectAccessible, openByName, test } from "./fixtures.ts";

const fenced = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\`\n\n`;
const CODE = Array.from({ length: 40 }, (_, i) => `items[1] = ${i}`).join("\n");
const CHART = {
  type: "bar",
  title: "Sales",
  labels: ["May", "June"],
  series: [{ name: "Adults", values: [1, 2] }],
};

test("an answer draws tables, code, formulas, diagrams and charts", async ({ scripted, app }) => {
  scripted.reply(
    "See [[Billing API|the API]], [[No such note]] and #billing for $5 or $10 [1].\n\n",
    '| Item | Sum |\n|---|--:|\n| =1+1 | -5 |\n| **a**, "b" | @cmd |\n\n',
    "- [x] Paid\n- [ ] Open\n\n> [!warning]- Careful\n> Folded text\n\nمرحبا بالعالم\n\n> اقتباس\n\n",
    "Energy is $E = mc^2$ and\n\n\\[\na^2\n\\]\n\n",
    fenced("python", CODE),
    fenced("mermaid", "graph LR\n  A --> B"),
    fenced("mermaid", "graph LR\n  A --> -->["),
    fenced("chart", JSON.stringify(CHART)),
    fenced("chart", JSON.stringify({ ...CHART, labels: ["May"] })),
  );
  // With no passage read, no claim is checked, and the text stays as scripted.
  await ask(app, "Xyzzy?");
  const text = answer(app);
  await expect(text.getByRole("link")).toHaveText(["the API"]);
  await expect(text).toContainText("No such note and #billing for $5 or $10");
  await expect(text.getByRole("checkbox", { name: "Paid" })).toBeChecked();
  await expect(text.getByText("مرحبا")).toHaveCSS("direction", "rtl");
  await expect(text.locator("blockquote")).toHaveCSS("direction", "rtl");
  await expect(text.locator(".katex")).toHaveCount(2);
  await expect(text.getByRole("img", { name: /^Diagram/ })).toHaveJSProperty("complete", true);
  await expect(text.getByRole("img", { name: "Sales. Adults: May 1, June 2" })).toBeVisible();
  await expect(text.locator(".md-invalid")).toContainText([
    /A --> -->\[.*Error at line 2/s,
    /2 values for 1 labels/,
  ]);

  await expect(text.getByText("Folded text")).toBeHidden();
  await text.locator("summary").press("Enter");
  await expect(text.getByText("Folded text")).toBeVisible();

  const code = text.locator(".md-code").first();
  await expect(code.locator(".hljs-number").first()).toBeVisible();
  await expect(code).not.toContainText("= 39");
  await code.getByRole("button", { name: "Copy code" }).click();
  expect(await clipboard(app)).toBe(CODE);
  await button(app, "Show 25 more lines").click();
  await expect(code).toContainText("items[1] = 39");

  await choose(app, "Copy table", "CSV");
  expect(await clipboard(app)).toBe(`Item,Sum\r\n'=1+1,-5\r\n"a, ""b""",'@cmd\r\n`);
  await choose(app, "Copy table", "Markdown");
  expect(await clipboard(app)).toContain('| --- | --: |\n| =1+1 | -5 |\n| **a**, "b" | @cmd |');
  await expectAccessible(app);
});

test.describe("without the content policy to fall back on", () => {
  test.use({ bypassCSP: true });

  test("hostile answers and notes run nothing and cause no request", async ({
    ibid,
    scripted,
    app,
  }) => {
    const requests: string[] = [];
    const trap = createServer((request, response) =>
      response.end(void requests.push(request.url ?? "")),
    );
    await once(trap.listen(0, "127.0.0.1"), "listening");
    const host = `//127.0.0.1:${(trap.address() as AddressInfo).port}`;
    const url = `http:${host}`;
    const run = "document.body.dataset.ran=1";
    const html = `<img src="${url}/a" srcset="${url}/b" onerror="${run}"><script>${run}</script>
<style>body { display: none; background: url(${url}/c) }</style><link rel="stylesheet" href="${url}/d">
<iframe src="${url}/e"></iframe><video poster="${url}/f"></video><svg><image href="${url}/g"/></svg>
<p class="toasts" style="background: url(${url}/h)"><a href="javascript:${run}">Press</a></p>\n\n`;
    const markdown =
      `![Secret](${url}/i) ![](${host}/j) [Go](javascript:${run}) $\\includegraphics{${url}/k}$\n\n` +
      fenced("mermaid", `graph LR\n  A@{ img: "${url}/l" } --> B["<img src='${url}/m'>"]`);
    scripted.reply(html + markdown);
    await ask(app);
    await expect(answer(app)).toContainText(`<script>${run}</script>`);
    await expect(answer(app).getByRole("link", { name: "Secret" })).toHaveAttribute(
      "href",
      `${url}/i`,
    );
    await expect(answer(app).locator(".md-diagram, .md-invalid")).toBeVisible();

    for (const [name, extension, content] of [
      ["Trap note", "md", html + markdown],
      ["Trap page", "html", html],
    ]) {
      await ibid.add(`${name}.${extension}`, `${content}`);
      await openByName(app, `${name}`);
      await app.locator(".note-pane").getByText("Press", { exact: true }).click();
      await expect(
        app.locator(".markdown :is(iframe, style, .toasts, [href^=javascript])"),
      ).toHaveCount(0);
    }
    await expect(app.locator("body")).not.toHaveAttribute("data-ran");
    trap.close();
    expect(requests).toEqual([]);
  });
});

test("a citation previews and opens its exact passage, whatever the path", async ({
  ibid,
  scripted,
  app,
}) => {
  const path = "Odd #1/100% zebra 🦓.md";
  const note = (sentence: string, before = "") =>
    `\uFEFF---\r\ntags: [é]\r\n---\r\n# Zoo 🦓\r\n\r\n${before}${sentence}\r\n`;
  const sentence =
    "The **quagga** is fed at [noon](https://example.org/daily) daily by the keeper on duty.";
  await ibid.add(path, note(sentence));
  scripted.reply("The quagga is fed at noon [1]. It sings [9]. Use `a[1]`.");
  await ask(app, "When is the quagga fed?");
  const citation = answer(app).getByRole("button", { name: /^Source 1/ });
  await expect(answer(app).getByRole("button")).toHaveText(["1", "?", "!"]);

  await citation.hover();
  await expect(app.locator(".chat-preview")).toContainText("The quagga is fed at noon");
  await app.mouse.move(0, 0);
  await citation.focus();
  await app.keyboard.press("Tab");
  await expect(
    app.getByRole("tooltip").filter({ hasText: "not among the passages" }),
  ).toBeVisible();
  await app.keyboard.press("Shift+Tab");
  await app.keyboard.press("Enter");
  const marked = async () => (await app.locator("mark.passage").allTextContents()).join("");
  await expect.poll(marked).toBe("The quagga is fed at noon daily by the keeper on duty.");

  await button(app, "Check the citations").click();
  const link = await turns(app)
    .getByRole("link", { name: /Open Zoo.* in Obsidian/ })
    .first()
    .getAttribute("href");
  expect(new URL(link ?? "").searchParams.get("path")).toBe(`${ibid.root}/${path}`);
  await expectAccessible(app);

  ibid.write(path, note(sentence.replace("keeper", "vet"), "Filler.\r\n\r\n".repeat(80)));
  await citation.click();
  await expect(toast(app, "has changed")).toBeVisible();
  await expect.poll(marked).toContain("by the vet");
  await expect(app.locator("mark.passage").first()).toBeInViewport();
  ibid.write(path, note("Nothing of the kind."));
  await citation.click();
  await expect(toast(app, "no longer in")).toBeVisible();
});

test("with no model the answer quotes, and a citation opens a web page", async ({ app }) => {
  await expect(button(app, "Choose a model")).toBeVisible();
  await ask(app, "When will the inner channel be dredged?");
  await expect(turns(app)).toContainText("Quoted from your notes");
  await answer(app)
    .getByRole("button", { name: /^Source 1/ })
    .click();
  await expect(app.locator("mark.passage")).toHaveText([/^The inner channel will be dredged/]);
});

test("a note draws its embeds, links, footnotes and safe HTML", async ({ ibid, app }) => {
  ibid.write("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>');
  await ibid.add(
    "Parts.md",
    `# Parts\n\n## One\nFirst.\n\n![[Sampler]]\n\n## Two\nUnseen.\n\n${"Filler.\n\n".repeat(60)}- Named. ^it\n`,
  );
  await ibid.add(
    "Sampler.md",
    "![[Parts#One]]\n\n![[Parts#^it]]\n\n![[dot.svg|Dot|40]] %%hidden%% <kbd>Esc</kbd> [[Parts#^it|Jump]] Claim[^a]\n\n" +
      "<details><summary>More</summary>\n\n**Inside**\n\n</details>\n\n[^a]: Proof.\n",
  );
  await openByName(app, "Sampler");
  const note = app.locator(".note-pane .markdown");
  await expect(note.locator(".md-embed")).toContainText([/First\.\s*Sampler$/, /Named\./]);
  await expect(note).not.toContainText(/Unseen|hidden|%%/);
  await expect(note.getByRole("img", { name: "Dot" })).toHaveJSProperty("naturalWidth", 8);
  await expect(note.locator("kbd, details strong, .md-footnotes")).toHaveText([
    "Esc",
    "Inside",
    "Proof.",
  ]);
  await note.getByRole("link", { name: "Jump" }).press("Enter");
  await expect(app.getByRole("tab", { name: "Parts", selected: true })).toBeVisible();
  await expect(note.getByText("Named.").last()).toBeInViewport();
});

test("a note that is nested without end is still drawn", async ({ ibid, app }) => {
  const nested = (open: string, word: string, close: string) =>
    `${open.repeat(3000)}${word}${close.repeat(3000)}\n\n`;
  await ibid.add("Deep.md", nested("<b>", "Tags", "</b>") + nested("*a ", "Stars", " a*"));
  await openByName(app, "Deep");
  await expect(app.locator(".note-pane .markdown")).toContainText(/Tags.*Stars/s);
});

test("an answer is saved, inserted and captured, each with an undo", async ({
  ibid,
  scripted,
  app,
}) => {
  await openByName(app, "Pilot");
  const before = ibid.read("Home/Pilot.md");
  scripted.reply("Somebody owns the billing database [1].");
  await ask(app);

  await choose(app, "Keep this answer", "Insert into Pilot");
  await expect(app.locator(".note-pane")).toContainText("Somebody owns");
  await toast(app, "Added to Pilot").getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => ibid.read("Home/Pilot.md")).toBe(before);

  const notes = () =>
    readdirSync(ibid.root, { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".md"))
      .map((path) => [path, ibid.read(path)]);
  const untouched = notes();
  await choose(app, "Keep this answer", "Capture");
  await expect.poll(notes).not.toEqual(untouched);
  await toast(app, "Added to 2").getByRole("button", { name: "Undo" }).click();
  await expect.poll(notes).toEqual(untouched);

  await choose(app, "Keep this answer", "Capture");
  await toast(app, "Added to 2").getByRole("button", { name: "Open" }).click();
  await expect(app.locator(".note-pane")).toContainText("Somebody owns");

  await choose(app, "Keep this answer", "Save as");
  const dialog = app.getByRole("dialog");
  await dialog.getByLabel("Name").fill("Owner");
  await dialog.getByLabel("Folder", { exact: true }).fill("Kept/Here");
  await app.keyboard.press("Enter");
  await expect(toast(app, "Saved as Owner")).toBeVisible();
  expect(ibid.read("Kept/Here/Owner.md")).toContain("Somebody owns");
  await toast(app, "Saved as Owner").getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => existsSync(join(ibid.root, "Kept/Here/Owner.md"))).toBe(false);
  await choose(app, "Keep this answer", "Save as");
  await expect(dialog.getByLabel("Folder", { exact: true })).toHaveValue("Kept/Here");
  await app.keyboard.press("Escape");

  await choose(app, "Chat actions", "Save the chat");
  await dialog.getByLabel("Name").fill("Whole");
  await app.keyboard.press("Enter");
  await expect(toast(app, "Saved as Whole")).toBeVisible();
  expect(ibid.read("Kept/Here/Whole.md")).toContain("Who owns the billing database?");
});

test("a saved citation of an attached file is unverified", async ({ scripted, app }) => {
  const chooser = app.waitForEvent("filechooser");
  await button(app, "Attach a file").click();
  const buffer = Buffer.from("The quagga is fed at noon.");
  await (await chooser).setFiles({ name: "memo.txt", mimeType: "text/plain", buffer });
  await button(app, "Remove memo.txt").waitFor();
  scripted.reply("The quagga is fed at noon [1].");
  await ask(app, "When is the quagga fed?");
  await choose(app, "Keep this answer", "Save as");
  await app.getByRole("dialog").getByLabel("Name").press("Enter");
  await toast(app, "Saved as").getByRole("button", { name: "Open" }).click();

  const checks = app.getByRole("region", { name: "Citation checks" });
  await expect(checks).toContainText("1 citation unverified");
  await expect(checks.getByRole("listitem")).toContainText([/memo.*Unverified.*fed at noon/]);
});
