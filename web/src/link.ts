// A script in the fragment of an address. This is a stored format: see docs/playground.md.

import type { Pins } from "./protocol";

export interface Work {
  script: string;
  pins: Pins;
  /** In decimal. Null rolls afresh at each run. */
  seed: string | null;
}

const VERSION = 1;

/** A short link could otherwise unpack to gigabytes. */
const MOST_BYTES = 1 << 20;

/** Its message is for the reader. */
export class LinkError extends Error {}

export function isSeed(text: string): boolean {
  return /^\d{1,20}$/.test(text) && BigInt(text) < 1n << 64n;
}

export function isNumber(text: string): boolean {
  return text.length <= 400 && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(text);
}

export function isWork(value: unknown): value is Work {
  const { script, pins, seed } = (value ?? {}) as Record<string, unknown>;
  return (
    typeof script === "string" &&
    (seed === null || (typeof seed === "string" && isSeed(seed))) &&
    typeof pins === "object" &&
    pins !== null &&
    Object.values(pins).every((pin) => typeof pin === "string" && isNumber(pin))
  );
}

export async function encode({ script, pins, seed }: Work): Promise<string> {
  const json = new Blob([JSON.stringify({ script, pins, seed })]);
  if (json.size > MOST_BYTES) throw new LinkError("This script is too long for a link. Send it as a file.");
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function decode(fragment: string): Promise<Work> {
  const [, version, payload = ""] = /^v(\d+)\.(.*)$/s.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new LinkError("This link was made by a newer version of the playground.");
  let work: unknown;
  try {
    const packed = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    work = JSON.parse(await unpack(Uint8Array.from(packed, (byte) => byte.charCodeAt(0))));
  } catch (error) {
    if (error instanceof LinkError) throw error;
  }
  if (isWork(work)) return { script: work.script, pins: work.pins, seed: work.seed };
  throw new LinkError("This link is broken. It may have been cut short on its way, so ask for it again.");
}

async function unpack(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  // The stream unpacks all that it is given at once, so it is given a little at a time.
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull: (stream) => (at < packed.length ? stream.enqueue(packed.subarray(at, (at += 1024))) : stream.close()),
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: BlobPart[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_BYTES) {
      await reader.cancel();
      throw new LinkError("This link holds more than a script may, so it was not opened.");
    }
    parts.push(part.value);
  }
  return new Blob(parts).text();
}
