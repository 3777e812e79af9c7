// What is going on: the Stop button, the progress bar and a few words.

import { byId, counted } from "./dom";
import type { Progress } from "./protocol";
import type { Ending } from "./session";

/** Work that is over sooner shows no progress. */
const TICK_MS = 200;

export class Status {
  private readonly words = byId("status");
  private readonly bar = byId<HTMLProgressElement>("progress");
  private readonly stop = byId<HTMLButtonElement>("stop");
  private latest: Progress = {};
  private started = 0;
  private timer = 0;

  work(): void {
    this.become("working");
    [this.latest, this.started] = [{}, performance.now()];
    this.timer = window.setInterval(() => this.tick(), TICK_MS);
  }

  progress(progress: Progress): void {
    this.latest = progress;
  }

  wait(): void {
    this.become("asking");
    this.words.textContent = "Your move";
  }

  end(ending: Ending): void {
    this.become(ending);
    const seconds = (performance.now() - this.started) / 1000;
    this.words.textContent = { finished: `Done in ${seconds.toFixed(2)} s`, failed: "Failed", stopped: "Stopped" }[ending];
  }

  private become(state: Ending | "working" | "asking"): void {
    clearInterval(this.timer);
    document.body.dataset.state = state;
    this.bar.hidden = true;
    this.words.ariaBusy = String(state === "working");
    const isOver = state !== "working" && state !== "asking";
    if (isOver && document.activeElement === this.stop) byId("run").focus();
    this.stop.disabled = isOver;
  }

  private tick(): void {
    const { done, total, states } = this.latest;
    this.bar.hidden = false;
    if (done !== undefined && total) this.bar.value = done / total;
    else this.bar.removeAttribute("value");
    const doing = total ? `${done?.toLocaleString("en")} of ${counted(total, "trial")}` : states ? counted(states, "state") : "Working";
    this.words.textContent = `${doing}, ${Math.floor((performance.now() - this.started) / 1000)} s`;
  }
}
