// A simulated questionnaire, with what lavaan and psych make of it.
import { Matrix } from "linear-factors";
import { fixture } from "./calls.js";

export const peers = fixture("peers/questionnaires");

const featureNames = [..."abcdefghi"];
const rows = peers.answers.map((row) => Array.from(row, Number));
export const answers = Matrix.from(rows, { featureNames });
export const completeRows = Matrix.from(
  rows.filter((row) => !row.some(Number.isNaN)),
  { featureNames },
);
