import type { FactorAnalysisOptions, NMFOptions, PCAOptions, PPCAOptions } from "linear-factors";

export type Rotation = NonNullable<FactorAnalysisOptions["rotation"]>;

export interface Settings {
  model: "PCA" | "PPCA" | "FactorAnalysis" | "NMF";
  /** Left out, parallel analysis chooses. */
  nComponents?: number;
  rotation: Rotation;
  /** Gives every column the same variance, in PCA and probabilistic PCA. */
  scale: boolean;
  /** These three are of factor analysis. */
  method: "ml" | "minres" | "paf";
  correlation: "pearson" | "polychoric";
  hasIntervals: boolean;
  /** Of NMF. */
  loss: "squared" | "poisson";
}

export const DEFAULTS: Settings = {
  model: "PCA",
  rotation: "none",
  scale: true,
  method: "ml",
  correlation: "pearson",
  hasIntervals: false,
  loss: "squared",
};

export const MOST_COMPONENTS = 30;
export const RESAMPLES = 1000;

export const isOblique = (rotation: Rotation): boolean =>
  ["promax", "oblimin", "geomin"].includes(rotation);

interface FitOptions {
  PCA: PCAOptions;
  PPCA: PPCAOptions;
  FactorAnalysis: FactorAnalysisOptions;
  NMF: NMFOptions;
}

/** The options of each model's `fit`, for the page and for the code that it shows. */
export function fitOptions(settings: Settings): FitOptions {
  const { nComponents, rotation, scale, method, correlation, hasIntervals, loss } = settings;
  return {
    PCA: { nComponents, scale, rotation },
    PPCA: { nComponents, scale },
    FactorAnalysis: {
      nComponents,
      correlation,
      method,
      rotation,
      ...(hasIntervals && { resamples: RESAMPLES }),
    },
    NMF: { nComponents, loss },
  };
}
