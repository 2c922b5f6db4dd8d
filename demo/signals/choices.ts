// What the visitor wants taken out of each component, and how that outlives a refit.
import { type Artifact, Matrix, type Removal } from "linear-factors";
import { listNames } from "../kit/format.ts";
import { indexOfLargest } from "../kit/numbers.ts";
import { componentName, KIND_NAMES } from "./components.ts";
import type { Separation } from "./separation.ts";

export interface Choice {
  isTicked: boolean;
  /** The texts of what can be taken out, such as "Only the blinks", with the removals. */
  extents: Map<string, Removal[]>;
  extent: string;
}

export const WHOLE = "All of it";
/** Two fits have found the same component if its courses correlate this well. */
const LEAST_LIKENESS = 0.8;
const ROWS_COMPARED = 10_000;

function extentOf(marks: Artifact[]): [string, Removal[]] {
  const kinds = listNames(marks.map(({ kind }) => KIND_NAMES[kind].toLowerCase()));
  return [`Only the ${kinds}`, marks];
}

/** In an EEG, the artefacts that `cleanEeg` would take out start ticked. */
export function firstChoices({ model, artifacts, settings }: Separation): Choice[] {
  return Array.from({ length: model.nComponents }, (_, k) => {
    const marks = settings.isEeg ? artifacts.filter(({ component }) => component === k) : [];
    const usual = marks.filter(({ kind }) => kind !== "muscle");
    // Eye movements take all of their component.
    const isPart = (some: Artifact[]) =>
      some.length > 0 && some.every(({ kind }) => kind !== "eye-movement");
    const parts = [usual, marks].filter(isPart).map(extentOf);
    const extents = new Map<string, Removal[]>([...parts, [WHOLE, [{ component: k }]]]);
    return { isTicked: usual.length > 0, extents, extent: parts[0]?.[0] ?? WHOLE };
  });
}

export function removalsOf(choices: Choice[]): Removal[] {
  return choices.flatMap(
    ({ isTicked, extents, extent }) => (isTicked && extents.get(extent)) || [],
  );
}

function evenlySpacedRows(matrix: Matrix): Matrix {
  const stride = Math.ceil(matrix.rows / ROWS_COMPARED);
  return Matrix.from(
    Array.from({ length: Math.floor(matrix.rows / stride) }, (_, i) => matrix.row(i * stride)),
  );
}

/**
 * The choices for a new fit to the same recording. Whatever was ticked, or unticked by hand, passes
 * to the component that is most like it. `message` says what became of the ticks.
 */
export function carriedOver(
  old: Separation,
  oldChoices: Choice[],
  next: Separation,
): { choices: Choice[]; message?: string } {
  const choices = firstChoices(next);
  const wasUsual = firstChoices(old);
  const [courses, data] = [old.sources.data, next.before.data].map(evenlySpacedRows);
  const lost: string[] = [];
  oldChoices.forEach(({ isTicked, extent }, k) => {
    if (!isTicked && !wasUsual[k].isTicked) return;
    const likeness =
      old.sources.variances[k] > 0
        ? next.mixture.correlate(data, courses.column(k)).map(Math.abs)
        : [0];
    const match = indexOfLargest(likeness);
    if (likeness[match] >= LEAST_LIKENESS) {
      choices[match].isTicked = isTicked;
      if (choices[match].extents.has(extent)) choices[match].extent = extent;
    } else if (isTicked) {
      lost.push(componentName(old, k));
    }
  });
  if (lost.length > 0) {
    const message = `The components were found anew, and none is like the former ${listNames(lost)}, which had been ticked. Check the ticks before you download.`;
    return { choices, message };
  }
  return { choices };
}
