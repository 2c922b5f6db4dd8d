// The paragraph on the method, which names every convention behind the figures.
import { count, fixed, grouped, percent } from "../kit/format.ts";
import { type Analysis, nounOf, totalShare } from "./analysis.ts";
import { emptyRowCount } from "./dataset.ts";
import { fillerComponents } from "./fits.ts";
import { isOblique, RESAMPLES } from "./settings.ts";
import { SALIENT } from "./subscales.ts";

type Sentence = string | false | undefined;

const EXTRACTIONS = {
  ml: "maximum likelihood",
  minres: "minimum residual",
  paf: "iterated principal axis factoring",
};

const ROTATIONS = {
  varimax: "varimax, with Kaiser normalization",
  quartimax: "quartimax, without Kaiser normalization",
  promax: "promax (power 4), after varimax with Kaiser normalization",
  oblimin: "direct oblimin (γ = 0), without Kaiser normalization",
  geomin: "geomin (δ = 0.01), without Kaiser normalization",
};

/** What the library did about each thing that it warns of. */
const REPAIRS: Record<string, string | undefined> = {
  "empty-cells":
    "Where empty cells would have made a correlation ±1, half a case was moved into them.",
  smoothed: "The correlation matrix was not positive definite, and was smoothed.",
  heywood: "A uniqueness fell to its lower bound of .005 (a Heywood case).",
};

function model({ settings, dataset }: Analysis): string {
  const { names, nSamples, matrix } = dataset;
  const size = `${count(names.length, dataset.isOrdinal ? "item" : "variable")} (n = ${grouped(nSamples)})`;
  const data = matrix ? `a given ${matrix.kind} matrix of ${size}` : size;
  const units = settings.scale ? "standardized" : "centred but not standardized";
  const correlations =
    settings.correlation === "polychoric"
      ? "polychoric correlations (two-step estimates)"
      : "Pearson correlations";
  const loss = settings.loss === "poisson" ? "the Poisson deviance" : "the squared error";
  return {
    PCA: `We ran principal component analysis on ${data}, ${units}.`,
    PPCA: `We fitted probabilistic PCA by maximum likelihood to ${data}, ${units}.`,
    FactorAnalysis: `We ran exploratory factor analysis on ${data}, by ${EXTRACTIONS[settings.method]}${matrix ? "" : ` on ${correlations}`}.`,
    NMF: `We ran nonnegative matrix factorization on ${data}, in their own units, by minimizing ${loss} with no penalty.`,
  }[settings.model];
}

function coding({ dataset }: Analysis): Sentence[] {
  const variables = dataset.cases?.variables ?? [];
  const scales = [...new Set(variables.flatMap(({ scale }) => scale ?? []))];
  const dropped = variables.flatMap(({ codes, values }) =>
    codes.filter((c) => !values.includes(c)),
  );
  const codes = new Set([...(dataset.table.missingCodes ?? []), ...dropped.map(String)]);
  return [
    ...scales.map(({ answers }) => {
      const pairs = [...answers.values()].map(
        ({ text, value }) => `“${text}” as ${Number.isNaN(value) ? "missing" : value}`,
      );
      return `Answers were coded ${pairs.filter((pair) => !/^“[+-]?\d+”/.test(pair)).join(", ")}.`;
    }),
    codes.size > 0 && `Cells of ${[...codes].join(", ")} were taken as missing.`,
  ];
}

/** How the model dealt with missing cells, as the end of a sentence. */
export function treatmentOfGaps({ settings, dataset: { cases } }: Analysis): string {
  if (settings.model === "PCA" && cases) {
    const components = count(fillerComponents(settings.nComponents, cases.data), "component");
    return `the covariance was estimated by probabilistic PCA with ${components}, which also filled in the cells for the scores`;
  }
  if (settings.model === "NMF") return "only the observed cells were fitted";
  if (settings.correlation === "polychoric") {
    return "each correlation used the rows that have both items";
  }
  return settings.model === "FactorAnalysis" && settings.method !== "ml"
    ? "the correlations were estimated by EM from all observed cells"
    : "all observed cells were used, by full-information maximum likelihood";
}

