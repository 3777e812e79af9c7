// The page's end of a worker.

import type { Answers, EngineEvent, Files, ToWorker } from "./protocol";

/** What every worker starts from. */
export interface Supplies {
  module: Promise<WebAssembly.Module>;
  files(): Files;
}

/** A worker that starts when it is needed, also after it has been ended. */
export class Thread {
  private worker?: Worker;
  private sentFiles?: Files;

  constructor(
    private readonly supplies: Supplies,
    private readonly hear: (event: EngineEvent) => void,
  ) {}

  post(message: ToWorker): void {
    const worker = this.worker ?? this.start();
    const files = this.supplies.files();
    if (files !== this.sentFiles) this.deliver(worker, { is: "files", files });
    this.sentFiles = files;
    this.deliver(worker, message);
  }

  end(): void {
    this.worker?.terminate();
    this.worker = this.sentFiles = undefined;
  }

  private start(): Worker {
    const worker = new Worker(new URL(WORKER_FILE, import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<EngineEvent>) => {
      if (worker === this.worker) this.hear(data);
    });
    worker.addEventListener("error", () => this.fail(worker));
    this.supplies.module.then(
      (module) => worker.postMessage({ is: "module", module } satisfies ToWorker, {}),
      () => this.fail(worker),
    );
    return (this.worker = worker);
  }

  private deliver(worker: Worker, message: ToWorker): void {
    this.supplies.module.then(
      () => worker.postMessage(message, {}),
      () => undefined,
    );
  }

  private fail(worker: Worker): void {
    if (worker !== this.worker) return;
    this.end();
    this.hear({ is: "crash", text: "The interpreter could not be loaded. Check the connection, and reload the page." });
  }
}

/** After this long on one question, the worker is ended. */
const PATIENCE_MS = 30_000;

/** Answers the editor on a worker of its own, so that a running script does not hold it up. */
export class Analyst {
  private readonly thread: Thread;
  private queue: Promise<unknown> = Promise.resolve();
  private settle: (answer: unknown) => void = () => undefined;

  constructor(supplies: Supplies) {
    this.thread = new Thread(supplies, (event) => {
      if (event.is === "answer") this.settle(event.answer);
      if (event.is === "crash") this.settle(null);
    });
    this.queue = supplies.module.catch(() => undefined);
  }

  /** Null if there is no answer. */
  ask<K extends keyof Answers>(question: K, text: string, at = 0): Promise<Answers[K] | null> {
    const put = (resolve: (answer: unknown) => void) => {
      const timer = setTimeout(() => {
        this.thread.end();
        resolve(null);
      }, PATIENCE_MS);
      this.settle = (answer) => {
        clearTimeout(timer);
        resolve(answer);
      };
      this.thread.post({ is: "job", job: { request: { do: question, text, at }, replies: [] }, history: [] });
    };
    this.queue = this.queue.then(() => new Promise(put));
    return this.queue as Promise<Answers[K] | null>;
  }
}
