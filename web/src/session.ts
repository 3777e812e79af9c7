// Running the script and the questions after it, and stopping them.

import type { Command, EngineEvent, Job } from "./protocol";
import { type Supplies, Thread } from "./thread";

export type Ending = "finished" | "failed" | "stopped";

interface Running {
  job: Job & { request: Command };
  statements: number;
  hear(event: EngineEvent): void;
  end(ending: Ending): void;
}

export class Session {
  private readonly thread: Thread;
  private history: Job[] = [];
  private running?: Running;

  constructor(supplies: Supplies) {
    this.thread = new Thread(supplies, (event) => this.hear(event));
  }

  get isBusy(): boolean {
    return this.running !== undefined;
  }

  /** Stops whatever is running first. */
  perform(request: Command, hear: (event: EngineEvent) => void): Promise<Ending> {
    this.stop();
    if (request.do === "run") this.history = [];
    const job = { request, replies: [] };
    this.thread.post({ is: "job", job, history: [...this.history] });
    return new Promise((end) => (this.running = { job, statements: 0, hear, end }));
  }

  reply(text: string): void {
    this.running?.job.replies.push(text);
    this.thread.post({ is: "reply", text });
  }

  stop(): void {
    if (!this.running) return;
    this.thread.end();
    this.finish("stopped", false);
  }

  private hear(event: EngineEvent): void {
    if (!this.running) return;
    this.running.hear(event);
    if (event.is === "statement") this.running.statements += 1;
    if (event.is === "answer") this.finish(event.answer ? "finished" : "failed", true);
    if (event.is === "crash") this.finish("failed", false);
  }

  private finish(ending: Ending, isRepeatable: boolean): void {
    if (!this.running) return;
    const { job, statements, end } = this.running;
    this.history.push(isRepeatable ? job : { ...job, request: { ...job.request, statements } });
    this.running = undefined;
    end(ending);
  }
}
