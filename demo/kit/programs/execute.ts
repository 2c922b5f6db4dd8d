import { describe, describeAll } from "./describe.ts";
import { HOST, type Host, rewrite, type Rewritten } from "./rewrite.ts";

/** What programs may import, by the name that they give. Each is loaded only if they do. */
export type Modules = Record<string, () => Promise<object>>;

/** Says what is wrong with the things that a program exports, or nothing if they are right. */
export type Check = (exports: Record<string, unknown>) => Promise<string | undefined>;

export interface Program {
  code: string;
  /** Earlier blocks, whose names the code may use or declare again. They print nothing. */
  before: string[];
}

/** A line of output. An `expression` is one that the program marked with `// →`. */
export interface Line {
  kind: "log" | "warning" | "error" | "right" | "wrong";
  text: string;
  expression?: string;
}

export interface Surroundings {
  modules: Modules;
  print(line: Line): void;
  /** Its methods are replaced, so that the package's own warnings are printed too. */
  console: Partial<Console>;
  check?: Check;
}

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;
const SOURCE_NAME = "your-program.js";
/** The standard puts a made function's body on its third line. */
const HEADER_LINES = 2;
const CONSOLE_KINDS = {
  log: "log",
  info: "log",
  debug: "log",
  dir: "log",
  table: "log",
  warn: "warning",
  error: "error",
} as const;

async function load(modules: Modules, name: string): Promise<object> {
  if (Object.hasOwn(modules, name)) return modules[name]();
  const names = Object.keys(modules).map((known) => `"${known}"`);
  throw new Error(`"${name}" cannot be imported here. A program may import ${names.join(", ")}.`);
}

/** An error, with the line of the code that it came from where the browser tells that. */
export function describeError(error: unknown, linesBefore = 0): string {
  if (!(error instanceof Error)) return `The program threw ${describe(error)}`;
  const { loc } = error as { loc?: { line: number } };
  if (loc) return `Line ${loc.line}: ${`${error}`.replace(/ \(\d+:\d+\)$/, "")}`;
  const frames = error.stack?.matchAll(new RegExp(`${SOURCE_NAME}:(\\d+)`, "g")) ?? [];
  const line = Array.from(frames, ([, at]) => Number(at) - linesBefore).find((at) => at > 0);
  return line && linesBefore ? `Line ${line}: ${error}` : `${error}`;
}

/** Each block is a scope within the one before. The last starts on the line after `opening`. */
function nest(earlier: Rewritten[], own: Rewritten): { opening: string; rest: string } {
  return {
    opening: `"use strict";${earlier.map(({ body }) => `{${body}\n;`).join("")}{${HOST}.begin();\n`,
    rest: `${own.body}\n;return {${own.exports}}}${"}".repeat(earlier.length)}`,
  };
}

/** Runs a program. Gives the error that ended it, or else the verdict of any check. */
export async function execute(
  program: Program,
  surroundings: Surroundings,
): Promise<Line | undefined> {
  const { modules, print, check } = surroundings;
  let isInEarlierBlock = false;
  let linesBefore = 0;
  const say = (line: Line) => void (isInEarlierBlock || print(line));
  for (const [method, kind] of Object.entries(CONSOLE_KINDS)) {
    const write = (...values: unknown[]) => say({ kind, text: describeAll(values) });
    Object.assign(surroundings.console, { [method]: write });
  }

  const loaded = new Map<string, object>();
  const host: Host & { begin(): void } = {
    begin: () => (isInEarlierBlock = false),
    load: (name) => load(modules, name),
    show: (expression, value) => say({ kind: "log", expression, text: describe(value) }),
    imported(name, wanted) {
      const module = loaded.get(name) as object;
      const absent = wanted.find((key) => !(key in module));
      if (absent) throw new SyntaxError(`"${name}" exports nothing called ${absent}.`);
      return module;
    },
  };

  try {
    const own = rewrite(program.code);
    // As in one module, every import comes first, so that the first `init()` loads them all.
    for (const name of own.imports) loaded.set(name, await host.load(name));
    isInEarlierBlock = true;
    const earlier = program.before.map(rewrite);
    for (const name of earlier.flatMap(({ imports }) => imports)) {
      loaded.set(name, await host.load(name));
    }
    const { opening, rest } = nest(earlier, own);
    linesBefore = HEADER_LINES + opening.split("\n").length - 1;
    const exports = await AsyncFunction(
      HOST,
      `${opening}${rest}\n//# sourceURL=${SOURCE_NAME}`,
    )(host);
    if (!check) return undefined;
    const fault = await check(exports);
    return fault ? { kind: "wrong", text: fault } : { kind: "right", text: "" };
  } catch (error) {
    const where = isInEarlierBlock ? "An earlier example on this page failed. " : "";
    return { kind: "error", text: where + describeError(error, linesBefore) };
  }
}
