import { count } from "../kit/format.ts";
import { isMissing, type Numeral, shift } from "./cells.ts";
import type { MarkEvidence, Sighting } from "./decimal-mark.ts";
import { type Column, type DecimalMark, type Note, quote } from "./table.ts";

/** Digits that a number would not give back: leading zeros, or more than a double holds. */
const CODE = /^(0\d+|\d{16,})$/;
const COMMON_MISSING_CODES = [-99, -999, -9999];
const STRAYS_NAMED = 3;
/** Joined so often, since millions of small strings take many times their length in memory. */
const CELLS_PER_PIECE = 4096;

type Finding = Sighting & { row: number };

/** Gathers a column cell by cell, with what the visitor should be told about it. */
export class ColumnReader implements MarkEvidence {
  readonly settled: MarkEvidence["settled"] = {};
  readonly ambiguous: Partial<Record<DecimalMark, Finding>> = {};
  private readonly values: Float64Array;
  /** The character code of an ambiguous number's mark, and 0 in other rows. */
  private readonly ambiguousMarks: Uint8Array;
  private readonly ends: Uint32Array;
  private readonly pieces: string[] = [];
  private cells: string[] = [];
  private readonly words: Column["words"] = [];
  private readonly strays: Sighting[] = [];
  private formatted?: Finding;
  private rowCount = 0;
  private numberCount = 0;
  private wordCount = 0;

  constructor(capacity: number) {
    this.values = new Float64Array(capacity);
    this.ambiguousMarks = new Uint8Array(capacity);
    this.ends = new Uint32Array(capacity);
  }

  get isNumeric(): boolean {
    return this.numberCount > this.wordCount;
  }

  get isEmpty(): boolean {
    return this.numberCount + this.wordCount === 0;
  }

  /** With `isCode`, the visitor has said that the cell means "no value". */
  add(text: string, numeral: Numeral | undefined, line: number, isCode = false): void {
    const row = this.rowCount++;
    this.values[row] = numeral?.value ?? NaN;
    this.ends[row] = (row > 0 ? this.ends[row - 1] : 0) + text.length;
    if (this.cells.push(text) === CELLS_PER_PIECE) {
      this.pieces.push(this.cells.join(""));
      this.cells = [];
    }
    if (!numeral) {
      if (isCode) return;
      if (text) this.words[row] = text;
      if (!isMissing(text) && this.wordCount++ < STRAYS_NAMED) this.strays.push({ line, text });
      return;
    }
    this.numberCount++;
    if (numeral.isFormatted) this.formatted ??= { row, line, text };
    if (!numeral.mark) {
      if (CODE.test(text)) this.words[row] = text;
    } else if (numeral.isAmbiguous) {
      this.ambiguous[numeral.mark] ??= { row, line, text };
      this.ambiguousMarks[row] = numeral.mark.charCodeAt(0);
    } else {
      this.settled[numeral.mark] ??= { line, text };
    }
  }

  finish(name: string, decimalMark?: DecimalMark): Column {
    const thousandsMark = decimalMark === "," ? "." : ",";
    this.formatted ??= this.ambiguous[thousandsMark];
    const values = this.values.slice(0, this.rowCount);
    for (let row = 0; row < values.length; row++) {
      if (this.ambiguousMarks[row] !== thousandsMark.charCodeAt(0)) continue;
      values[row] = shift(values[row], 3);
    }
    const { isNumeric, words } = this;
    const showsMark = Object.keys({ ...this.settled, ...this.ambiguous }).length > 0;
    const written = {
      text: [...this.pieces, ...this.cells].join(""),
      ends: this.ends.slice(0, this.rowCount),
      values,
      decimalMark: showsMark ? decimalMark : undefined,
    };
    return { name, isNumeric, values, words, missing: values.length - this.numberCount, written };
  }

  /** Takes the finished column. */
  notes({ name, values }: Column): Note[] {
    const notes: Note[] = [];
    const say = (tone: Note["tone"], text: string, code?: number) =>
      notes.push({ tone, message: `Column ${quote(name)} ${text}.`, column: name, code });
    const cite = ({ text, line }: Sighting) => `${quote(text)} on line ${line}`;
    const strays =
      this.strays.map(cite).join(", ") + (this.wordCount > STRAYS_NAMED ? " and more" : "");

    if (!this.isNumeric) {
      if (this.numberCount > this.wordCount / 10) {
        say("info", `has ${count(this.numberCount, "number")} but is read as text: ${strays}`);
      }
      return notes;
    }
    if (this.wordCount > 0) {
      const cells = count(
        this.wordCount,
        "cell that is not a number",
        "cells that are not numbers",
      );
      say("warning", `has ${cells}, read as missing: ${strays}`);
    }
    const { ".": point, ",": comma } = this.settled;
    if (point && comma) say("warning", `mixes decimal marks: ${cite(point)} and ${cite(comma)}`);
    if (this.formatted) {
      const value = values[this.formatted.row];
      say("info", `has formatted numbers: ${cite(this.formatted)} is read as ${value}`);
    }
    const code = COMMON_MISSING_CODES.find((candidate) => values.includes(candidate));
    if (code && values.every((value) => value === code || !(value < code / 10))) {
      say(
        "warning",
        `holds ${code}. If that means missing, say so under “How the file is read”`,
        code,
      );
    }
    return notes;
  }
}
