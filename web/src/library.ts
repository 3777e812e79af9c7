// The drawer, with the examples, the drafts and the manual.

import { button, byId, element } from "./dom";
import { deleteDraft, type Draft, drafts } from "./drafts";

export interface Catalogue {
  /** Every file of the examples, by name. */
  files: Record<string, string>;
  groups: { title: string; examples: { name: string; about: string }[] }[];
  pages: { name: string; title: string }[];
}

interface Openers {
  draft(draft: Draft): void;
  script(text: string): void;
}

function titleOf(script: string): string {
  const line = script.slice(0, 2000).split("\n").find((it) => it.trim()) ?? "Empty script";
  return line.replaceAll(/^\s*\/[/*]?\s*|\s*\*?\/\s*$/g, "").slice(0, 90);
}

export class Library {
  private readonly drawer = byId<HTMLDialogElement>("drawer");
  private readonly body = byId("drawer-body");
  private readonly chooser = byId<HTMLSelectElement>("drawer-page");
  /** How far each page has been read. */
  private readonly positions = new Map<string, number>();
  private current = "";

  constructor(private readonly open: Openers) {
    this.chooser.append(new Option("Examples and drafts", "examples"), ...CATALOGUE.pages.map((it) => new Option(it.title, it.name)));
    this.chooser.addEventListener("change", () => void this.show(this.chooser.value));
    byId("drawer-close").addEventListener("click", () => this.drawer.close());
    this.body.addEventListener("scroll", () => this.drawer.open && this.positions.set(this.current, this.body.scrollTop));
  }

  /** Follows a click on anything that opens a page or a script. */
  clicked(event: MouseEvent): void {
    if (event.target === this.drawer) return this.drawer.close();
    const target = (event.target as Element).closest<HTMLElement>("[data-page], [data-script], #drawer a[href^='#example=']");
    if (!target) return;
    const { page, section, script } = target.dataset;
    if (page !== undefined) {
      event.preventDefault();
      void this.show(page, section);
    } else {
      this.drawer.close();
      if (script !== undefined) this.open.script(script);
    }
  }

  private async show(page: string, section?: string): Promise<void> {
    const position = this.positions.get(page) ?? 0;
    this.chooser.value = page;
    if (!this.drawer.open) this.drawer.showModal();
    const content = page === "examples" ? this.examples() : await this.manual(page);
    if (this.chooser.value !== page) return;
    this.current = page;
    this.body.replaceChildren(content);
    this.body.scrollTop = position;
    if (section) document.getElementById(`section-${section}`)?.scrollIntoView();
    if (document.activeElement !== this.chooser) this.body.focus();
  }

  private async manual(page: string): Promise<HTMLElement> {
    const article = element("article", { class: page });
    const response = await fetch(`docs/${page}.html`).catch(() => null);
    // This is the build's own HTML, and the only markup that the page ever parses as such.
    if (response?.ok) article.innerHTML = await response.text();
    else article.append("This page could not be loaded. Check the connection.");
    return article;
  }

  private examples(): HTMLElement {
    const article = element("article", { class: "catalogue" });
    const start = () => {
      this.drawer.close();
      this.open.script("");
    };
    article.append(element("h2", {}, "Your drafts", button("New script", start)));
    const own = drafts().map((draft) => this.draft(draft));
    article.append(own.length > 0 ? element("ul", { class: "drafts" }, ...own) : element("p", { class: "aside" }, "Whatever you edit is kept here, in this browser."));
    for (const { title, examples } of CATALOGUE.groups) {
      const items = examples.map(({ name, about }) =>
        element("li", {}, element("a", { href: `#example=${name}` }, element("strong", {}, name.replaceAll("_", " ")), element("span", {}, about))),
      );
      article.append(element("h2", {}, title), element("ul", {}, ...items));
    }
    return article;
  }

  private draft(draft: Draft): HTMLElement {
    const title = titleOf(draft.script);
    const open = () => {
      this.drawer.close();
      this.open.draft(draft);
    };
    const remove = () => {
      if (!confirm(`Delete the draft “${title}”?`)) return;
      deleteDraft(draft);
      item.remove();
      this.body.focus();
    };
    const when = new Date(draft.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const item = element("li", {}, button(title, open), element("span", { class: "aside" }, when), button("Delete", remove, { class: "quiet", "aria-label": `Delete ${title}` }));
    return item;
  }
}
