// @ts-check
// Bundles the extension into one file, and gathers the licences that go in its package.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/**
 * @param {string} folder
 * @returns {string} The text of its licence files.
 */
function licences(folder) {
  const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  return files.map((name) => readFileSync(`${folder}/${name}`, "utf8")).join("\n\n");
}

const { metafile } = await build({
  entryPoints: ["extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
const notices = [...new Set(folders)].sort().map((folder) => `${folder}\n\n${licences(folder)}`);
writeFileSync("out/NOTICES.txt", notices.join("\n\n"));
writeFileSync("LICENSE.txt", `You may use gelt under either of these two licences.\n\n${licences("..")}`);
