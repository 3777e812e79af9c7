// The files that `load` and `use` can read: those that are dropped on the page, and the examples.

import { button, byId, element, notify } from "./dom";
import type { Files } from "./protocol";

/** As much as `load` reads. */
const MOST_BYTES = 256 << 20;

export class Shelf {
  /** It is replaced at each change, so that a worker can tell that it has the latest. */
  files: Files;
  private readonly bundled: [string, Uint8Array][];
  private readonly added = new Map<string, Uint8Array>();

  constructor(
    bundled: Record<string, string>,
    private readonly open: (script: string) => void,
    private readonly changed: () => void,
  ) {
    this.bundled = Object.entries(bundled).map(([name, text]) => [name, new TextEncoder().encode(text)]);
    this.files = new Map(this.bundled);
    const picker = byId<HTMLInputElement>("picker");
    byId("add-file").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      void this.add([...(picker.files ?? [])]);
      picker.value = "";
    });
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      document.addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") void this.add([...event.dataTransfer.files]);
      });
    }
  }

  get names(): string[] {
    return [...this.added.keys()];
  }

  private async add(files: File[]): Promise<void> {
    for (const file of files) {
      const bytes = file.size > MOST_BYTES ? null : await file.arrayBuffer().catch(() => null);
      if (bytes) this.added.set(file.name, new Uint8Array(bytes));
      else notify(`${file.name} was not added, since it is a folder, unreadable or larger than ${MOST_BYTES >> 20} MB.`);
    }
    this.update();
  }

  private update(): void {
    this.files = new Map([...this.bundled, ...this.added]);
    const chips = [...this.added].map(([name, bytes]) => {
      const open = () => this.open(new TextDecoder().decode(bytes));
      const remove = () => {
        this.added.delete(name);
        byId("add-file").focus();
        this.update();
      };
      return element(
        "li",
        {},
        element("code", {}, name),
        name.endsWith(".dsl") && button("Open", open, { class: "quiet", "aria-label": `Open ${name}` }),
        button("✕", remove, { class: "quiet", "aria-label": `Remove ${name}` }),
      );
    });
    byId("files").replaceChildren(...chips);
    this.changed();
  }
}
