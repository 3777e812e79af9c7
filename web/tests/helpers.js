import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { link, visit } from "../tools/browser.js";

/** Waits for the page to be in one of `states`, having done `act`. */
export async function settle(page, act, states = ["finished", "failed", "asking", "stopped"]) {
  await page.evaluate(() => delete document.body.dataset.state);
  await act();
  await page.waitForSelector(`body:is(${states.map((it) => `[data-state=${it}]`)})`);
}

export async function open(page, fragment, states) {
  await settle(page, () => visit(page, fragment), states);
  return shown(page);
}

export const run = (page, script, options) => open(page, link(script, options));
export const shown = (page) => page.locator("#results").innerText();
export const scriptOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

export async function prompt(page, code) {
  await page.fill("#prompt", code);
  await settle(page, () => page.press("#prompt", "Enter"));
  return page.locator("#results > :last-child").innerText();
}

export async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await file.path());
}

export async function sees(page, selector, pattern) {
  await page.locator(selector).filter({ hasText: pattern }).first().waitFor().catch(async () => {
    assert.match((await page.locator(selector).allTextContents()).join("\n"), pattern);
  });
}
