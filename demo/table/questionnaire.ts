import { clamp } from "../kit/numbers.ts";
import { Random } from "../kit/random.ts";
import { writeCsv } from "../files/write-csv.ts";

/** Each item's loading on its trait. The last of each is worded in reverse. */
const TRAITS: Record<string, number>[] = [
  { talkative: 0.8, outgoing: 0.78, cheerful: 0.62, bold: 0.6, quiet: -0.72 },
  { tidy: 0.76, punctual: 0.66, thorough: 0.7, persistent: 0.58, careless: -0.68 },
  { worried: 0.8, tense: 0.74, moody: 0.62, touchy: 0.55, calm: -0.7 },
];
/** Each group's mean on the three traits. */
const GROUPS = { sales: [0.8, -0.2, -0.2], accounts: [-0.5, 0.7, 0], design: [-0.3, -0.5, 0.2] };
const PEOPLE = 600;
const SKIPPED = 0.02;

/** Simulated answers from 1 to 7, driven by three correlated traits, with a few left blank. */
export function simulateQuestionnaire(): File {
  const random = new Random(3);
  const groups = Object.entries(GROUPS);
  const people = Array.from({ length: PEOPLE }, () => {
    const [group, means] = groups[random.integer(groups.length)];
    const traits = means.map((mean) => mean + 0.85 * random.normal());
    traits[2] -= 0.3 * traits[0];
    return { group, traits };
  });
  const items = TRAITS.flatMap((loadings, trait) =>
    Object.entries(loadings).map(([name, loading]) => ({
      name,
      values: Float64Array.from(people, ({ traits }) => {
        const answer = loading * traits[trait] + Math.sqrt(1 - loading ** 2) * random.normal();
        if (random.uniform() < SKIPPED) return NaN;
        return clamp(Math.round(4 + 1.4 * answer), 1, 7);
      }),
    })),
  );
  const team = { name: "team", words: people.map(({ group }) => group) };
  return new File([writeCsv([team, ...items])], "simulated-questionnaire.csv");
}
