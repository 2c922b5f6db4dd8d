// Settles whether 1,234 is a little over one, or over a thousand.
import { countOf } from "../kit/lists.ts";
import { parseNumber, shift } from "./cells.ts";
import { type DecimalMark, quote, ReadError, type Separator } from "./table.ts";

export interface Sighting {
  line: number;
  text: string;
}

/** For each mark, a column's first number that settles it (1,5) and that leaves it open (1,234). */
export interface MarkEvidence {
  settled: Partial<Record<DecimalMark, Sighting>>;
  ambiguous: Partial<Record<DecimalMark, Sighting>>;
}

const MARKS = [".", ","] as const;

/** That of over twice as many columns as have the other, which version numbers, say, may have. */
function prevailingMark(columns: MarkEvidence[]): DecimalMark | undefined {
  const [points, commas] = MARKS.map((mark) => countOf(columns, ({ settled }) => settled[mark]));
  return points > 2 * commas ? "." : commas > 2 * points ? "," : undefined;
}

/**
 * The decimal mark for a column's ambiguous numbers: by its own other numbers, by the visitor's
 * choice, or by the rest of the file. Failing those, the error asks.
 */
export function findDecimalMark(
  column: MarkEvidence,
  all: MarkEvidence[],
  separator: Separator,
  chosen?: DecimalMark,
): DecimalMark | undefined {
  const doubt = column.ambiguous[","] ?? column.ambiguous["."];
  const mark = prevailingMark([column]) ?? chosen ?? prevailingMark(all);
  if (mark || !doubt) return mark;
  // Programs that separate cells with commas or spaces do not write 1.234 for 1234.
  if (", ".includes(separator) && !column.ambiguous[","] && !column.settled[","]) return ".";

  const asDecimal = parseNumber(doubt.text)?.value ?? NaN;
  const [ifPoint, ifComma] = MARKS.map((candidate) =>
    doubt.text.includes(candidate) ? asDecimal : shift(asDecimal, 3),
  );
  throw new ReadError(
    `${quote(doubt.text)} on line ${doubt.line} is ambiguous: it is ${ifPoint} if the decimal ` +
      `mark is a point, and ${ifComma} if it is a comma. Which does the file use?`,
    [
      { text: "Decimal point", options: { decimalMark: "." } },
      { text: "Decimal comma", options: { decimalMark: "," } },
    ],
  );
}
