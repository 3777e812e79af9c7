// The script's numbers, as fields. A changed one is a pin.

import { button, element } from "./dom";
import { isNumber } from "./link";
import type { Pins, Setting } from "./protocol";

const MOST_SETTINGS = 60;

/** Typing or stepping must pause this long before the script runs. */
const PAUSE_MS = 300;

export class Settings {
  private pinned = new Map<string, string>();
  private offered = "";
  private timer = 0;

  constructor(
    private readonly panel: HTMLElement,
    private readonly changed: () => void,
  ) {}

  get pins(): Pins {
    return Object.fromEntries(this.pinned);
  }

  open(pins: Pins): void {
    clearTimeout(this.timer);
    this.pinned = new Map(Object.entries(pins));
    this.offered = "";
    this.panel.replaceChildren();
  }

  /** The fields stay as they are if the settings do, so that the focus is not lost. */
  offer(all: Setting[]): void {
    const settings = all.slice(0, MOST_SETTINGS);
    if (this.offered === JSON.stringify(settings)) return;
    this.offered = JSON.stringify(settings);
    this.pinned = new Map([...this.pinned].filter(([name]) => all.some((it) => it.name === name)));
    this.panel.replaceChildren(...settings.map((setting) => this.field(setting)));
  }

  private field({ name, number, about }: Setting): HTMLElement {
    const original = number.replaceAll(/[_\s]/g, "");
    const places = /\.(\d+)$/.exec(original)?.[1]?.length ?? 0;
    const input = element("input", { type: "number", step: String(10 ** -places), value: original });
    input.value = this.pinned.get(name) ?? original;
    const reset = button(`↺ ${number}`, () => {
      input.value = original;
      input.focus();
      read();
    }, { class: "quiet", "aria-label": `Set ${name} back to ${number}` });
    const field = element("div", { class: "setting", title: about }, element("label", {}, element("span", {}, name), input), reset);
    const mark = () => field.classList.toggle("pinned", this.pinned.has(name));
    const read = () => {
      const typed = input.value.replace(/^(-?)\./, "$10.");
      input.setAttribute("aria-invalid", String(!isNumber(typed)));
      if (!isNumber(typed)) return;
      if (typed === original) this.pinned.delete(name);
      else this.pinned.set(name, typed);
      mark();
      clearTimeout(this.timer);
      this.timer = window.setTimeout(this.changed, PAUSE_MS);
    };
    input.addEventListener("input", read);
    mark();
    return field;
  }
}
