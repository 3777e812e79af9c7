// Drives the built page. The tests share one tab, since starting the interpreter is their main cost.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { launch, link, visit } from "../tools/browser.js";
import { downloaded, open, press, prompt, run, scriptOf, sees, settle, shown } from "./helpers.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
let site, page;
const faults = [];

before(async () => {
  site = await launch();
  page = await (await site.browser.newContext()).newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("request", (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(site.url) || faults.push(request.url()));
  await page.goto(site.url);
  await page.waitForSelector("body[data-state=finished]");
});
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => site.close());

test("the first screen has a script, its chart and its settings", async () => {
  await sees(page, ".chart", /mean 12.24, sd 2.847/);
  await sees(page, ".is-keyword", /gets/);
  await settle(page, () => page.getByLabel("dice", { exact: true }).fill("3"));
  await sees(page, ".chart", /mean 10.5,/);
  assert.match(await scriptOf(page), /dice set 4/);
});

test("a distribution has several views, and downloads", async () => {
  await run(page, "exact(2d2)");
  await press(page, "At least");
  assert.match(String(await downloaded(page, "Download as SVG")), /^<svg[^]*75.00%/);
  assert.equal((await downloaded(page, "Download as PNG")).toString("latin1", 1, 4), "PNG");
  await press(page, "Table");
  assert.deepEqual(await page.locator("#results td").allTextContents(), ["2", "25.00%", "3", "50.00%", "4", "25.00%"]);
  assert.match(String(await downloaded(page, "Download as CSV")), /^outcome,probability\s+2,0.25\s+3,0.5\s+4,0.25\s+$/);
  assert.equal(await prompt(page, "mean(exact(2d2))"), "mean(exact(2d2)) → 3");
});

test("a heat map keeps its white paper, whatever its title", async () => {
  await run(page, 'plot(sweep({a: 1..3, b: 1..3}, a * b), {kind: "heat", title: "Products"})\nplot(exact(d6), "A heat map")');
  assert.deepEqual(await page.locator(".chart").evaluateAll((all) => all.map((it) => it.className)), ["chart grid", "chart"]);
});

test("only numbers that never change are settings", async () => {
  await run(page, "a set 1\nb set 0\nc set -0.5\ne gets 2\nf set d6\nplay gets { b set 1 }\n[a, b]", { pins: { a: "7", b: "7" } });
  assert.deepEqual(await page.locator(".setting span").allTextContents(), ["a", "c", "e"]);
  assert.match(await shown(page), /→ \[7, 0\]/);
});

test("a recorded link still opens, and gives what the command gives", async () => {
  const { fragment, script, shows } = JSON.parse(read("recorded-link.json"));
  const output = await open(page, fragment);
  assert.equal(await scriptOf(page), script);
  assert.deepEqual(output.split(/\n+/), shows);
  await press(page, "Share");
  assert.equal(await open(page, new URL(await page.inputValue("#link")).hash), output);
});

test("a broken link says so", async () => {
  const cases = [
    [link("d6").slice(0, -3), /broken/],
    ["#nonsense", /broken/],
    [link("d6", { pins: { n: "print(1)" } }), /broken/],
    [link("d6", { seed: "18446744073709551616" }), /broken/],
    [link("d6").replace("v1", "v2"), /newer version/],
    [link(" ".repeat(5e6)), /more than a script may/],
  ];
  for (const [fragment, message] of cases) {
    await open(page, fragment);
    await sees(page, "#notice", message);
  }
});

test("a script's text stays text", async () => {
  const markup = "<img src=x onerror=alert(1)></text><b>";
  const output = await run(page, `x set "${markup}"\nprint(x)\ntable([{"${markup}": x}], x)\nplot({"${markup}": 1, b: 2}, x)\nask(x, [x, 2])`);
  assert.ok(output.split(markup).length > 6, output);
  assert.equal(await page.locator("main :is(img:not(.cm-widgetBuffer), b, script)").count(), 0);
});

test("the editor finds errors, completes, explains and formats", async () => {
  await run(page, 'n   set   "é😀"\nsuum(1)');
  await sees(page, ".cm-lintRange-error", /^suum\(1\)$/);
  await press(page, "Format");
  await sees(page, ".cm-line", /^n set "é😀"$/);
  await page.click(".cm-content");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("shuf");
  await sees(page, ".cm-tooltip-autocomplete", /shuffle/);
  await run(page, "3d6");
  await page.hover(".is-dice");
  await sees(page, ".cm-tooltip-hover", /mean 10.5/);
});

test("a draft outlives a reload and an edited link", async () => {
  for (const text of ["111", "222"]) {
    await run(page, "");
    await page.click(".cm-content");
    await page.keyboard.type(text);
  }
  await page.reload();
  await sees(page, "#results", /222 → 222/);
  await press(page, "Examples");
  await press(page, "111");
  await sees(page, "#results", /111 → 111/);
});

test("the manual's samples and the examples open", async () => {
  await press(page, "Tutorial");
  await settle(page, () => press(page, "Try it"));
  assert.match(await shown(page), /d6 → \d/);
  await press(page, "Examples");
  await settle(page, () => page.click("a[href='#example=monsters']"), ["finished"]);
  assert.ok((await page.locator(".saved").count()) > 0);
});

