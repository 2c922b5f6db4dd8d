// Simulated answers to nine items on three traits, saved as survey tools and people save them.
import { Random } from "../../demo/kit/random.ts";

export const ITEMS = Array.from({ length: 9 }, (_, j) => `Q${j + 1}`);
export const AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"];

/** Rows of answers from 1 to 5. Items 1–3, 4–6 and 7–9 share a trait, and Q3 is worded in reverse. */
export function simulateAnswers(people = 300, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: people }, () => {
    const shared = random.normal();
    const traits = [0, 1, 2].map(() => 0.5 * shared + Math.sqrt(0.75) * random.normal());
    return ITEMS.map((_, j) => {
      const response = (j === 2 ? -0.8 : 0.8) * traits[Math.floor(j / 3)] + 0.6 * random.normal();
      return 1 + [-1.3, -0.5, 0.4, 1.2].filter((threshold) => response > threshold).length;
    });
  });
}

export const toCsv = (rows, separator = ",") => rows.map((row) => row.join(separator)).join("\n");

export const inWords = (rows, words = AGREEMENT) => rows.map((row) => row.map((a) => words[a - 1]));

/** With three lines of header, and columns about each sitting. */
export function qualtricsExport(rows) {
  const about = [
    "StartDate",
    "Progress",
    "Duration (in seconds)",
    "Finished",
    "ResponseId",
    "LocationLatitude",
  ];
  const names = [...about, ...ITEMS];
  const sitting = (i) => [
    "2024-03-01 10:00:00",
    i % 9 ? 100 : 60,
    70 + ((i * 37) % 200),
    i % 9 ? 1 : 0,
    `R_${i}x`,
    40 + (i % 13) / 8,
  ];
  return toCsv([
    names,
    [...about, ...ITEMS.map((_, j) => `Statement ${j + 1}`)],
    names.map((name) => `"{""ImportId"":""${name}""}"`),
    ...rows.map((row, i) => [...sitting(i), ...row]),
  ]);
}
