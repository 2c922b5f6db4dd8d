// Which jobs earn the threaded binary's download and start-up: those of about 50 ms or more.
import type { Request } from "./engine.js";
import { buffersIn } from "./messages.js";

const MEGABYTE = 2 ** 20;

/** The least input, in megabytes. Most operations make one quick pass over theirs. */
const USUAL_LEAST = 24;
const LEAST: Record<string, number> = {
  learnAtoms: 0.05,
  denoise: 0.01,
  inpaint: 0.01,
  approximate: 1,
  sparseFit: 0.5,
  sparseTransform: 1,
  sparseImpute: 1,
  separate: 1,
  icaFit: 4,
  ppcaFit: 4,
  pcaFit: 12,
  sfaFit: 12,
  factorFit: 2,
  parallelAnalysis: 1,
};

export function isLarge(operation: string, request: Request): boolean {
  const bytes = buffersIn(request).reduce((total, buffer) => total + buffer.byteLength, 0);
  return bytes >= (LEAST[operation] ?? USUAL_LEAST) * MEGABYTE;
}
