// Builds the playground into web/dist.
//
//   --serve        then serves it, on the port in PORT or on 8000
//   --engine FILE  uses a module that is already built

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { brotliCompressSync, constants as zlib, gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

import { catalogue, manualPage } from "./catalogue.js";
import { serve } from "./serve.js";

const TARGET = "wasm32-unknown-unknown";
const MOST_FIRST_VISIT_BYTES = 2_000_000;

const web = fileURLToPath(new URL("..", import.meta.url));
const root = join(web, "..");
const dist = join(web, "dist");
const { values: flags } = parseArgs({
  options: { serve: { type: "boolean" }, engine: { type: "string" } },
});

function buildEngine() {
  const folder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "wasm");
  const args = [
    ["rustc", "--locked", "--release", "--lib", "--crate-type", "cdylib", "--no-default-features"],
    ["--features", "playground", "--target", TARGET, "--target-dir", folder],
    // Optimised for speed, it is too large a download.
    ["--config", 'profile.release.package.gelt.opt-level="s"'],
    // Compiled simulations call helpers through the table, and are added to it.
    ["--", "-Cstrip=symbols", "-Clink-arg=--export-table", "-Clink-arg=--growable-table"],
  ];
  if (spawnSync("cargo", args.flat(), { cwd: root, stdio: "inherit" }).status !== 0) {
    console.error(`The interpreter did not build. It needs Rust, and \`rustup target add ${TARGET}\`.`);
    process.exit(1);
  }
  return join(folder, TARGET, "release/gelt.wasm");
}

/** With gzip at its usual level, which every static host has. */
let firstVisitBytes = 0;

/**
 * Writes a file that the first visit needs, under a name that changes with its content.
 * @param {string} name
 * @param {Uint8Array} content
 */
function publish(name, content) {
  const hash = createHash("sha256").update(content).digest("hex").slice(0, 10);
  const published = name.replace(extname(name), `-${hash}$&`);
  writeFileSync(join(dist, published), content);
  firstVisitBytes += gzipSync(content).length;
  return published;
}

/**
 * @param {string} source
 * @param {Record<string, unknown>} constants
 */
function bundle(source, constants = {}) {
  const { outputFiles } = buildSync({
    entryPoints: [join(web, "src", source)],
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome110", "firefox115", "safari16.4"],
    write: false,
  });
  return publish(source.replace(".ts", ".js"), Buffer.concat(outputFiles.map((file) => file.contents)));
}

const engine = readFileSync(flags.engine ?? buildEngine());
const known = catalogue(root);
rmSync(dist, { recursive: true, force: true });
mkdirSync(join(dist, "docs"), { recursive: true });

const params = { [zlib.BROTLI_PARAM_QUALITY]: 10, [zlib.BROTLI_PARAM_LGWIN]: zlib.BROTLI_MAX_WINDOW_BITS };
const constants = {
  // Some hosts would mark a file that ends in .br for the browser to unpack.
  ENGINE_FILE: publish("gelt.bin", brotliCompressSync(engine, { params })),
  UNPACKER_FILE: publish("brotli.wasm", readFileSync(new URL(import.meta.resolve("brotli-dec-wasm/web/bg.wasm")))),
  WORKER_FILE: bundle("worker.ts"),
  CATALOGUE: known,
};
const html = readFileSync(join(web, "index.html"), "utf8")
  .replace("main.js", bundle("main.ts", constants))
  .replace("style.css", bundle("style.css"))
  .replaceAll("icon.svg", publish("icon.svg", readFileSync(join(web, "icon.svg"))));
writeFileSync(join(dist, "index.html"), html);
firstVisitBytes += gzipSync(html).length;

for (const { name } of known.pages) {
  const page = manualPage(readFileSync(join(root, "docs", `${name}.md`), "utf8"), name, known);
  writeFileSync(join(dist, "docs", `${name}.html`), `<meta charset="utf-8">${page}`);
}
cpSync(join(root, "docs/images"), join(dist, "docs/images"), { recursive: true });

console.log(`A first visit downloads ${(firstVisitBytes / 1e6).toFixed(2)} MB with gzip.`);
if (flags.serve) {
  console.log(`The playground is at ${(await serve(dist, Number(process.env.PORT ?? 8000))).url}`);
} else if (firstVisitBytes > MOST_FIRST_VISIT_BYTES) {
  console.error(`That is more than the ${MOST_FIRST_VISIT_BYTES / 1e6} MB allowed.`);
  process.exit(1);
}
