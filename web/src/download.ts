// Fetching the engine. It comes packed with Brotli, which not every static host would do, and
// which a browser unpacks by itself only if the host has.

import start, { decompress } from "brotli-dec-wasm/web";

async function bytesOf(file: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(new URL(file, import.meta.url));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function downloadEngine(): Promise<WebAssembly.Module> {
  const [packed] = await Promise.all([bytesOf(ENGINE_FILE), start({ module_or_path: bytesOf(UNPACKER_FILE) })]);
  return WebAssembly.compile(decompress(packed) as Uint8Array<ArrayBuffer>);
}
