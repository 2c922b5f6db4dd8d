// Which jobs earn the threaded binary's download and start-up: those of about 50 ms or more.
import type { Request } from "./engine.js";
import { buffersIn } from "./messages.js";

const MEGABYTE = 2 ** 20;

/** Most operations make one quick pass over their input. */
const USUAL_MEGABYTES = 24;

export function isLarge(request: Request, fromMegabytes = USUAL_MEGABYTES): boolean {
  const bytes = buffersIn(request).reduce((total, buffer) => total + buffer.byteLength, 0);
  return bytes >= fromMegabytes * MEGABYTE;
}
