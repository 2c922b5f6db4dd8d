import { seeded } from "./random.js";

/** Each item's loading on its trait. The last of each is worded in reverse. */
const TRAITS = [
  { talkative: 0.8, outgoing: 0.75, cheerful: 0.6, quiet: -0.7 },
  { tidy: 0.75, punctual: 0.65, thorough: 0.7, careless: -0.65 },
  { worried: 0.8, tense: 0.75, moody: 0.6, calm: -0.7 },
];
const THRESHOLDS = [-1.6, -0.9, -0.2, 0.7];
const { normal, uniform } = seeded(3);

function person() {
  const traits = [normal(), normal(), normal()];
  traits[2] = -0.3 * traits[0] + Math.sqrt(1 - 0.3 ** 2) * traits[2];
  const answer = (trait, loading) => {
    const feeling = loading * trait + Math.sqrt(1 - loading ** 2) * normal();
    return uniform() < 0.02 ? null : 1 + THRESHOLDS.filter((cut) => feeling > cut).length;
  };
  const answers = TRAITS.flatMap((items, k) =>
    Object.entries(items).map(([item, loading]) => [item, answer(traits[k], loading)]),
  );
  return Object.fromEntries(answers);
}

/** Simulated: 600 people's answers from 1 to 5 to 12 items, of which 2% are `null`. */
export const questionnaire = Array.from({ length: 600 }, person);
