// Times the benchmark's whole games in Chromium and on one native thread, in turns.
//
//   npm run bench -- --gelt ../target/release/gelt [--scale 0.5] [--repeats 3] [GAME…]
//
// Both are CPU times, and include compiling the game. The browser's is that of all its processes,
// on a page that has loaded. It fails if the two print different results.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

import { launch, link, visit } from "./browser.js";

const TARGET_RATIO = 3;

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    gelt: { type: "string", default: "../target/release/gelt" },
    scale: { type: "string", default: "5" },
    repeats: { type: "string", default: "3" },
  },
});

/** @param {string} path */
const read = (path) => readFileSync(new URL(`../../benches/${path}`, import.meta.url), "utf8");

/** @param {string} script */
function native(script) {
  const args = ["-c", 'TIMEFORMAT="%U %S"; time "$@"', "bash", flags.gelt, "-q", "--seed", "1", "--threads", "1", "-"];
  const { stdout, stderr, status } = spawnSync("bash", args, { input: script, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  const [user, system] = stderr.trim().split(/\s/).slice(-2);
  return { printed: stdout.trim(), seconds: Number(user) + Number(system) };
}

const site = await launch();
const page = await site.browser.newPage();
const system = await site.browser.newBrowserCDPSession();

async function browserSeconds() {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, it) => sum + it.cpuTime, 0);
}

/** @param {string} script */
async function inBrowser(script) {
  const finished = () => page.waitForFunction(() => document.body.dataset.state === "finished", null, { polling: 250, timeout: 0 });
  const before = await browserSeconds();
  await visit(page, link(script));
  await finished();
  const seconds = (await browserSeconds()) - before;
  return { printed: (await page.locator(".log").innerText()).trim(), seconds };
}

try {
  await page.goto(site.url);
  await page.waitForSelector("body[data-state=finished]");
  console.log("| game | trials | native, s | Chromium, s | ratio |\n| --- | ---: | ---: | ---: | ---: |");
  for (const [, name = "", size = ""] of read("catalogue.py").matchAll(/whole_game\("(\w+)", ([\d_]+)/g)) {
    if (names.length > 0 && !names.includes(name)) continue;
    const trials = Math.round(Number(size.replaceAll("_", "")) * Number(flags.scale));
    const script = `${read(`games/${name}.dsl`)}\nprint(mean(simulate(${trials}, result)))`;
    let [outside, inside] = [Infinity, Infinity];
    for (let repeat = 0; repeat < Number(flags.repeats); repeat++) {
      const [expected, found] = [native(script), await inBrowser(script)];
      if (found.printed !== expected.printed) throw new Error(`${name} gives ${found.printed}, not ${expected.printed}`);
      [outside, inside] = [Math.min(outside, expected.seconds), Math.min(inside, found.seconds)];
    }
    const verdict = inside / outside > TARGET_RATIO ? ", missed" : "";
    console.log(`| ${name} | ${trials} | ${outside.toFixed(2)} | ${inside.toFixed(2)} | ${(inside / outside).toFixed(1)}${verdict} |`);
  }
} finally {
  await site.close();
}
