import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { State } from "../src/api/types.ts";
import { Program, ROOT } from "./program.ts";
import { ScriptedModel } from "./scripted.ts";

export { expect };

/** The program beside a copy of the demo vault. */
export class Ibid extends Program {
  /** The vault's folder. */
  readonly root: string;
  /** The vault's id. */
  vault = "";

  constructor(folder: string, env: NodeJS.ProcessEnv) {
    super(folder, env);
    this.root = join(folder, "demo");
    cpSync(join(ROOT, "demo"), this.root, { recursive: true });
  }

  read(path: string) {
    return readFileSync(join(this.root, path), "utf8");
  }

  write(path: string, content: string | Buffer) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  /** Writes a note, and waits until the index has it. */
  async add(path: string, content: string | Buffer) {
    this.write(path, content);
    const tree = () => this.api<{ notes: string[] }>("GET", `/vaults/${this.vault}/tree`);
    await expect.poll(async () => (await tree()).notes, { intervals: [30] }).toContain(path);
  }

  state() {
    return this.api<State>("GET", "/state");
  }
}

type Fixtures = {
  /** Whether the program sees the downloaded models. Without them, search is by keyword. */
  realModels: boolean;
  /** Whether the vault is registered and indexed before the test. */
  registered: boolean;
  ibid: Ibid;
  /** Already chosen as the chat model. */
  scripted: ScriptedModel;
  /** The page, with the app open. An uncaught error in it fails the test. */
  app: Page;
};

export const test = base.extend<Fixtures>({
  realModels: [false, { option: true }],
  registered: [true, { option: true }],

  ibid: async ({ realModels, registered }, use) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "ibid-")));
    const noModels = { IBID_MODELS: join(folder, "state/models"), IBID_OFFLINE: "1" };
    const ibid = new Ibid(folder, realModels ? {} : noModels);
    try {
      if (registered) await ibid.run("index", "--keyword-only", "--vault", ibid.root);
      await ibid.start(...(registered ? ["--vault", ibid.root] : []));
      ibid.vault = (await ibid.state()).start_vault ?? "";
      await use(ibid);
    } finally {
      await ibid.end();
      rmSync(folder, { recursive: true, force: true });
    }
  },

  scripted: async ({ ibid }, use) => {
    const model = new ScriptedModel();
    await ibid.api("PUT", "/model", { name: await model.start() });
    await use(model);
    model.stop();
  },

  app: async ({ ibid, page }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(ibid.url);
    await page.getByRole("main").waitFor();
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Opens a note through the quick switcher. */
export async function openByName(page: Page, name: string) {
  await page.keyboard.press("ControlOrMeta+o");
  await page.getByRole("dialog").getByRole("combobox").fill(name);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("tab", { name, selected: true })).toBeVisible();
}

/** Runs axe on the page as it is: all rules in the light theme, and contrast in the dark one. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    if (colorScheme === "dark") axe.withRules("color-contrast");
    const serious = (await axe.analyze()).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect(serious, colorScheme).toEqual([]);
  }
}
