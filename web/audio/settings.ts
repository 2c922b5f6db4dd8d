// What the recorded and the live separators share.
import { LinearFactorsError } from "../errors.js";
import * as rules from "../options/rules.js";

/** How sound reached the channels: all at once, or with a room's delays and echoes. */
export type Mixing = "instantaneous" | "room";

/** The option that every separator has. */
export interface MixingOptions {
  /** Default: `"auto"`, which decides from the signal. */
  mixing?: Mixing | "auto" | undefined;
}

/** @internal */
export const SAMPLE_RATE = rules.numberWhere(
  "from 4000 to 192000 Hz",
  (hertz) => hertz >= 4000 && hertz <= 192_000,
);

/** @internal */
export function requireTwoChannels(count: unknown): void {
  if (count !== 0 && count !== 1) return;
  throw new LinearFactorsError(
    "rank",
    `There ${count === 1 ? "is 1 channel" : "are no channels"}. Separation works on the ` +
      "differences between microphones, so it needs two different channels, and one more for " +
      "each further source.",
  );
}
