// What every installed copy must be able to do. Bundlers and browsers run this file as it is.
import { ICA, init, PCA, SparseCoding } from "linear-factors";
import { createSeparatorNode, LiveSeparator } from "linear-factors/audio";
import { extractPatches } from "linear-factors/image";

const sawtooth = (t) => (t % 97) / 97 - 0.5;
const sine = (t) => Math.sin(t / 5);
const same = (a, b) => a.length === b.length && a.every((value, i) => value === b[i]);

export async function checkFits() {
  const { threads } = await init();
  const rows = Array.from({ length: 2000 }, (_, t) => [
    sawtooth(t) + sine(t),
    sawtooth(t) - 2 * sine(t),
  ]);
  const [here, there] = [ICA.fit(rows), await ICA.fitAsync(rows)];

  // Large enough for the threaded binary, where there is one.
  const image = {
    data: Float32Array.from({ length: 6400 }, (_, t) => sawtooth(t) * sine(t)),
    width: 80,
    height: 80,
  };
  const patches = extractPatches(image);
  const options = { nComponents: 16, maxIterations: 5, onWarning() {} };
  const atoms = [SparseCoding.fit(patches, options), await SparseCoding.fitAsync(patches, options)];
  return {
    threads,
    variance: PCA.fit([
      [0, 1],
      [4, 1],
    ]).explainedVariance[0],
    asyncMatches:
      same(here.unmixing.data, there.unmixing.data) &&
      same(atoms[0].loadings.data, atoms[1].loadings.data),
  };
}

/** Whether the node on the audio thread gives the samples that LiveSeparator gives. */
async function checkAudioNode() {
  const [length, sampleRate] = [16_384, 16_000];
  const context = new OfflineAudioContext(2, length, sampleRate);
  const buffer = context.createBuffer(2, length, sampleRate);
  const channels = [1, -2].map((gain) =>
    Float32Array.from({ length }, (_, t) => sawtooth(t) * sine(t / 300) + gain * sine(t)),
  );
  channels.forEach((channel, c) => buffer.copyToChannel(channel, c));

  const node = await createSeparatorNode(context, { channels: 2 });
  const source = new AudioBufferSourceNode(context, { buffer });
  const merger = new ChannelMergerNode(context, { numberOfInputs: 2 });
  source.connect(node);
  for (const k of [0, 1]) node.connect(merger, k, k);
  merger.connect(context.destination);
  source.start();
  const rendered = await context.startRendering();
  node.close();

  const expected = new LiveSeparator({ channels: 2, sampleRate }).process(channels);
  return (
    expected[0].some(Boolean) &&
    expected.every((samples, k) => same(samples, rendered.getChannelData(k)))
  );
}

/** Puts the outcome where the test looks for it. */
export function report(checking) {
  checking
    .catch((error) => ({ error: String(error) }))
    .then((outcome) => (globalThis.outcome = outcome));
}

export const checkPage = async () => ({
  ...(await checkFits()),
  audioMatches: await checkAudioNode(),
});
