// Mixing sound, and measuring how well it was unmixed.
import { generator } from "./random.js";

const dot = (a, b, from = 0, to = a.length) => {
  let sum = 0;
  for (let i = from; i < to; i++) sum += a[i] * b[i];
  return sum;
};

export function atUnitPower(signal) {
  const scale = Math.sqrt(signal.length / dot(signal, signal));
  return Float32Array.from(signal, (sample) => sample * scale);
}

export function mix(matrix, sources) {
  return matrix.map((gains) => {
    const channel = new Float32Array(sources[0].length);
    sources.forEach((source, k) => {
      for (let i = 0; i < channel.length; i++) channel[i] += gains[k] * source[i];
    });
    return channel;
  });
}

/** The scale-invariant signal-to-distortion ratio, in decibels. */
export function siSdr(estimate, truth, from = 0, to = truth.length) {
  const wanted = dot(estimate, truth, from, to) ** 2 / dot(truth, truth, from, to);
  return (
    10 * Math.log10(wanted / Math.max(dot(estimate, estimate, from, to) - wanted, wanted * 1e-14))
  );
}

const orders = (count) =>
  count === 0
    ? [[]]
    : orders(count - 1).flatMap((rest) =>
        Array.from({ length: count }, (_, at) => rest.toSpliced(at, 0, count - 1)),
      );

/** The mean gain in SI-SDR over `mixture`, with the estimates in their best order. */
export function meanGain(estimates, truths, mixture, from, to) {
  const gains = truths.map((truth) => {
    const before = siSdr(mixture, truth, from, to);
    return estimates.map((estimate) => siSdr(estimate, truth, from, to) - before);
  });
  const mean = (order) => order.reduce((sum, j, k) => sum + gains[k][j], 0) / truths.length;
  return Math.max(...orders(truths.length).map(mean));
}

/** The mean signal-to-interference ratio, in decibels, for sources of equal power. */
export function meanSir(unmixing, mixing) {
  const ratios = unmixing.map((row) => {
    const powers = mixing[0].map(
      (_, k) => row.reduce((sum, w, c) => sum + w * mixing[c][k], 0) ** 2,
    );
    const wanted = Math.max(...powers);
    return 10 * Math.log10(wanted / (powers.reduce((a, b) => a + b) - wanted));
  });
  return ratios.reduce((a, b) => a + b) / ratios.length;
}

/** In place, for a length that is a power of two. */
function fft(re, im) {
  const n = re.length;
  for (let i = 1, j = 0; i < n; i++) {
    let bit = n >> 1;
    for (; j & bit; bit >>= 1) j ^= bit;
    j ^= bit;
    if (i < j) [re[i], re[j], im[i], im[j]] = [re[j], re[i], im[j], im[i]];
  }
  for (let half = 1; half < n; half *= 2) {
    for (let k = 0; k < half; k++) {
      const [c, s] = [Math.cos((Math.PI * k) / half), -Math.sin((Math.PI * k) / half)];
      for (let a = k; a < n; a += 2 * half) {
        const b = a + half;
        const x = re[b] * c - im[b] * s;
        const y = re[b] * s + im[b] * c;
        re[b] = re[a] - x;
        im[b] = im[a] - y;
        re[a] += x;
        im[a] += y;
      }
    }
  }
}

/** Cut to the signal's length. (s + i r)² has 2 s ∗ r as its imaginary part. */
function convolve(signal, response) {
  const n = 2 ** Math.ceil(Math.log2(signal.length + response.length));
  const [re, im] = [new Float64Array(n), new Float64Array(n)];
  re.set(signal);
  im.set(response);
  fft(re, im);
  for (let i = 0; i < n; i++) [re[i], im[i]] = [re[i] ** 2 - im[i] ** 2, -2 * re[i] * im[i]];
  fft(re, im);
  return Float32Array.from(signal, (_, i) => -im[i] / (2 * n));
}

/** `responses[k][c]` leads from source k to channel c. `truths` are the sources at channel 0. */
export function scene(sources, responses) {
  const images = sources.map((source, k) =>
    responses[k].map((response) => convolve(source, response)),
  );
  const ones = [sources.map(() => 1)];
  const channels = images[0].map(
    (_, c) =>
      mix(
        ones,
        images.map((image) => image[c]),
      )[0],
  );
  return { channels, truths: images.map((image) => image[0]) };
}

/**
 * Responses in a simulated box, by the image method (Allen and Berkley 1979), from talkers at these
 * angles to a line of microphones. Lengths are in metres.
 */
export function simulatedResponses({
  angles,
  spacing,
  rt60,
  sampleRate,
  channels = angles.length,
  room = [6, 5, 3],
  distance = 1.2,
}) {
  const SPEED = 343;
  const [a, b, c] = room;
  const volumeByArea = (a * b * c) / (2 * (a * b + b * c + c * a));
  const reflection = Math.sqrt(Math.exp((-0.161 * volumeByArea) / rt60)); // Eyring's formula.
  const reach = SPEED * rt60 * 0.8;
  const response = (talker, microphone) => {
    const taps = new Float64Array(Math.ceil(rt60 * sampleRate) + 400);
    const [xs, ys, zs] = room.map((side, axis) => {
      const most = Math.ceil(reach / side);
      return Array.from({ length: 2 * most + 1 }, (_, i) => {
        const n = i - most;
        const place = n * side + (n % 2 === 0 ? talker[axis] : side - talker[axis]);
        return { offset: place - microphone[axis], gain: reflection ** Math.abs(n) };
      });
    });
    for (const x of xs)
      for (const y of ys)
        for (const z of zs) {
          const length = Math.hypot(x.offset, y.offset, z.offset);
          if (length > reach) continue;
          const delay = (length / SPEED) * sampleRate + 16.0001;
          for (let i = Math.ceil(delay - 16); i < delay + 16; i++) {
            const t = Math.PI * (i - delay);
            taps[i] +=
              ((x.gain * y.gain * z.gain) / length) * (Math.sin(t) / t) * Math.cos(t / 32) ** 2;
          }
        }
    return taps;
  };
  const microphones = Array.from({ length: channels }, (_, i) => [2.7 + spacing * i, 2.1, 1.3]);
  return angles.map((degrees) => {
    const radians = (degrees * Math.PI) / 180;
    const talker = [2.7 + distance * Math.sin(radians), 2.1 + distance * Math.cos(radians), 1.5];
    return microphones.map((microphone) => response(talker, microphone));
  });
}

/** Coloured noise in syllables and pauses, for tests that need more voices than the samples have. */
export function babble(length, sampleRate, seed) {
  const random = generator(seed);
  const signal = new Float32Array(length);
  for (let start = 0; start < length;) {
    const span = Math.round((0.08 + 0.25 * random.uniform()) * sampleRate);
    const level = random.uniform() < 0.3 ? 0.01 : Math.exp(random.normal());
    const pole = 0.5 + 0.45 * random.uniform();
    for (let i = 0, state = 0; i < span && start < length; i++, start++) {
      state = pole * state + (1 - pole) * random.normal();
      signal[start] = level * state * Math.sin((Math.PI * i) / span);
    }
  }
  return atUnitPower(signal);
}
