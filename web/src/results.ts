// The column of results, and the questions that a script asks there.

import { button, counted, download, element } from "./dom";
import { exhibit } from "./exhibit";
import type { Output, Place, Question } from "./protocol";

/** More options than this are a list to pick from. */
const MOST_BUTTONS = 40;

/** Older blocks are dropped, so that a long game does not slow the page. */
const MOST_BLOCKS = 1000;

/** Text goes into one block until it is this long, so that little is laid out again. */
const BLOCK_CHARACTERS = 4000;

const STORE_CHARACTERS = 100;

export class Results {
  /** The view that was picked for each exhibit, by its code or title, for the next run. */
  private readonly views = new Map<string, string>();
  private readonly saves = new Map<string, HTMLElement>();
  private question?: HTMLElement;
  private isStale = false;

  constructor(
    private readonly list: HTMLElement,
    private readonly goTo: (place: Place) => void,
  ) {}

  /** The room for a chart. */
  get width(): number {
    return this.list.clientWidth - 2;
  }

  get isEmpty(): boolean {
    return this.isStale || this.list.childElementCount === 0;
  }

  /** The old results fade, and stay until there are new ones, so that nothing jumps. */
  restart(): void {
    this.withdraw();
    this.isStale = true;
    this.list.classList.add("stale");
  }

  add(output: Output): void {
    this.refresh();
    const last = this.list.lastElementChild;
    if (output.is === "text" && last?.matches(".log") && last.textContent.length < BLOCK_CHARACTERS) {
      last.append(output.text);
    } else {
      this.append(this.block(output));
    }
  }

  remark(text: string, kind: "aside" | "asked" = "aside"): void {
    this.append(element("p", { class: kind }, text));
  }

  ask({ text, options }: Question, reply: (text: string) => void, takesFocus: boolean): void {
    const answer = (said: string, sent: string) => {
      form.replaceWith(element("p", { class: "answered" }, text, " ", element("strong", {}, said)));
      this.question = undefined;
      reply(sent);
    };
    const form = element("form", { class: "question card", "aria-label": text || "Question" }, element("p", {}, text));
    if (options.length > 0 && options.length <= MOST_BUTTONS) {
      form.append(...options.map((option, at) => button(option || '""', () => answer(option, String(at)))));
    } else {
      const label = { "aria-label": text || "Answer" };
      const field = options.length > 0 ? element("select", label) : element("input", { ...label, autocomplete: "off" });
      options.slice(0, 10_000).forEach((option, at) => field.append(new Option(option, String(at))));
      form.append(field, element("button", {}, "Answer"));
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        answer(options[Number(field.value)] ?? field.value, field.value);
      });
    }
    this.append((this.question = form));
    if (takesFocus) form.querySelector<HTMLElement>("button, input, select")?.focus({ preventScroll: true });
    this.reveal();
  }

  /** Takes away a question that can no longer be answered. */
  withdraw(): void {
    this.question?.remove();
    this.question = undefined;
  }

  reveal(): void {
    this.list.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  refresh(): void {
    if (!this.isStale) return;
    this.isStale = false;
    this.saves.clear();
    this.list.classList.remove("stale");
    this.list.replaceChildren();
  }

  private append(block: HTMLElement): void {
    this.refresh();
    this.list.append(block);
    if (this.list.childElementCount > MOST_BLOCKS) this.list.firstElementChild?.remove();
  }

  private block(output: Output): HTMLElement {
    switch (output.is) {
      case "text":
        return element("pre", { class: "log" }, output.text);
      case "store":
        // A long one is cut to a line, and opens.
        return output.text.length <= STORE_CHARACTERS
          ? element("p", { class: "store" }, output.text)
          : element("details", { class: "store" }, element("summary", {}, output.text));
      case "result":
        return element("p", { class: "result" }, element("span", {}, `${output.code} → `), element("strong", {}, output.text));
      case "cut":
        return element("p", { class: "aside" }, "There is too much to show, so some is left out here.");
      case "exhibit": {
        const key = output.code ?? output.title ?? `${this.list.childElementCount}`;
        return exhibit(output, this.views.get(key), (view) => this.views.set(key, view));
      }
      case "report": {
        const { severity, text, place } = output;
        const jump = place && button("Show in the script", () => this.goTo(place), { class: "quiet" });
        return element("div", { class: `report ${severity}` }, element(place === undefined ? "p" : "pre", {}, text.trimEnd()), jump);
      }
      case "saved": {
        const { name, bytes } = output;
        const offer = button(`Download ${name}`, () => download(name, bytes));
        const block = element("p", { class: "saved" }, offer, element("span", { class: "aside" }, counted(bytes.length, "byte")));
        this.saves.get(name)?.remove();
        this.saves.set(name, block);
        return block;
      }
    }
  }
}
