// What one core can do in WebAssembly: a loop of nothing but independent fused multiply-adds.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { environment } from "../scripts/lib/environments.js";
import { time } from "./timing.js";

const SUMS = Array.from({ length: 12 }, (_, i) => `$sum${i}`);
const STEPS = 1_000_000;

const SOURCE = `(module (memory 1) (func (export "run") (param $steps i32)
  (local $factor v128) ${SUMS.map((sum) => `(local ${sum} v128)`).join(" ")}
  ${["$factor", ...SUMS].map((name, i) => `(local.set ${name} (v128.load (i32.const ${16 * i})))`).join("")}
  (loop $again
    ${SUMS.map((sum) => `(local.set ${sum} (f64x2.relaxed_madd (local.get $factor) (local.get $factor) (local.get ${sum})))`).join("")}
    (br_if $again (local.tee $steps (i32.sub (local.get $steps) (i32.const 1)))))
  ${SUMS.map((sum, i) => `(v128.store (i32.const ${16 * i}) (local.get ${sum}))`).join("")}))`;

/** GFLOP/s in double. A vector holds twice as many floats. */
export async function simdPeak() {
  const assembler = join(environment("binaryen"), "bin", "wasm-as");
  const flags = ["--enable-simd", "--enable-relaxed-simd", "--output=-"];
  const binary = execFileSync(assembler, ["-", ...flags], { input: SOURCE });
  const { instance } = await WebAssembly.instantiate(binary);
  const { ms } = await time(() => instance.exports.run(STEPS), { mostRuns: 200 });
  return (4 * SUMS.length * STEPS) / ms / 1e6;
}
