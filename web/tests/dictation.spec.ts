import type { Route } from "@playwright/test";
import { execFileSync, spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./fixtures.ts";
import { launchOptions } from "./program.ts";

const SPEECH = join(tmpdir(), "ibid-dictation.wav");

test.skip(spawnSync("espeak-ng", ["--version"]).status !== 0, "espeak-ng is not installed");
test.use({
  realModels: true,
  registered: true,
  launchOptions: {
    ...launchOptions,
    args: [
      ...launchOptions.args,
      "--use-fake-ui-for-media-stream",
      "--use-fake-device-for-media-stream",
      `--use-file-for-fake-audio-capture=${SPEECH}%noloop`,
    ],
  },
});

test("dictated words join the draft, and nothing is sent", async ({ app, ibid }) => {
  test.slow();
  execFileSync("espeak-ng", ["-s", "150", "-w", SPEECH, "Tell me, when is the next meeting?"]);
  await ibid.api("PUT", "/settings/vectors", { value: "paused" });
  await ibid.api("PUT", "/settings/dictation-model", { value: "openai/whisper-tiny" });
  await ibid.api("POST", "/dictation/model");
  const box = app.getByRole("textbox", { name: "Message" });
  await box.fill("Quick question.");

  await app.getByRole("button", { name: "Dictate" }).click();
  await expect(app.getByRole("timer")).toHaveText(/0:0[4-9]/);
  await app.getByRole("button", { name: "Done" }).click();
  await expect(box).toHaveValue(/^Quick question\. .*next meeting/i, { timeout: 60_000 });
  expect(await ibid.api("GET", "/conversations")).toMatchObject({ conversations: [] });

  const dictated = await box.inputValue();
  await app.getByRole("button", { name: "Dictate" }).click();
  await app.getByRole("button", { name: "Cancel dictation" }).click();
  await expect(app.getByRole("group", { name: "Dictation" })).toBeHidden();
  await expect(box).toHaveValue(dictated);

  // The chat is closed before the microphone is on.
  const held = new Promise<Route>((got) => void app.route("**/api/dictation*", got, { times: 1 }));
  await app.getByRole("button", { name: "Dictate" }).click();
  await app.getByRole("button", { name: "Hide the chat" }).click();
  await expect(box).toBeHidden();
  await app.getByRole("button", { name: "Show the chat" }).click();
  await (await held).continue();

  await ibid.api("PUT", "/settings/dictation-model", { value: "nobody/absent" });
  await app.getByRole("button", { name: "Dictate" }).click();
  await expect(app.getByRole("group", { name: "Dictation" })).toContainText("nobody/absent");
  await expectAccessible(app);
});
