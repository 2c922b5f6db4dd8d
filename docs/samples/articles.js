import { seeded } from "./random.js";

const SUBJECTS = [
  "oven butter flour sugar dough recipe onion garlic pan salt",
  "goal striker match league coach penalty season keeper pitch fans",
  "telescope planet orbit star galaxy moon comet rocket light probe",
  "market shares bank prices inflation profit trade interest debt tax",
].map((words) => words.split(" "));
const COMMON = "the a of and in to is with".split(" ");

const { below, uniform } = seeded(1);
/** The first words of a list are drawn most often. */
const wordOf = (words) => words[Math.floor(words.length * uniform() ** 2)];

/** 400 simulated articles of 60 words. Each is mostly on one of four subjects, and a little on another. */
export const articles = Array.from({ length: 400 }, (_, i) => {
  const [main, other] = [SUBJECTS[i % 4], SUBJECTS[below(4)]];
  const draw = () => wordOf(uniform() < 0.4 ? COMMON : uniform() < 0.85 ? main : other);
  return Array.from({ length: 60 }, draw).join(" ");
});
