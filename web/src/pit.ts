// The table of a game of Pit, with the buttons of its NetLogo model. Each runs a command of the module.

import { button, element } from "./dom";
import type { PitState } from "./protocol";

const TICK_MS = 350;
const CARDS = ["wheat", "corn", "oats", "flax", "barley", "rye", "hay", "bull", "bear"];
const SHORT: Record<string, string> = { bull: "Bu", bear: "Be" };

export interface PitControls {
  /** Runs the script again, since that holds the options. */
  setUp(): void;
  /** What the command printed, or null if it did not run to its end. */
  command(code: string): Promise<string | null>;
}

function cards(names: string[]): HTMLElement {
  const sorted = names.toSorted((a, b) => CARDS.indexOf(a) - CARDS.indexOf(b));
  const card = (name: string) => element("span", { class: `pit-card ${name}`, title: name }, SHORT[name] ?? name.charAt(0).toUpperCase());
  return element("span", { class: "pit-cards", role: "img", "aria-label": sorted.join(", ") || "none" }, ...sorted.map(card));
}

export class PitView {
  private readonly heading = element("h2");
  private readonly seats = element("tbody");
  private readonly log = element("pre", { class: "pit-log", role: "status" });
  private readonly runButton = button("Run", () => (this.running ? this.pause() : void this.run()));
  private isOver = false;
  /** Stands for the run in progress. */
  private running?: object;

  constructor(
    private readonly panel: HTMLElement,
    private readonly controls: PitControls,
  ) {
    const once = (code: () => string) => () => {
      this.pause();
      void this.command(code());
    };
    const buttons = [
      button("Set up", () => controls.setUp()),
      button("Step", once(() => this.next())),
      this.runButton,
      button("Finish round", once(() => (this.isOver ? "pit.one_round" : "pit.play_to_end"))),
      button("Finish game", once(() => "pit.play")),
    ];
    const head = ["Player", "Hand", "Offer", "Score"].map((name) => element("th", {}, name));
    panel.append(
      element("div", { class: "views" }, this.heading, element("div", { class: "pit-buttons" }, ...buttons)),
      element("table", {}, element("thead", {}, element("tr", {}, ...head)), this.seats),
      this.log,
    );
  }

  /** Forgets the game, but stays in place until `close` or `show`. */
  restart(): void {
    this.pause();
    this.log.textContent = "";
  }

  close(): void {
    this.panel.hidden = true;
  }

  pause(): void {
    this.running = undefined;
    this.runButton.textContent = "Run";
  }

  show(state: PitState): void {
    this.panel.hidden = false;
    this.isOver = state.winners.length > 0;
    this.heading.textContent = `Pit: round ${state.round}, tick ${state.ticks}`;
    const rows = state.hands.map((hand, seat) => {
      const hasWon = state.winners.some((winner) => winner.seat === seat);
      const traders = this.isOver ? [] : (state.last_trade?.seats ?? []);
      const partner = traders.includes(seat) ? traders.find((other) => other !== seat) : undefined;
      const news = hasWon ? "corner!" : partner === undefined ? "" : `⇄ ${partner}`;
      return element(
        "tr",
        news ? { class: "active" } : {},
        element("th", { scope: "row" }, String(seat), element("small", {}, news)),
        element("td", {}, cards(hand)),
        element("td", {}, cards(this.isOver ? [] : (state.offers[seat] ?? []))),
        element("td", {}, String(state.scores[seat])),
      );
    });
    this.seats.replaceChildren(...rows);
  }

  private next(): string {
    return this.isOver ? "pit.setup_round" : "pit.step";
  }

  private async command(code: string): Promise<boolean> {
    const printed = await this.controls.command(code);
    if (printed !== null) this.log.textContent = printed.trimEnd();
    this.log.scrollTop = this.log.scrollHeight;
    return printed !== null;
  }

  /** Steps to the end of the round. */
  private async run(): Promise<void> {
    const run = (this.running = {});
    this.runButton.textContent = "Pause";
    while (this.running === run && (await this.command(this.next())) && !this.isOver) {
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    }
    if (this.running === run) this.pause();
  }
}
