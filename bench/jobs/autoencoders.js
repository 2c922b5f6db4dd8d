// The autoencoders, beside the same networks and schedule in PyTorch. gaussian.js describes the form
// of a job. The peer's weights are loaded into one of our models, so that one function judges both.
import { loadModel, SparseAutoencoder, VariationalAutoencoder } from "linear-factors/autoencoders";
import { readCsv, samplePath } from "../../support/files.js";
import { asFloats } from "../../support/random.js";
import { plantedDictionary } from "../../support/sparse.js";
import { torch } from "../peers/native.js";

/** The two draw different random numbers, and seeds alone move the loss by up to this share. */
const withinSeeds = (ours, theirs) => ours <= theirs * 1.005;

export const autoencoderJobs = [
  {
    title: "Sparse autoencoder, 20,000 × 384, 2,048 units, 32 nonzeros, 2 epochs",
    target: 2,
    measure: "half the squared residual",
    prepare() {
      const x = asFloats(
        plantedDictionary({ n: 20_000, d: 384, atoms: 1024, nonzeros: 16, positive: true }).x,
      );
      const [units, nonzeros, epochs, batch, rate] = [2048, 32, 2, 256, 0.07 / Math.sqrt(384)];
      const options = {
        nComponents: units,
        nonzeros,
        epochs,
        batchSize: batch,
        learningRate: rate,
      };
      let model;
      const peerModel = ({ loadings, mean, encoder, encoderBias }) =>
        loadModel({ ...model, loadings, encoder, mean: mean.data, encoderBias: encoderBias.data });
      return {
        ours: () => (model = SparseAutoencoder.fit(x, options)),
        peer: () => torch("sparse_autoencoder", { x, units, nonzeros, epochs, batch, rate }),
        quality: (result) => (result.type ? result : peerModel(result)).objective(x),
        suffices: withinSeeds,
      };
    },
  },
  {
    title: "Variational autoencoder, the digits, k = 8, 64 hidden units, 100 epochs",
    target: 2,
    measure: "negative evidence lower bound",
    prepare() {
      const x = readCsv(samplePath("digits.csv"), (_, j) => j < 64);
      const [count, hidden, epochs, batch, rate] = [8, 64, 100, 112, 0.005];
      const options = {
        nComponents: count,
        hiddenUnits: hidden,
        epochs,
        batchSize: batch,
        learningRate: rate,
        heldOut: 0,
      };
      let model;
      const peerModel = (weights) =>
        loadModel({
          ...model,
          mean: weights.mean.data,
          noiseVariance: weights.noiseVariance.data[0],
          encoder: { hidden: weights.encoderHidden, output: weights.encoderOutput },
          decoder: { hidden: weights.decoderHidden, output: weights.decoderOutput },
        });
      return {
        ours: () => (model = VariationalAutoencoder.fit(x, options)),
        peer: () => torch("variational_autoencoder", { x, count, hidden, epochs, batch, rate }),
        quality: (result) => -(result.type ? result : peerModel(result)).score(x),
        suffices: withinSeeds,
      };
    },
  },
];
