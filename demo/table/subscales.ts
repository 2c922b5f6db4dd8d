// The items that belong to each factor, and how reliable their sum is.
import { type Matrix, type Reliability, reliabilityAsync } from "linear-factors";
import { indexOfLargest } from "../kit/numbers.ts";
import type { Job } from "../kit/status.ts";
import { type Dataset, someColumns } from "./dataset.ts";
import { attempt } from "./diagnosis.ts";

/** The size from which a standardized loading is usually taken to matter. */
export const SALIENT = 0.3;

export interface Item {
  /** Among the analysed columns. */
  index: number;
  /** Its loading of largest size, and the component that has it. */
  loading: number;
  component: number;
}

export interface Subscale {
  items: string[];
  /** Those that run against the factor. */
  reversed: string[];
  /** Or why there is none. */
  reliability: Reliability | string;
}

/** Every column, by its strongest component, and within that from the strongest loading down. */
export function byStrongestLoading(loadings: Matrix): Item[] {
  return loadings
    .toArray()
    .map((row, index) => {
      const component = indexOfLargest(row.map(Math.abs));
      return { index, component, loading: row[component] };
    })
    .sort((a, b) => a.component - b.component || Math.abs(b.loading) - Math.abs(a.loading));
}

/** For each component, the columns whose strongest loading is on it, and is salient. */
export function membersOf(loadings: Matrix): Item[][] {
  const salient = byStrongestLoading(loadings).filter(
    ({ loading }) => Math.abs(loading) >= SALIENT,
  );
  return Array.from({ length: loadings.cols }, (_, k) =>
    salient.filter((item) => item.component === k),
  );
}

export async function subscalesOf(
  { cases, names }: Dataset,
  loadings: Matrix,
  { signal }: Job,
): Promise<Subscale[]> {
  if (!cases) return [];
  const subscales: Subscale[] = [];
  for (const members of membersOf(loadings)) {
    const indices = members.map(({ index }) => index);
    const reverse = members.filter(({ loading }) => loading < 0).map(({ index }) => names[index]);
    const options = { reverse, signal, onWarning() {} };
    const reliability =
      members.length < 2
        ? "Too few items for a reliability."
        : await attempt(reliabilityAsync(someColumns(cases.data, indices), options));
    subscales.push({ items: indices.map((j) => names[j]), reversed: reverse, reliability });
  }
  return subscales;
}
