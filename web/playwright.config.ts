import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/program.ts";

export default defineConfig({
  testDir: "tests",
  // Each test has its own server. Those that download models are in one file, and so run in turn.
  workers: 2,
  // A test that passes only the second time is still listed, as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 45_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: {
    launchOptions,
    viewport: { width: 1360, height: 850 },
    permissions: ["clipboard-read", "clipboard-write"],
    actionTimeout: 10_000,
  },
});
