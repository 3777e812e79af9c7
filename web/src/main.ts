// Joins the parts of the page.

import { byId, element, notify } from "./dom";
import { downloadEngine } from "./download";
import { type Draft, lastDraft, openDraft, saveDraft } from "./drafts";
import { Editor } from "./editor";
import { Shelf } from "./files";
import { Library } from "./library";
import { decode, encode, isSeed, LinkError, type Work } from "./link";
import { PitView } from "./pit";
import type { Command, EngineEvent } from "./protocol";
import { Results } from "./results";
import { type Ending, Session } from "./session";
import { Settings } from "./settings";
import { Status } from "./status";
import { Analyst, type Supplies } from "./thread";

const seedField = byId<HTMLInputElement>("seed");
const keepSeed = byId<HTMLInputElement>("keep-seed");
const promptField = byId<HTMLInputElement>("prompt");

const supplies: Supplies = { module: downloadEngine(), files: () => shelf.files };
const shelf = new Shelf(CATALOGUE.files, openScript, () => editor.checkAgain());
const session = new Session(supplies);
const editor = new Editor(byId("editor"), new Analyst(supplies), edited);
const results = new Results(byId("results"), (place) => editor.select(place));
const status = new Status();
const settings = new Settings(byId("settings"), () => {
  edited();
  void run();
});
const pit = new PitView(byId("pit"), { setUp: rollAndRun, command: commandPit });
const library = new Library({ draft: (draft) => leaveLinkFor(draft, draft), script: openScript });

/** The command that the page is showing. */
let latest: Command | undefined;

function work(): Work {
  return { script: editor.text, pins: settings.pins, seed: keepSeed.checked && isSeed(seedField.value) ? seedField.value : null };
}

/** Once it is edited, the script is no longer what the address holds. */
function edited(): void {
  if (location.hash) history.pushState(null, "", location.pathname + location.search);
  if (!saveDraft(work())) notify("This browser will not store your draft. Use Share to keep it as a link.");
}

async function perform(command: Command, intercept: (event: EngineEvent) => boolean = () => false): Promise<Ending> {
  latest = command;
  status.work();
  const ending = await session.perform({ ...command, width: results.width }, (event) => intercept(event) || hear(event));
  if (latest !== command) return "stopped";
  results.withdraw();
  if (ending === "stopped") results.remark("Stopped.");
  status.end(ending);
  if (ending === "failed") results.reveal();
  return ending;
}

function hear(event: EngineEvent): void {
  switch (event.is) {
    case "settings":
      return settings.offer(event.settings);
    case "progress":
      return status.progress(event);
    case "pit":
      return pit.show(event.state);
    case "crash":
      return results.add({ is: "report", severity: "error", text: event.text });
    case "question": {
      status.wait();
      const reply = (text: string) => {
        status.work();
        session.reply(text);
      };
      // Whoever is typing elsewhere must not answer by accident.
      return results.ask(event, reply, !document.activeElement?.closest("#editor, #settings, dialog"));
    }
    case "statement":
    case "answer":
    case "panic":
      return;
    default:
      return results.add(event);
  }
}

async function run(): Promise<void> {
  if (!isSeed(seedField.value)) {
    seedField.focus();
    return notify("A seed is a whole number from 0 to 18446744073709551615.");
  }
  results.restart();
  pit.restart();
  let hasPit = false;
  const query = new URLSearchParams(location.search);
  const flags = { explain: query.has("explain"), compile: query.get("compile") };
  const command: Command = { do: "run", text: editor.text, seed: seedField.value, pins: settings.pins, ...flags };
  await perform(command, (event) => {
    hasPit ||= event.is === "pit";
    if (event.is === "question" && !hasPit) pit.close();
    return false;
  });
  if (latest !== command) return;
  results.refresh();
  if (hasPit) return;
  pit.close();
  if (results.isEmpty) results.remark("The script shows nothing yet. Add a line such as exact(2d6), or ask below.");
}

