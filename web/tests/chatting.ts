// What the tests of the chat share.
import type { Page } from "@playwright/test";
import { expect } from "./fixtures.ts";

export const QUESTION = "Who owns the billing database?";

export const box = (page: Page) => page.getByRole("textbox", { name: "Message" });
export const turns = (page: Page) => page.locator(".chat-turn");
export const answer = (page: Page) => turns(page).last().locator(".markdown");
export const button = (page: Page, name: string | RegExp) =>
  page.locator(".chat").getByRole("button", { name, exact: true }).last();
export const toast = (page: Page, text: string) => page.locator(".toast", { hasText: text });
export const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

export async function send(page: Page, question: string) {
  await box(page).fill(question);
  await box(page).press("Enter");
}

export const finished = (page: Page) =>
  expect(turns(page).last().locator(".chat-footer")).toBeVisible();

/** Asks, and waits for the turn to end. */
export async function ask(page: Page, question = QUESTION) {
  await box(page).waitFor();
  const before = await turns(page).count();
  await send(page, question);
  await expect(turns(page)).toHaveCount(before + 1);
  await finished(page);
}

export async function choose(page: Page, menu: string | RegExp, item: string | RegExp) {
  await button(page, menu).click();
  await page.getByRole("menu").locator("button", { hasText: item }).click();
}

/** A promise at which a scripted reply waits, and what lets it go on. */
export const gate = () => Promise.withResolvers<undefined>();
