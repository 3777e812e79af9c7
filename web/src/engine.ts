// One instance of the WebAssembly module. src/playground/page.rs is the other side.

import type { EngineEvent, Question, Request } from "./protocol";

export interface Surroundings {
  send(event: EngineEvent): void;
  /** May give a promise only if `canWait`. */
  ask(question: Question): string | Promise<string>;
  read(name: string): Uint8Array | undefined;
}

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  serve(length: number): void;
  resume(work: number): void;
}

/** JavaScript Promise Integration, with which a script can wait for a person, and get more stack. */
const integration = WebAssembly as unknown as {
  Suspending?: new (wrapped: (at: number, length: number) => Promise<number | void>) => () => number;
  promising?: (wrapped: Exports["serve"]) => (length: number) => Promise<void>;
};

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Rust's text cannot hold half a surrogate pair. Its replacement has the same length. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? decoder.decode(encoder.encode(value)) : value;
}

export class Engine {
  readonly canWait = integration.Suspending !== undefined;
  private exports!: Exports;
  private readonly freeSlots: number[] = [];
  private waiting: Uint8Array = new Uint8Array();

  static async start(module: WebAssembly.Module, surroundings: Surroundings): Promise<Engine> {
    const engine = new Engine();
    const instance = await WebAssembly.instantiate(module, { page: engine.imports(surroundings) });
    engine.exports = instance.exports as unknown as Exports;
    return engine;
  }

  /** If this throws, the instance is of no further use. */
  async serve(request: Request): Promise<void> {
    const length = this.offer(encoder.encode(JSON.stringify(request, wellFormed)));
    await this.enter(this.exports.serve, length);
  }

  /** Calls into the module, on a new stack if it `canWait`. */
  private enter(entry: Exports["serve"], argument: number): Promise<void> | void {
    return (integration.promising?.(entry) ?? entry)(argument);
  }

  private imports(page: Surroundings): WebAssembly.ModuleImports {
    const ask = (at: number, length: number) => page.ask(JSON.parse(this.text(at, length)) as Question);
    const reply = (text: string) => this.offer(encoder.encode(text));
    const resume = (work: number) => this.enter(this.exports.resume, work);
    return {
      receive: (to: number) => this.bytes(to, this.waiting.length).set(this.waiting),
      send: (at: number, length: number) => page.send(JSON.parse(this.text(at, length)) as EngineEvent),
      write: (name: number, length: number, at: number, count: number) =>
        page.send({ is: "saved", name: this.text(name, length), bytes: this.bytes(at, count).slice() }),
      read: (name: number, length: number) => this.offer(page.read(this.text(name, length))),
      ask: integration.Suspending
        ? new integration.Suspending(async (at, length) => reply(await ask(at, length)))
        : (at: number, length: number) => reply(ask(at, length) as string),
      switch_stack: integration.Suspending ? new integration.Suspending(async (work) => resume(work)) : resume,
      has_more_stacks: () => this.canWait,
      link: (at: number, length: number) => this.link(this.bytes(at, length)),
      unlink: (index: number) => {
        this.exports.__indirect_function_table.set(index, null);
        this.freeSlots.push(index);
      },
      now: () => performance.now(),
    };
  }

  /** Adds a compiled simulation to the table. It names each helper that it imports by its index there. */
  private link(code: Uint8Array<ArrayBuffer>): number {
    const { memory, __indirect_function_table: table } = this.exports;
    try {
      const helpers = new Proxy({}, { get: (_, index) => table.get(Number(index)) });
      const { exports } = new WebAssembly.Instance(new WebAssembly.Module(code), { engine: { memory }, table: helpers });
      const slot = this.freeSlots.pop() ?? table.grow(1);
      table.set(slot, exports.trial);
      return slot;
    } catch (error) {
      console.warn("The simulation will run on the evaluator.", error);
      return 0;
    }
  }

  private offer(message: Uint8Array | undefined): number {
    this.waiting = message ?? new Uint8Array();
    return message?.length ?? -1;
  }

  /** Addresses arrive as signed numbers. */
  private bytes(at: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, at >>> 0, length >>> 0);
  }

  private text(at: number, length: number): string {
    return decoder.decode(this.bytes(at, length));
  }
}