function gaps(analysis: Analysis): Sentence[] {
  const { missing, nSamples, names } = analysis.dataset;
  const empty = emptyRowCount(analysis.dataset);
  const share = percent(missing / (nSamples * names.length), 1);
  return [
    empty > 0 &&
      `${count(empty, "further row")} with no values ${empty === 1 ? "was" : "were"} left out.`,
    missing > 0 && `Of the cells, ${share} were missing; ${treatmentOfGaps(analysis)}.`,
  ];
}

function adequacy({ diagnosis: { kmo, sphericity }, settings }: Analysis): Sentence {
  if (typeof kmo === "string" || typeof sphericity === "string" || settings.model === "NMF") return;
  const { chiSquare, dof, pValue } = sphericity;
  return (
    `The Kaiser–Meyer–Olkin measure was ${apa(kmo.overall)}, and Bartlett's test on Pearson ` +
    `correlations gave χ²(${dof}) = ${fixed(chiSquare, 1)}, ${apaP(pValue)}.`
  );
}

function retention(analysis: Analysis): Sentence {
  const { diagnosis, settings, names, shares } = analysis;
  const noun = nounOf(analysis);
  const explained = shares
    ? `, explaining ${percent(totalShare(analysis), 1)} of the variance`
    : "";
  const kept = `${count(names.length, noun)}${explained}.`;
  if (typeof diagnosis.parallel === "string") return `We kept ${kept}`;
  const isFactors = settings.model === "FactorAnalysis";
  const { nComponents } = isFactors ? diagnosis.parallel : diagnosis.parallel.principal;
  const matrix = isFactors ? "with communalities on the diagonal" : "of the correlation matrix";
  const chance =
    settings.correlation === "polychoric" ? "shuffles of the answers" : "sets of normal noise";
  return `Parallel analysis (eigenvalues ${matrix}, against the 95th percentile of 40 ${chance}) suggested ${nComponents}; we kept ${kept}`;
}

function rotation({ settings, names }: Analysis): Sentence {
  if (settings.model === "NMF") return;
  if (settings.rotation === "none" || names.length === 1) return "The solution is not rotated.";
  const shown = isOblique(settings.rotation) ? "; the table shows the pattern" : "";
  return `It was rotated by ${ROTATIONS[settings.rotation]}${shown}.`;
}

/** A number that cannot pass 1, as APA style has it: .45, with no zero. */
export const apa = (value: number, decimals = 2): string =>
  fixed(value, decimals).replace(/^(−?)0\./, "$1.");
export const apaP = (p: number): string => (p < 0.001 ? "p < .001" : `p = ${apa(p, 3)}`);

export function methodOf(analysis: Analysis): string {
  const { settings, subscales, scores } = analysis;
  return [
    model(analysis),
    ...coding(analysis),
    ...gaps(analysis),
    ...new Set(analysis.model.report.warnings.map(({ code }) => REPAIRS[code])),
    adequacy(analysis),
    retention(analysis),
    rotation(analysis),
    settings.hasIntervals &&
      `The 95% intervals are percentiles of ${grouped(RESAMPLES)} bootstrap resamples of the rows, each refitted and aligned to the solution.`,
    subscales.length > 0 &&
      `Each item was assigned to its strongest loading, if that was at least ${apa(SALIENT)} in size. ` +
        "Cronbach's α and McDonald's ω (total, of one factor) are of the unweighted sum of the raw answers, from their pairwise covariances, with negatively loading items reversed.",
    scores &&
      ["FactorAnalysis", "PPCA"].includes(settings.model) &&
      (settings.correlation === "polychoric"
        ? "Scores are posterior modes."
        : "Scores are regression scores."),
    "The software was linear-factors.",
  ]
    .filter(Boolean)
    .join(" ");
}
