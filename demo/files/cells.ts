import type { DecimalMark } from "./table.ts";

export interface Numeral {
  /** If `isAmbiguous`, the value with `mark` as the decimal mark. Otherwise it is 1000 times this. */
  value: number;
  /** The decimal mark that the spelling implies, if it implies one. */
  mark?: DecimalMark;
  /** Such as 1,234 or 1.234. */
  isAmbiguous?: boolean;
  /** It has thousands separators, a currency, a percent sign, stars or an accountant's minus. */
  isFormatted?: boolean;
}

const MISSING = /^(|[-–—.?]|#?n\/?a|n\.a\.|<na>|-?nan|null|#null!|none|missing)$/i;
const PLAIN = /^[+-]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** Groups of three, or of two as in India, then perhaps the other mark and a fraction. */
const GROUPED = /^[+-]?[1-9]\d{0,2}([., '’])(?:\d{2,3}\1)*\d{3}(?:(?!\1)([.,])\d+)?$/;
const CURRENCY = /^([+-]?)\p{Sc} ?| ?\p{Sc}$/u;
const LONGEST_NUMBER = 64;

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

function parsePlain(text: string): Numeral | undefined {
  if (!PLAIN.test(text)) return undefined;
  const mark = text.includes(".") ? "." : text.includes(",") ? "," : undefined;
  const value = Number(mark === "," ? text.replace(",", ".") : text);
  if (!Number.isFinite(value)) return undefined;
  return { value, mark, isAmbiguous: mark !== undefined && AMBIGUOUS.test(text) };
}

function parseGrouped(text: string): Numeral | undefined {
  const match = GROUPED.exec(text);
  if (!match) return undefined;
  const [, separator, fractionMark] = match;
  const mark = fractionMark ?? { ",": ".", ".": "," }[separator];
  const value = Number(text.replaceAll(separator, "").replace(",", "."));
  return { value, mark: mark as DecimalMark | undefined, isFormatted: true };
}

/** value · 10^power, without the error of a binary product. */
export function shift(value: number, power: number): number {
  return Number((value * 10 ** power).toPrecision(15));
}

/** A number as a spreadsheet displays it or a person types it. */
function parseFormatted(cell: string): Numeral | undefined {
  const typed = cell
    .replace(/[！-～]/g, (fullWidth) => fullWidth.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/\s/g, " ");
  const bare = typed
    .replace(/^\(([^+-]+)\)$/, "-$1")
    .replace(/^([^+-]+)-$/, "-$1")
    .replace(CURRENCY, "$1")
    .replace(/ ?%$|\*+$/, "");
  const numeral = parsePlain(bare) ?? parseGrouped(bare);
  if (!numeral || bare === typed) return numeral;
  const value = typed.includes("%") ? shift(numeral.value, -2) : numeral.value;
  return { ...numeral, value, isFormatted: true };
}

export function parseNumber(cell: string): Numeral | undefined {
  if (cell === "" || cell.length > LONGEST_NUMBER) return undefined;
  return parsePlain(cell) ?? parseFormatted(cell);
}

export const isNumber = (cell: string): boolean => parseNumber(cell) !== undefined;
export const isWord = (cell: string): boolean => !isMissing(cell) && !isNumber(cell);
