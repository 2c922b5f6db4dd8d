// Sparse coding. gaussian.js describes the form of a job.
import { Matrix, SparseCoding } from "linear-factors";
import { sum, transpose } from "../../support/algebra.js";
import { asFloats } from "../../support/random.js";
import { patches } from "../inputs.js";
import { python } from "../peers/native.js";

const LAMBDA = 0.15;
const learn = (x) => SparseCoding.fit(x, { nComponents: 256, lambda: LAMBDA });

const codingJob = ({ title, target, measure, options, peerOptions, penalty, within }) => ({
  title,
  target,
  measure,
  prepare() {
    const model = learn(patches(38_000, 1));
    const x = patches(5000, 2);
    const atoms = asFloats(Matrix.from(transpose(model.loadings)));
    return {
      ours: () => ({ codes: model.transform(x, options) }),
      peer: () => python("codes", { x, atoms, ...peerOptions }),
      quality({ codes }) {
        const errors = Array.from(
          model.inverseTransform(codes).data,
          (value, i) => (value - x.data[i]) ** 2,
        );
        return (
          (sum(errors) / 2 + penalty * sum((codes.values ?? codes.data).map(Math.abs))) / x.rows
        );
      },
      suffices: (ours, theirs) => ours <= theirs + within,
    };
  },
});

export const sparseJobs = [
  codingJob({
    title: "Lasso codes, 5,000 patches, 256 atoms, float",
    target: 110,
    measure: "objective",
    peerOptions: { algorithm: "lasso_lars", alpha: LAMBDA },
    penalty: LAMBDA,
    within: 1e-5,
  }),
  codingJob({
    title: "OMP codes, the same, 8 nonzeros",
    target: 60,
    measure: "half the squared residual",
    options: { method: "omp", maxNonzeros: 8 },
    peerOptions: { algorithm: "omp", n_nonzero_coefs: 8 },
    penalty: 0,
    within: 1e-5,
  }),
  {
    title: "Dictionary, 38,000 patches, 256 atoms",
    target: 100,
    measure: "held-out objective",
    prepare() {
      const [x, heldOut] = [patches(38_000, 1), patches(5000, 2)];
      return {
        ours: () => learn(x),
        peer: () => python("dictionary", { x, count: 256, alpha: LAMBDA }),
        quality: ({ loadings, atoms }) =>
          SparseCoding.fromParameters({
            loadings: loadings ?? transpose(atoms),
            lambda: LAMBDA,
          }).objective(heldOut),
        suffices: (ours, theirs) => ours <= theirs,
      };
    },
  },
];
