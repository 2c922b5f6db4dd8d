// What the usual answers of a questionnaire mean, in English, German, French, Spanish and Dutch.
// Only the order of the strengths matters.

/** Matches whole words, in any alphabet. */
const anyOf = (words: string) => new RegExp(`(?<!\\p{L})(${words})(?!\\p{L})`, "u");

const NO_ANSWER = anyOf(
  "(don.?t|do not) know|prefer not|not applicable|does not apply|no answer|no opinion|refused|" +
    "weiß nicht|keine angabe|ne sais pas|sans opinion|no sé|no sabe|weet (ik )?niet",
);

/** Answers that no adverb changes. The first that matches counts. */
const FIXED: [RegExp, number][] = [
  [anyOf("neither|neutral|neutre|neutraal|undecided|unsure|not sure|weder|teils|ni|noch"), 0],
  [anyOf("(almost|nearly) never|hardly ever|fast nie|presque jamais|casi nunca|bijna nooit"), -4.5],
  [anyOf("never|none|nie|niemals|jamais|nunca|nooit|terrible"), -5],
  [anyOf("little of the time"), -2],
  [anyOf("occasionally|gelegentlich|several days|mild"), -0.5],
  [anyOf("sometimes|manchmal|parfois|a veces|soms|some of the time|fair|average"), 0],
  [anyOf("half the"), 0.5],
  [anyOf("quite a bit|ziemlich"), 1.9],
  [anyOf("usually|most of the time|meistens"), 2.5],
  [anyOf("(almost|nearly) (always|every day)|fast immer|presque toujours|casi siempre"), 4.5],
  [anyOf("always|all of the time|immer|toujours|siempre|altijd|excellent"), 5],
];

const AGAINST = anyOf(
  "disagree|dis(satisfied|like|approve)|un(satisfied|likely|true|important|happy|characteristic)|" +
    "inaccurate|oppose|not|no|false|poor|bad|difficult|rarely|seldom|" +
    "nicht|nein|lehne|unzufrieden|schlecht|selten|pas|non|désaccord|insatisfait|rarement|" +
    "desacuerdo|insatisfecho|nada|rara vez|oneens|ontevreden|niet|nee|zelden",
);
const FOR = anyOf(
  "agree|satisfied|like|approve|likely|true|important|happy|characteristic|accurate|support|" +
    "yes|good|easy|often|frequently|severe|zu|ja|zufrieden|gut|oft|häufig|" +
    "accord|oui|satisfait|souvent|acuerdo|sí|satisfecho|a menudo|eens|tevreden|vaak",
);
const PLAIN = 2;
const ADVERBS: [RegExp, number][] = [
  [anyOf("a lot"), 2.5],
  [anyOf("a great deal"), 5],
  [anyOf("not (very|so|really)|slightly|mildly|hardly|a (little|bit)|etwas|wenig|peu|poco"), 1],
  [anyOf("somewhat|tend to|rather|eher|plutôt|algo|enigszins"), 1.25],
  [anyOf("moderate(ly)?|fairly|mostly|probably|quite|assez|bastante"), 1.5],
  [anyOf("very strongly|extremely|at all|äußerst|überhaupt|gar|du tout"), 4],
  [anyOf("completely|totally|exactly|definitely|voll|völlig|tout à fait|totalmente|helemaal"), 3.5],
  [anyOf("strongly|very|sehr|stark|très|fortement|muy|zeer"), 3],
];

/** "5 - Very much", "1 (never)" or "Agree (4)". */
const LABELLED = /^([+-]?\d{1,2})(?:\s*[-–=:.)(]\s*|\s+)\p{L}|\p{L}\W*[\s(]([+-]?\d{1,2})\)?$/u;

/** The number that an answer carries beside its words. */
export function numberIn(answer: string): number | undefined {
  const match = LABELLED.exec(answer);
  return match ? Number(match[1] ?? match[2]) : undefined;
}

/** How far an answer leans towards yes: NaN if it declines to say, and undefined if it is unknown. */
export function strengthOf(answer: string): number | undefined {
  const text = answer.toLowerCase();
  if (NO_ANSWER.test(text)) return NaN;
  const lookUp = (list: [RegExp, number][]) => list.find(([words]) => words.test(text))?.[1];
  const [fixed, adverb] = [lookUp(FIXED), lookUp(ADVERBS)];
  if (fixed !== undefined) return fixed;
  if (AGAINST.test(text)) return -(adverb ?? PLAIN);
  return adverb ?? (FOR.test(text) ? PLAIN : undefined);
}
