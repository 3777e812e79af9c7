// The built page in an installed Chromium, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

import { serve } from "./serve.js";

export async function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((it) => join(it, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("Chromium is not on the PATH. Install it, or name it in CHROMIUM.");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const server = await serve(fileURLToPath(new URL("../dist", import.meta.url)), 0);
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { browser, url: server.url, close };
}

/**
 * The fragment for a script, made as the manual says and not by the page's own code.
 * @param {string} script
 */
export function link(script, { pins = {}, seed = "1" } = {}) {
  return `#v1.${deflateSync(JSON.stringify({ script, pins, seed })).toString("base64url")}`;
}

/**
 * Opens a fragment on a page that has loaded, even the one that it is at.
 * @param {import("playwright-core").Page} page
 * @param {string} fragment
 */
export function visit(page, fragment) {
  return page.evaluate((it) => {
    delete document.body.dataset.state;
    history.replaceState(null, "", it);
    dispatchEvent(new Event("hashchange"));
  }, fragment);
}