test("files are dropped, loaded, used and saved", async () => {
  const script = 'use "rules.dsl"\nsave(load("hp.csv")[0].hp * prize, "out.json")\nload("out.json")';
  assert.match(await run(page, script), /rules.dsl: it has not been dropped/);
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["prize set 3"], "rules.dsl"));
    dataTransfer.items.add(new File(["name;hp\norc;15\n"], "hp.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await sees(page, "#files", /hp.csv/);
  assert.match(await run(page, script), /→ 45/);
  assert.equal(String(await downloaded(page, "Download out.json")), "45\n");
});

const GAME = `game gets { local first set d6; if decide(["keep", "reroll"], first, "ann") = "keep" { first } else { d6 } }
print("worth", best(game).value)
print(ask("Name?"), game, game)`;

const DESCENT = "f(n) gets if[n = 0, 0, 1 + f(n - 1)]";

async function play(tab) {
  await run(tab, GAME);
  await tab.keyboard.type("Dina");
  for (let turn = 0; turn < 3; turn++) await settle(tab, () => tab.keyboard.press("Enter"));
  assert.match(await shown(tab), /^worth 4.25\s+Name\? Dina\s+Player ann: 3 keep\s+Player ann: (\d) keep\s+Dina 3 \1\s*$/);
}

test("a person plays by keyboard", () => play(page));

test("a person plays against the best strategy", async () => {
  await settle(page, () => visit(page, "#example=play_kuhn"), ["asking"]);
  while (await page.locator(".question").count()) await settle(page, () => page.locator(".question button").last().click());
  const output = await shown(page);
  assert.equal(output.match(/You: bet\s+The computer: (fold|call)/g).length, 5);
  assert.match(output, /At best you can expect -0.056 a hand/);
});

test("a person plays in a browser where a script cannot wait", async () => {
  const tab = await (await site.browser.newContext()).newPage();
  const worker = readdirSync(new URL("../dist", import.meta.url)).find((name) => name.startsWith("worker"));
  const body = `delete WebAssembly.Suspending; delete WebAssembly.promising; ${read(`../dist/${worker}`)}`;
  await tab.context().route(`**/${worker}`, (route) => route.fulfill({ body, contentType: "text/javascript" }));
  await tab.goto(site.url);
  await play(tab);
  assert.match(await run(tab, `${DESCENT}\nf(900)\nf(1100)`), /f\(900\) → 900[^]*deep/);
  assert.equal(await tab.workers()[0].evaluate(() => "Suspending" in WebAssembly), false);
  await tab.close();
});

test("Pit is set up, stepped and finished", async () => {
  await open(page, "#example=pit_table");
  assert.equal(await page.locator("#pit .pit-card").count(), 47);
  await settle(page, () => press(page, "Step"));
  await sees(page, "#pit", /round 1, tick 1[^]*is cornering|Winner/);
  await settle(page, () => press(page, "Finish round"));
  await sees(page, "#pit", /corner!/);
});

test("long work shows progress, and Stop keeps the statements that had ended", async () => {
  await open(page, link("x set d1000\nmean(simulate(1e12, d6))"), ["working"]);
  await sees(page, "#status", /of 1,000,000,000,000 trials/);
  await settle(page, () => press(page, "Stop"), ["stopped"]);
  const [, roll] = /x ← (\d+)/.exec(await shown(page));
  assert.equal(await prompt(page, "x"), `x → ${roll}`);
});

test("endless output, recursion and growth are messages", async () => {
  const output = await run(page, "for i in 1..100000 { print(i) }");
  assert.match(output, /^1\n2\n[^]*too much to show[^]*\n100000\s*$/);
  assert.match(await run(page, "f(n) gets 1 + f(n + 1)\nf(0)"), /deep/);
  assert.match(await run(page, "x set 5\ny set 2e8 # d6"), /memory/);
  assert.equal(await prompt(page, "x"), "x → 5");
});

test("calls go as deep as in the command, also in a study and round a question", async () => {
  assert.match(await run(page, `${DESCENT}\nf(19000)\nmax(simulate(300, f(3000 + d2)))\nexact(f(3000 + d2))`), /→ 19000[^]*→ 3002[^]*mean 3,?00[12]/);
  await run(page, 'g(n) gets if[n = 0, ask("Which?", [5, 6]), 1 + g(n - 1)]\ng(3000)');
  await settle(page, () => press(page, "6"));
  assert.match(await shown(page), /→ 3006/);
});

test("a phone needs no sideways scrolling", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const example of ["welcome", "pit_table"]) {
    await open(page, `#example=${example}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
});

test("whole games run compiled, and agree with the evaluator", async () => {
  const games = readdirSync(new URL("../../benches/games", import.meta.url));
  const arithmetic = "result gets { local n set d6 - 3; for i in 1..(d20 + 10) { n set n * (d12 - 6) + d6 - n % 7 }; [n, n / 3, min(n, 2)] }";
  for (const game of [arithmetic, ...games.map((name) => read(`../../benches/games/${name}`))]) {
    const results = [];
    for (const compiling of ["always", "never"]) {
      await page.evaluate((it) => history.replaceState(null, "", `?explain&compile=${it}`), compiling);
      const output = await run(page, `${game}\nsimulate(30, result)`);
      assert.match(output, compiling === "always" ? /ran [1-9]\d* of its 30 trials compiled/ : /on the evaluator/);
      results.push(await page.locator(".result").last().innerText());
    }
    assert.equal(results[0], results[1]);
  }
});
