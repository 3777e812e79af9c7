// CodeMirror, with everything that it knows of the language coming from the analysis library.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, forceLinting, linter, lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { activateHover, Decoration, type DecorationSet, EditorView, hoverTooltip, keymap, lineNumbers, ViewPlugin } from "@codemirror/view";

import { element } from "./dom";
import type { Candidate, Place } from "./protocol";
import type { Analyst } from "./thread";

const ICONS: Record<Candidate["sort"], string> = {
  Variable: "variable",
  Definition: "constant",
  Function: "function",
  Field: "property",
  Module: "namespace",
  Keyword: "keyword",
};

const DEEPEST_HANG = 16;

const recolour = StateEffect.define<DecorationSet>();
const recheck = StateEffect.define();

/** Colours move with the text until new ones arrive. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((it) => it.is(recolour))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

function colouring(analyst: Analyst): Extension {
  return ViewPlugin.define((view) => {
    let isAsking = false;
    const ask = async (): Promise<void> => {
      if (isAsking) return;
      const { doc } = view.state;
      isAsking = true;
      const parts = (await analyst.ask("colour", doc.toString())) ?? [];
      isAsking = false;
      if (view.state.doc !== doc) return ask();
      const marks = parts.map((part) => Decoration.mark({ class: `is-${part.class}` }).range(...part.place));
      view.dispatch({ effects: recolour.of(Decoration.set(marks)) });
    };
    void ask();
    return { update: (update) => void (update.docChanged && ask()) };
  });
}

/** A wrapped line goes on to the right of its own start, so that the code keeps its shape. */
const hangingIndents = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = [];
  let from = 0;
  for (const text of doc.iterLines()) {
    const spaces = Math.min(text.search(/[^ ]|$/), DEEPEST_HANG);
    if (spaces > 0) lines.push(Decoration.line({ attributes: { style: `--hang: ${spaces + 2}ch` } }).range(from));
    from += text.length + 1;
  }
  return Decoration.set(lines);
});

function checking(analyst: Analyst): Extension {
  const check = async ({ state: { doc } }: EditorView): Promise<Diagnostic[]> =>
    ((await analyst.ask("check", doc.toString())) ?? []).map(({ place: [from, to], severity, message, fixes }) => ({
      from,
      to,
      severity,
      message,
      actions: fixes.map((fix) => ({
        name: fix.title,
        apply: (view: EditorView) => view.state.doc === doc && view.dispatch({ changes: fix.edits }),
      })),
    }));
  const needsRefresh: NonNullable<Parameters<typeof linter>[1]>["needsRefresh"] = (update) =>
    update.transactions.some((change) => change.effects.some((it) => it.is(recheck)));
  return linter(check, { delay: 400, needsRefresh });
}

function completing(analyst: Analyst): CompletionSource {
  return async (context) => {
    // Dice such as `3d` and `d6` are not the start of a name.
    const typed = context.matchBefore(/[\p{L}\p{N}_.]+/u)?.text;
    if (!context.explicit && (!typed || /^(\d|d\d*$)/.test(typed))) return null;
    const found = await analyst.ask("complete", context.state.doc.toString(), context.pos);
    const options = found?.candidates.map(({ name, sort, code, about }, rank, all) => ({
      label: name,
      type: ICONS[sort],
      boost: 50 - (100 * rank) / all.length,
      info: code || about ? () => element("div", { class: "about" }, element("pre", {}, code), ...prose(about)) : undefined,
    }));
    return found && options ? { from: found.from, options } : null;
  };
}

/** Text with `code` in it. */
function prose(text: string): (Node | string)[] {
  return text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? element("code", {}, part) : part));
}

function withBars(text: string): (Node | string)[] {
  return text.split(/([█-▏]+)/).map((part, at) => (at % 2 ? element("span", { class: "bar" }, part) : part));
}

/** A hover has only fenced code, code spans and escapes. */
function markdown(text: string): HTMLElement {
  const about = element("div", { class: "about" });
  const parts = /^(`{3,})\w*\n(.*?)\n\1$|(`+)(.+?)\3|\\(\p{P}|\p{S})|(\n+)|(.)/gmsu;
  for (const [, , block, , code, escaped, breaks, plain] of text.matchAll(parts)) {
    if (block !== undefined) about.append(element("pre", {}, ...withBars(block)));
    else if (code !== undefined) about.append(element("code", {}, code));
    else about.append(breaks ? element("div") : (escaped ?? plain ?? ""));
  }
  return about;
}

function hovering(analyst: Analyst): Extension {
  return hoverTooltip(async (view, at, side) => {
    const hover = await analyst.ask("hover", view.state.doc.toString(), side < 0 ? Math.max(at - 1, 0) : at);
    return hover && { pos: hover.place[0], end: hover.place[1], create: () => ({ dom: markdown(hover.markdown) }) };
  }, { hideOnChange: true });
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, private readonly analyst: Analyst, edited: () => void) {
    const explain = (view: EditorView) => {
      activateHover(view, view.state.selection.main.head, 1);
      return true;
    };
    this.extensions = [
      keymap.of([
        // The page runs the script on this one.
        { key: "Mod-Enter", run: () => true },
        // Otherwise Tab leaves the editor, so that it is no trap for the keyboard.
        { key: "Tab", run: acceptCompletion },
        { key: "F1", run: explain },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      history(),
      lineNumbers(),
      bracketMatching(),
      closeBrackets(),
      search(),
      EditorState.languageData.of(() => [
        { closeBrackets: { brackets: ["(", "[", "{", '"'] }, commentTokens: { block: { open: "/*", close: "*/" } } },
      ]),
      EditorView.lineWrapping,
      hangingIndents,
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
      // A dropped file is for `load` and `use`, and is not pasted in.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => update.docChanged && edited()),
      colours,
      colouring(analyst),
      checking(analyst),
      hovering(analyst),
      autocompletion({ override: [completing(analyst)] }),
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts on another script, with no history to undo. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }

  select([from, to]: Place): void {
    const end = this.view.state.doc.length;
    this.view.dispatch({ selection: { anchor: Math.min(from, end), head: Math.min(to, end) }, scrollIntoView: true });
    this.view.focus();
  }

  /** For when a file that the script may use has come or gone. */
  checkAgain(): void {
    this.view.dispatch({ effects: recheck.of(null) });
    forceLinting(this.view);
  }

  /** False if the script does not parse. */
  async format(): Promise<boolean> {
    const { doc } = this.view.state;
    const changes = await this.analyst.ask("format", doc.toString());
    if (changes && this.view.state.doc === doc) this.view.dispatch({ changes });
    return changes !== null;
  }
}
