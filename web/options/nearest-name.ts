/** What scikit-learn and R call our options, as `simplify` leaves them. */
const FOREIGN_NAMES = new Map([
  ["alpha", "lambda"],
  ["randomstate", "seed"],
  ["maxiter", "maxIterations"],
  ["tol", "tolerance"],
  ["fun", "contrast"],
  ["k", "nComponents"],
  ["factors", "nComponents"],
  ["nfactors", "nComponents"],
  ["fm", "method"],
  ["rotate", "rotation"],
  ["nnonzerocoefs", "maxNonzeros"],
]);

const simplify = (name: string): string => name.slice(0, 60).replace(/[_.-]/g, "").toLowerCase();

/** Levenshtein's. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length];
}

/** The known name that `wrong` was most likely meant as, if any is near. */
export function nearestName(wrong: string, known: readonly string[]): string | undefined {
  const simple = simplify(wrong);
  const translated = FOREIGN_NAMES.get(simple);
  if (translated && known.includes(translated)) return translated;
  const distances = known.map((name) => editDistance(simple, simplify(name)));
  const least = Math.min(...distances);
  return least <= Math.max(2, simple.length / 2.5) ? known[distances.indexOf(least)] : undefined;
}
