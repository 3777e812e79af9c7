// Serves jobs, away from the page's own thread.
//
// An engine is lost when it is stopped, when it crashes, and, in a browser where it cannot wait,
// whenever it asks a question. A new one then repeats the history in silence, with the same seed
// and replies, and so arrives at the same place.

import { Engine, type Surroundings } from "./engine";
import type { EngineEvent, Files, Job, ToWorker } from "./protocol";

/** A script that saves without end offers only its first downloads as it goes. */
const PROMPT_SAVES = 20;
const MOST_FILES = 200;

/** Unwinds an engine that cannot wait. */
class Unanswered extends Error {
  constructor(readonly reply: Promise<string>) {
    super();
  }
}

type Saved = Extract<EngineEvent, { is: "saved" }>;

let module: WebAssembly.Module;
let files: Files = new Map();
let engine: Engine | undefined;
let queue = Promise.resolve();
let takeReply: (text: string) => void;

const saved = new Map<string, Uint8Array>();
const lateSaves = new Map<string, Saved>();
let saveCount = 0;
let panic = "";

/** The replies that are yet to be repeated. Until they have been, the page has seen everything. */
let replies: string[] = [];
let isHistory = false;

const surroundings: Surroundings = {
  send(event) {
    if (event.is === "panic") panic = event.text;
    if (event.is === "saved") saved.set(event.name, event.bytes);
    if (isHistory || replies.length > 0) return;
    if (event.is === "saved" && ++saveCount > PROMPT_SAVES) lateSaves.set(event.name, event);
    else tell(event);
  },
  ask(question) {
    const known = replies.shift();
    if (known !== undefined) return known;
    if (isHistory) throw new Error("the script took another course, since a file has changed");
    tell({ is: "question", ...question });
    const reply = new Promise<string>((resolve) => (takeReply = resolve));
    if (engine?.canWait) return reply;
    throw new Unanswered(reply);
  },
  read: (name) => saved.get(name) ?? files.get(name),
};

function tell(event: EngineEvent): void {
  if (event.is === "answer" || event.is === "question" || event.is === "crash") {
    for (const save of [...lateSaves.values()].slice(0, MOST_FILES)) self.postMessage(save, {});
    if (lateSaves.size > MOST_FILES) self.postMessage({ is: "cut" }, {});
    lateSaves.clear();
    saveCount = 0;
  }
  self.postMessage(event, {});
}

async function perform(job: Job, isPast: boolean): Promise<void> {
  [replies, isHistory] = [[...job.replies], isPast];
  await engine?.serve(job.request);
}

async function serve(job: Job, history: Job[]): Promise<void> {
  try {
    if (!engine || job.request.do === "run") {
      saved.clear();
      panic = "";
      engine = await Engine.start(module, surroundings);
      for (const past of history) await perform(past, true);
    }
    await perform(job, false);
  } catch (error) {
    engine = undefined;
    if (error instanceof Unanswered) {
      await serve({ ...job, replies: [...job.replies, await error.reply] }, history);
    } else {
      tell({ is: "crash", text: explain(error) });
    }
  }
}

function explain(error: unknown): string {
  if (/call stack|too much recursion/i.test(String(error))) {
    return "This is nested too deep for the browser's stack. A recursion needs a case that stops it, and a long one is better as a loop.";
  }
  // Rust aborts without a panic when it is refused memory.
  const isAbort = error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message);
  if (error instanceof RangeError || (isAbort && (!panic || panic.includes("capacity overflow")))) {
    return "This needs more memory than the browser allows. Look for a value that keeps growing, or run it with the gelt command.";
  }
  return `gelt itself has failed, which is no fault of the script: ${panic || String(error)}`;
}

self.addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.is === "module") module = data.module;
  else if (data.is === "files") files = data.files;
  else if (data.is === "reply") takeReply(data.text);
  else queue = queue.then(() => serve(data.job, data.history));
});
