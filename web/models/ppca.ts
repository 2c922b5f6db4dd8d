import type { VectorLike } from "../data/arrays.js";
import type { MatrixLike } from "../data/table.js";
import { run, runAsync } from "../engine/job.js";
import type { Moments } from "../moments.js";
import { ITERATIVE_RULES, type IterativeOptions } from "../options/common.js";
import * as rules from "../options/rules.js";
import * as field from "../saving/fields.js";
import { GAUSSIAN_FIELDS, GAUSSIAN_OPERATIONS, GaussianModel } from "./gaussian.js";
import { COMMON_FIELDS, ModelKind } from "./kind.js";
import type { ModelParameters } from "./model.js";

/** Options of {@link PPCA.fit}. */
export interface PPCAOptions extends IterativeOptions<PPCA> {
  /** A count below the number of columns, or `"mle"`, the default, for Minka's choice (with gaps, the BIC's). */
  nComponents?: number | "mle" | undefined;
  /** `"auto"`, the default, uses the closed form unless entries are missing. `"em"` starts at random. */
  method?: "auto" | "em" | undefined;
  /** Fits the standardized columns. The model stays in the data's units. Default: false. */
  scale?: boolean | undefined;
}

/** What {@link PPCA.fromParameters} takes. */
export interface PPCAParameters extends ModelParameters {
  /** σ², above 0. */
  noiseVariance: number;
  /** The noise in column j has the variance σ² · scale[j]². Default: ones. */
  scale?: VectorLike | undefined;
}

const RULES: rules.Rules<PPCAOptions> = {
  nComponents: rules.countOrMle,
  method: rules.name,
  scale: rules.flag,
  ...ITERATIVE_RULES,
};

/** Probabilistic PCA: Gaussian factors, and noise of one variance in every direction. */
export class PPCA extends GaussianModel {
  /** σ². The noise in column j has the variance σ² · scale[j]². */
  declare readonly noiseVariance: number;
  /** The columns' standard deviations with the `scale` option, and otherwise ones. */
  declare readonly scale: Float64Array<ArrayBuffer>;

  /** The maximum-likelihood fit to rows, which may have missing entries, or to a {@link Moments}. */
  static fit(data: MatrixLike | Moments, options?: PPCAOptions): PPCA {
    return run(PPCA_KIND.fitJob(data, options));
  }

  /** {@link PPCA.fit} in a worker. */
  static fitAsync(data: MatrixLike | Moments, options?: PPCAOptions): Promise<PPCA> {
    return runAsync(() => PPCA_KIND.fitJob(data, options));
  }

  /** A model from known values. */
  static fromParameters(parameters: PPCAParameters): PPCA {
    return PPCA_KIND.fromParameters(parameters);
  }
}

/** @internal */
export const PPCA_KIND = new ModelKind(PPCA, {
  type: "PPCA",
  takes: { gaps: true, moments: true },
  operations: {
    fit: {
      binding: "ppcaFit",
      options: RULES,
      translate: ({ nComponents, ...others }) =>
        nComponents === "mle" ? others : { ...others, nComponents },
      threadsFromMegabytes: 4,
    },
    ...GAUSSIAN_OPERATIONS,
  },
  fields: {
    ...COMMON_FIELDS,
    scale: field.vector("d", field.POSITIVE),
    noiseVariance: field.number(field.POSITIVE),
    ...GAUSSIAN_FIELDS,
  },
  freedom: { signs: true },
  givenFields: (d) => ({ scale: new Float64Array(d).fill(1), noiseVariance: undefined }),
});
