// The library and the browser word their errors for programmers. Here, and only here, they become
// words for visitors. A page's own messages pass through unchanged.

const NOT_LOADED = "Part of this page could not be loaded. Check your connection, and reload.";
const NO_MEMORY = "The browser ran out of memory. Close other tabs, or try a smaller file.";
const STOPPED =
  "The calculation stopped, perhaps for lack of memory. Try again, or with a smaller file.";
const OLD_BROWSER =
  "This page needs WebAssembly with SIMD, which this browser lacks or has turned off. " +
  "It works in Chrome 100, Firefox 114, Safari 16.4 and later.";

/** A failed fetch, import or preload, as Chromium, Firefox, Safari and Vite report it. */
const NETWORK_FAULT =
  /^(Failed to fetch|NetworkError|Load failed|Unable to (preload|load a worklet))|dynamically imported module|module script failed/;
const MEMORY_FAULT = /allocation failed|out of memory|more memory than WebAssembly/i;

const OPTIONS: Record<string, string | undefined> = {
  nComponents: "the number of components",
  nSources: "the number of sources",
  nSamples: "the number of rows",
  maxIterations: "the limit on iterations",
  maxNonzeros: "the number of atoms in a code",
  noiseVariance: "the noise variance",
  sampleRate: "the sample rate",
  highPass: "the high-pass frequency",
  lowPass: "the low-pass frequency",
  lambda: "the penalty λ",
};

/** A name such as `initialLoadings` or `Matrix.from`, a call with options, or an array index. */
const CODE =
  /\b[a-z]{2,}[A-Z][a-z]|\b[A-Z]\w+\.[a-z]|\(\{|\b(Moments|LiveSeparator)\b| at sample \d/;
/** A place that the library counts from 0, or a list of them. */
const PLACES = /\b(?:row|column|channel|sample|component)s? \d+(?:(?:, | and )\d+)*\b(?!\.\d)/gi;
/** Stands for a name in quotes, which is the visitor's own text. */
const QUOTED = "\uFFFC";

function reworded(message: string): string {
  const names: string[] = [];
  const sentences = message
    .replace(/"(?:[^"\\]|\\.)*"/g, (name) => (names.push(name), QUOTED))
    .replace(/, or leave \w+ out| \(NaN, null or undefined\)/g, "")
    .replace(/\w+/g, (word) => (Object.hasOwn(OPTIONS, word) ? `${OPTIONS[word]}` : word))
    .replace(PLACES, (places) => places.replace(/\d+/g, (index) => String(Number(index) + 1)))
    .split(/(?<=\.) /);
  // The first sentence says what happened. Later ones may give advice that only a program can take.
  return sentences
    .map((sentence, i) => {
      const whole = sentence.replaceAll(QUOTED, () => names.shift() ?? "");
      return i > 0 && CODE.test(sentence) ? "" : whole.replace(/^the /, "The ");
    })
    .filter(Boolean)
    .join(" ");
}

/** The text of anything that was thrown, or of a warning. */
export function forVisitors(problem: unknown): string {
  const { name, code, message = String(problem) } = Object(problem) as Record<string, string>;
  const isWarning = name === undefined && code !== undefined;
  const isPagesOwn = name === "Error" || (name === undefined && !isWarning);
  if (isPagesOwn && !message.startsWith("Unable to preload")) return message;
  if (MEMORY_FAULT.test(message)) return NO_MEMORY;
  if (code === "not-initialized") {
    if (message.includes("needs WebAssembly")) return OLD_BROWSER;
    return message.startsWith("The worker stopped") ? STOPPED : NOT_LOADED;
  }
  if (isWarning || name === "LinearFactorsError") return reworded(message);
  return NETWORK_FAULT.test(message) ? NOT_LOADED : message;
}
