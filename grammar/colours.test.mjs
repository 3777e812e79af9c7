// @ts-check
// The TextMate grammar tells comments, text and dice as the lexer does, in VS Code's own engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: Promise.resolve({
    createOnigScanner: (patterns) => new oniguruma.OnigScanner(patterns),
    createOnigString: (text) => new oniguruma.OnigString(text),
  }),
  loadGrammar: () => Promise.resolve(textmate.parseRawGrammar(readFileSync("gelt.tmLanguage.json", "utf8"), ".json")),
});
const grammar = await registry.loadGrammar("source.gelt");
assert(grammar);

// What is between « and » is coloured as a comment, as text or as dice.
for (const marked of [
  "(12\n / 4)\n«/ c»",
  "[1,\n« / c»\n 2\n« / c /»\n / 4]",
  "{a: 12\n / 4,\n« / c»\n b: 1}",
  "f({\n x\n« / c»\n})",
  "12 ...\n / 4\n«/ c»",
  "12 «/ c /» ...\n« / c /»\n + 4\n«/ c»",
  "12 / 2 + «/ c /»\n1",
  "x «// c...»\npot // 2\n[« // 2 c»\n]",
  '«"a »\\(f(«"b)"») / 2)« c"» «4d6rr<=2kh3» d6ro1 x /= 2',
]) {
  void test(JSON.stringify(marked), () => {
    let state = textmate.INITIAL;
    const lines = marked.replace(/[«»]/g, "").split("\n").map((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      const parts = tokens.map(({ scopes, startIndex, endIndex }) => {
        const text = line.slice(startIndex, endIndex);
        return /^(comment|string)|\.dice\b/.test(scopes.at(-1) ?? "") ? `«${text}»` : text;
      });
      return parts.join("").replaceAll("»«", "");
    });
    assert.equal(lines.join("\n"), marked);
  });
}
