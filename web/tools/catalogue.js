// The examples and the manual, from the same files that the command and the repository have.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Marked } from "marked";

/** From a first roll to best play. An example that is not named here goes under `OTHERS`. */
const GROUPS = {
  "First rolls": ["welcome", "dice", "top", "monty_hall", "craps", "poker"],
  "Whole games": ["dreidel", "dreidel_odds", "first_seat", "fight", "risk", "chutes", "yahtzee", "blackjack", "monsters", "skirmish"],
  "Play it yourself": ["play_dreidel", "play_pig", "play_kuhn"],
  "Best play": ["shut_the_box", "blackjack_chart"],
  Pit: ["pit_table", "pit_steps", "pit_strategy", "pit_strategies", "pit_rules"],
};
const OTHERS = "More games";

/** The pages that are for a user of the playground. */
const PAGES = [
  ["tutorial", "builtins", "language"],
  ["simulate", "replay", "exact", "best"],
  ["statistics", "charts", "data", "balancing"],
  ["pit", "playground", "limits", "command"],
].flat();

/**
 * @param {string} root
 * @returns {import("../src/library").Catalogue}
 */
export function catalogue(root) {
  /** @type {Record<string, string>} */
  const files = {};
  for (const folder of [join(root, "examples"), join(root, "web/examples")]) {
    for (const name of readdirSync(folder).filter((it) => /\.(dsl|csv|json|txt)$/.test(it))) {
      files[name] = readFileSync(join(folder, name), "utf8");
    }
  }
  const scripts = Object.keys(files).flatMap((name) => (name.endsWith(".dsl") ? [name.slice(0, -4)] : []));
  const others = scripts.filter((name) => !Object.values(GROUPS).flat().includes(name));
  const groups = Object.entries({ ...GROUPS, [OTHERS]: others }).map(([title, names]) => ({
    title,
    examples: names
      .filter((name) => scripts.includes(name))
      .map((name) => ({ name, about: /^\/ (.*) \/$/m.exec(files[`${name}.dsl`] ?? "")?.[1] ?? "" })),
  }));
  const pages = PAGES.map((name) => ({
    name,
    title: /^# (.*)/.exec(readFileSync(join(root, "docs", `${name}.md`), "utf8"))?.[1]?.replaceAll("`", "") ?? name,
  }));
  return { files, groups: groups.filter((group) => group.examples.length > 0), pages };
}

/** @param {string} text */
function escape(text) {
  return text.replaceAll(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * The samples of a page run one after another, so this puts before one the earlier statements
 * that give its names their values.
 * @param {string} sample
 * @param {string[]} earlier
 */
function standalone(sample, earlier) {
  const statements = earlier.flatMap((it) => it.split(/\n(?=[^\s)\]}|])/));
  const wanted = new Set(sample.match(/\w+/g));
  const needed = [];
  for (const statement of statements.toReversed()) {
    const name = /^(\w+)(\(.*?\))? (set|gets) /.exec(statement)?.[1];
    const isRedefined = new RegExp(`^${name}(\\(.*?\\))? (set|gets) (?!.*\\b${name}\\b)`, "m").test(sample);
    if (/^(use |follow\()/.test(statement) || (name && wanted.has(name) && !isRedefined)) {
      needed.unshift(statement);
      for (const word of statement.match(/\w+/g) ?? []) wanted.add(word);
    }
  }
  return `${needed.length > 0 ? `${needed.join("\n")}\n\n` : ""}${sample}\n`;
}

/**
 * @param {string} markdown
 * @param {string} page
 * @param {import("../src/library").Catalogue} known
 */
export function manualPage(markdown, page, known) {
  /** @type {string[]} */
  const samples = [];
  const marked = new Marked({
    renderer: {
      html: ({ text }) => (text.startsWith("<!--") ? "" : escape(text)),
      heading({ tokens, depth, text }) {
        const slug = text.toLowerCase().replaceAll(/[^\w\s-]/g, "").replaceAll(" ", "-");
        return `<h${depth} id="section-${slug}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      code({ text, lang }) {
        const block = `<pre class="${escape(lang ?? "")}" tabindex="0">${escape(text)}</pre>`;
        if (lang !== "gelt") return block;
        const script = standalone(text, samples);
        samples.push(text);
        return `<div class="sample">${block}<button type="button" data-script="${escape(script)}">Try it</button></div>`;
      },
      image: ({ href, text }) => `<img src="docs/${escape(href)}" alt="${escape(text)}">`,
      link({ href, tokens }) {
        const text = this.parser.parseInline(tokens);
        const example = /^\.\.\/examples\/(\w+)\.dsl$/.exec(href)?.[1];
        if (example) return `<a href="#example=${example}">${text}</a>`;
        const [found, name = page, section = ""] = /^(?:(\w+)\.md)?(?:#([\w-]+))?$/.exec(href) ?? [];
        if (found && known.pages.some((it) => it.name === name)) {
          return `<a href="docs/${name}.html" data-page="${name}" data-section="${section}">${text}</a>`;
        }
        return href.startsWith("https://") ? `<a href="${escape(href)}" target="_blank" rel="noreferrer">${text}</a>` : text;
      },
    },
  });
  return marked.parse(markdown, { async: false });
}
