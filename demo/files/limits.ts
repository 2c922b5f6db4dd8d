import { grouped } from "../kit/format.ts";
import { ReadError } from "./table.ts";

export const LIMITS = {
  megabytes: 100,
  "megabytes of workbook": 20,
  rows: 2_000_000,
  columns: 1_000,
  values: 20_000_000,
};

export function checkLimit(kind: keyof typeof LIMITS, amount: number): void {
  if (amount <= LIMITS[kind]) return;
  const limit = `${grouped(LIMITS[kind])} ${kind}`;
  throw new ReadError(`The file has more than ${limit}, which is the limit. Open a part of it.`);
}