function rollAndRun(): void {
  if (!keepSeed.checked) seedField.value = String(Math.floor(Math.random() * 1e6));
  void run();
}

async function commandPit(text: string): Promise<string | null> {
  if (session.isBusy) return null;
  let printed = "";
  const ending = await perform({ do: "prompt", text }, (event) => {
    if (event.is === "text") printed += event.text;
    return event.is === "text";
  });
  return ending === "finished" ? printed : null;
}

function open({ script, pins, seed }: Work, draft?: Draft): void {
  openDraft(draft);
  editor.open(script);
  settings.open(pins);
  pit.close();
  keepSeed.checked = seed !== null;
  seedField.value = seed ?? "";
  rollAndRun();
}

function leaveLinkFor(opened: Work, draft?: Draft): void {
  if (location.hash) history.pushState(null, "", location.pathname + location.search);
  notify();
  open(opened, draft);
}

function openScript(script: string): void {
  leaveLinkFor({ script, pins: {}, seed: null });
}

function example(name: string): Work {
  const script = CATALOGUE.files[`${name}.dsl`];
  if (script === undefined) throw new LinkError("This link is broken: it names an example that is not here.");
  return { script, pins: {}, seed: null };
}

async function openAddress(): Promise<void> {
  const fragment = location.hash.slice(1);
  notify();
  try {
    if (fragment) return open(fragment.startsWith("example=") ? example(fragment.slice(8)) : await decode(fragment));
  } catch (error) {
    notify(error instanceof LinkError ? error.message : "This link could not be opened.");
  }
  const draft = lastDraft();
  open(draft ?? example("welcome"), draft);
}

async function share(): Promise<void> {
  try {
    const shared = { ...work(), seed: isSeed(seedField.value) ? seedField.value : null };
    const link = new URL(`#${await encode(shared)}`, location.href).href;
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    const field = element("input", { id: "link", readonly: "", value: link, "aria-label": "Link" });
    const files = shelf.names.length > 0 ? ` Send ${shelf.names.join(", ")} with it.` : "";
    notify(`${isCopied ? "Link copied." : "Copy this link."} It holds the script, its settings and the seed.${files}`, field);
    field.select();
  } catch (error) {
    notify(error instanceof LinkError ? error.message : "This browser cannot make a link.");
  }
}

async function format(): Promise<void> {
  if (!(await editor.format())) notify("The script has a syntax error, so it was left as it is.");
}

function stop(): void {
  pit.pause();
  session.stop();
}

/** What has been asked at the prompt, and how far back the arrow keys have gone. */
const asked: string[] = [];
let recalled = 0;

byId("prompt-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = promptField.value.trim();
  if (!text) return;
  if (session.isBusy) return notify("The script is still going. Let it finish, or stop it.");
  recalled = asked.push(text);
  promptField.value = "";
  results.remark(text, "asked");
  await perform({ do: "prompt", text });
  results.reveal();
});
promptField.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
  event.preventDefault();
  recalled = Math.min(Math.max(recalled + (event.key === "ArrowUp" ? -1 : 1), 0), asked.length);
  promptField.value = asked[recalled] ?? "";
});
seedField.addEventListener("input", () => (keepSeed.checked = true));
seedField.addEventListener("change", () => {
  edited();
  void run();
});
keepSeed.addEventListener("change", edited);
byId("run").addEventListener("click", rollAndRun);
byId("stop").addEventListener("click", stop);
byId("format").addEventListener("click", format);
byId("share").addEventListener("click", share);
document.addEventListener("keydown", (event) => {
  const hasModifier = event.ctrlKey || event.metaKey;
  if (hasModifier && event.key === "Enter") rollAndRun();
  else if (hasModifier && event.key === ".") stop();
  else if (event.altKey && event.shiftKey && event.code === "KeyF") void format();
  else return;
  event.preventDefault();
});
document.addEventListener("click", (event) => library.clicked(event));
window.addEventListener("hashchange", openAddress);
void openAddress();
