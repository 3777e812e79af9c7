// What the page and the engine (src/playground in the crate) say to each other.

/** From and to, in UTF-16 units of the script. */
export type Place = [number, number];
export type Severity = "error" | "warning" | "info";
export type Files = ReadonlyMap<string, Uint8Array>;

/** Each name with the code of its value. */
export type Pins = Record<string, string>;

export interface Command {
  /** `run` starts afresh, and `prompt` goes on from there. */
  do: "run" | "prompt";
  text: string;
  /** In decimal, since it has 64 bits. */
  seed?: string;
  pins?: Pins;
  /** The room for a chart, in pixels. */
  width?: number;
  /** How many statements to run, if not all. */
  statements?: number;
  /** As `gelt --explain`. */
  explain?: boolean;
  /** `always` or `never`, as `--always-compile` and `--no-compile`. */
  compile?: string | null;
}

export interface Setting {
  name: string;
  /** As the script has it. */
  number: string;
  about: string;
}

export interface Chart {
  name: string;
  svg: string;
  /** A grid's letters lie on its colours, so it needs white paper. Other charts follow the theme. */
  isGrid: boolean;
  /** The same, at the width of a saved file. */
  file: string;
}

export interface Table {
  /** Only the first columns and rows of a large table. */
  columns: { name: string; hasFigures: boolean; cells: string[] }[];
  rowCount: number;
  columnCount: number;
  csv: string | null;
}

export interface Exhibit {
  first: "chart" | "table";
  title: string | null;
  /** The statement that it is the value of, and that value as the command echoes it. */
  code: string | null;
  echo: string | null;
  charts: Chart[];
  table: Table | null;
}

export interface PitState {
  hands: string[][];
  keepers: string[][];
  offers: string[][];
  last_trade: { seats: number[]; cards: string[][] } | null;
  scores: number[];
  round: number;
  ticks: number;
  winners: { seat: number; commodity: string; kind: string }[];
}

/** With options, the reply is the position of one. */
export interface Question {
  text: string;
  options: string[];
}

export interface Progress {
  done?: number;
  total?: number;
  states?: number;
}

/** What takes a place among the results. */
export type Output =
  | { is: "text"; text: string }
  | { is: "store"; text: string }
  | { is: "result"; code: string; text: string }
  | ({ is: "exhibit" } & Exhibit)
  | { is: "report"; severity: Severity; text: string; place?: Place | null }
  | { is: "saved"; name: string; bytes: Uint8Array<ArrayBuffer> }
  | { is: "cut" };

export type EngineEvent =
  | Output
  | { is: "settings"; settings: Setting[] }
  | ({ is: "question" } & Question)
  | ({ is: "progress" } & Progress)
  | { is: "pit"; state: PitState }
  | { is: "statement" }
  | { is: "panic"; text: string }
  // Each request ends with one of these two.
  | { is: "answer"; answer: unknown }
  | { is: "crash"; text: string };

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

export interface Candidate {
  name: string;
  sort: "Variable" | "Definition" | "Function" | "Field" | "Module" | "Keyword";
  code: string;
  about: string;
}

/** The answer to each of the editor's questions. */
export interface Answers {
  colour: { place: Place; class: string }[];
  check: { place: Place; severity: Severity; message: string; fixes: { title: string; edits: Edit[] }[] }[];
  complete: { from: number; candidates: Candidate[] };
  hover: { place: Place; markdown: string };
  format: Edit[];
}

export type Request = Command | { do: keyof Answers; text: string; at: number };

/** A request with the replies that its questions have had. With the seed, that fixes all it does. */
export interface Job {
  request: Request;
  replies: string[];
}

export type ToWorker =
  | { is: "module"; module: WebAssembly.Module }
  | { is: "files"; files: Files }
  // `history` is the jobs that lead up to this one.
  | { is: "job"; job: Job; history: Job[] }
  | { is: "reply"; text: string };
