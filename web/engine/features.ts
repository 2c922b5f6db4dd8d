// Which instructions the engine accepts, found by validating a module of one function.
const SPLAT_ZERO = [0x41, 0x00, 0xfd, 0x0f]; // i32.const 0; i8x16.splat
const RELAXED_MADD = [0xfd, 0x85, 0x02];

/** Validates a function that takes nothing and returns a vector. */
function accepts(instructions: number[]): boolean {
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, 5, 1, 0x60, 0, 1, 0x7b];
  const functions = [3, 2, 1, 0];
  const body = [0, ...instructions, 0x0b];
  const code = [10, body.length + 2, 1, body.length, ...body];
  const module = new Uint8Array([...header, ...types, ...functions, ...code]);
  return typeof WebAssembly === "object" && WebAssembly.validate(module);
}

export const acceptsSimd = (): boolean => accepts(SPLAT_ZERO);

export const acceptsRelaxedSimd = (): boolean =>
  accepts([...SPLAT_ZERO, ...SPLAT_ZERO, ...SPLAT_ZERO, ...RELAXED_MADD]);
