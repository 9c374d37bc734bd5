import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Script } from "./agents/agent.ts";
import { answer, ask, button, send, turns } from "./chatting.ts";
import { expect, expectAccessible, test } from "./fixtures.ts";

test("an agent is acknowledged, signed in, picked, and undone, even after a kill", async ({
  app,
  ibid,
}) => {
  const folder = join(ibid.root, "../agent");
  const program = join(folder, "run");
  const will = (script: Script) =>
    writeFileSync(join(folder, "script.json"), JSON.stringify(script));
  mkdirSync(folder);
  const agent = join(import.meta.dirname, "agents/agent.ts");
  writeFileSync(program, `#!/bin/sh\nexec '${process.execPath}' '${agent}' '${folder}'\n`, {
    mode: 0o755,
  });
  await ibid.add("Plan.md", "# Plan\n");
  await ibid.api("PATCH", "/agents/claude-code", { program: "no-such-agent" });

  await app.keyboard.press("ControlOrMeta+,");
  await app.getByRole("dialog").getByRole("button", { name: "Agents" }).click();
  const row = app.getByRole("listitem", { name: "Claude Code" });
  await expect(row).toContainText("Not installed");
  await row.getByRole("button", { name: "Program of" }).click();
  await row.getByRole("textbox").fill(program);
  await app.keyboard.press("Enter");
  await expect(row).not.toContainText("Not installed");
  await row.getByRole("switch").click();
  await expect(row.getByRole("alert")).toContainText("ignore rules or approvals");
  await expect(row.getByRole("switch")).not.toBeChecked();
  await expectAccessible(app);
  await row.getByRole("button", { name: "I understand" }).click();
  will({ signedOut: true });
  await row.getByRole("button", { name: "Check" }).click();
  await expect(row).toContainText("Sign-in required");
  await app.keyboard.press("Escape");

  will({ steps: [{ shell: "echo More. >> Plan.md", say: "I added a line." }] });
  await button(app, /^Model/).click();
  await app.getByRole("option", { name: /Claude Code/ }).click();
  await ask(app);
  await expect(answer(app).first()).toContainText("I added a line.");
  await expect(turns(app)).toContainText("only to read");
  await button(app, "Undo").click();
  await expect.poll(() => ibid.read("Plan.md")).toBe("# Plan\n");

  will({ steps: [{ shell: "echo Again. >> Plan.md", say: "Still at it.", wait: "politely" }] });
  await send(app, "Once more");
  await expect(turns(app).last()).toContainText("Still at it.");
  await ibid.stop("SIGKILL");
  await ibid.start();
  await turns(app).nth(1).getByRole("button", { name: "Undo" }).click({ timeout: 15_000 });
  await expect.poll(() => ibid.read("Plan.md")).toBe("# Plan\n");
});
