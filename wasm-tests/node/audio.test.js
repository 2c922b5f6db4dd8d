import { inspect } from "linear-factors";
import * as audio from "linear-factors/audio";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, expectRejection, MODES, quiet, warningCodes } from "../support/calls.js";
import { readVoices, samplePath } from "../../support/files.js";
import { separateLive } from "../../support/live.js";
import { generator } from "../../support/random.js";
import { babble, meanGain, mix, scene, siSdr, simulatedResponses } from "../../support/signals.js";

const { LiveSeparator, separate } = audio;
const sampleRate = 16_000;
const LENGTH = 7 * sampleRate;
const voices = readVoices(
  ["italian", "russian", "english"].map((name) => samplePath(`${name}.wav`)),
  LENGTH,
);
const pair = voices.slice(0, 2);

const instantaneous = (matrix, sources = pair) => ({
  channels: mix(matrix, sources),
  truths: sources.map((source, k) => source.map((sample) => matrix[0][k] * sample)),
});
const inRoom = (angles, sources = pair, more = {}) =>
  scene(sources, simulatedResponses({ angles, spacing: 0.08, rt60: 0.15, sampleRate, ...more }));

const plain = instantaneous([
  [1, 0.6],
  [0.4, -0.9],
]);
const room = inRoom([-40, 35]);
const gainOf = (sources, { channels, truths }, from, to) =>
  meanGain(sources, truths, channels[0], from, to);
const MISMATCHES = [
  ["at half gain", (sample, c) => (c ? sample / 2 : sample)],
  ["at double gain", (sample, c) => (c ? sample * 2 : sample)],
  ["at a thirtieth of the gain", (sample, c) => (c ? sample / 30 : sample)],
  ["with an offset", (sample, c) => sample + (c ? -3 : 0.5)],
];
const altered = ({ channels }, change) =>
  channels.map((channel, c) => channel.map((sample, t) => change(sample, c, t)));
const join = (...parts) =>
  parts[0].map((_, c) => Float32Array.from(parts.flatMap((part) => [...part[c]])));

describe("separate", () => {
  test.each([
    ["instantaneous", plain, 35],
    ["room", room, 18],
  ])(
    "recognizes %s mixing, and gives each source as the first microphone heard it",
    async (mixing, mixture, least) => {
      const result = separate(mixture.channels, { sampleRate });
      expect(result.mixing).toBe(mixing);
      expect(gainOf(result.sources, mixture)).toBeGreaterThan(least);
      la.expectClose(mix([[1, 1]], result.sources)[0], mixture.channels[0], 1e-3);
      expect(await audio.separateAsync(mixture.channels, { sampleRate })).toEqual(result);
    },
  );

  describe.each([
    ["instantaneous", plain],
    ["room", room],
  ])("in %s mixing", (mixing, mixture) => {
    const expectNoLoss = (change) => {
      const result = separate(altered(mixture, change), { sampleRate, ...quiet });
      const clean = gainOf(separate(mixture.channels, { sampleRate }).sources, mixture);
      expect(result.mixing).toBe(mixing);
      const offset = change(0, 0, 0); // The first microphone's, which the sources share.
      const sounds = result.sources.map((source) => source.map((sample) => sample - offset / 2));
      expect(gainOf(sounds, mixture)).toBeGreaterThan(Math.min(clean - 0.5, 50));
      return result.report.warnings;
    };

    test.each(MISMATCHES)("loses nothing to a microphone %s", (_, change) => {
      expect(expectNoLoss(change)).toEqual([]);
    });

    test.each([
      ["in one channel", (sample, c, t) => (c === 1 && t === 50_000 ? 300 : sample)],
      ["in both", (sample, c, t) => (t >= 50_000 && t < 50_003 ? -30_000 : sample)],
    ])("leaves out a click %s, and says where", (_, change) => {
      expect(expectNoLoss(change)).toEqual([
        { code: "glitches", message: expect.stringMatching(/1 click.*sample 50000/) },
      ]);
    });
  });

  test("keeps a source that is all clicks", () => {
    const ticks = Float32Array.from({ length: LENGTH }, (_, t) => (t % 12_000 === 500 ? 100 : 0));
    const gains = [
      [1, 0.6],
      [0.4, -0.9],
    ];
    const mixture = instantaneous(gains, [voices[0], ticks]);
    expect(gainOf(separate(mixture.channels, { sampleRate }).sources, mixture)).toBeGreaterThan(35);
  });

  test("aligns the low bands of a deep and a high voice, wherever the recording starts", () => {
    for (let start = 0; start < 12_000; start += 1500) {
      const later = (signals) => signals.map((signal) => signal.subarray(start));
      const { sources } = separate(later(room.channels), { sampleRate });
      expect(meanGain(sources, later(room.truths), later(room.channels)[0])).toBeGreaterThan(10);
    }
  });

  test.each([3, 4])("separates %i talkers in a room", (count) => {
    const talkers = [...voices, babble(LENGTH, sampleRate, 1)].slice(0, count);
    const mixture = inRoom([-70, -20, 25, 70].slice(0, count), talkers);
    expect(gainOf(separate(mixture.channels, { sampleRate }).sources, mixture)).toBeGreaterThan(10);
  });

  test("warns of steady noises in a room, but not of a voice beside one", () => {
    const [hiss, hum] = [1, 2].map((seed) =>
      Float32Array.from({ length: LENGTH }, generator(seed).normal),
    );
    const warningsFor = (sources) =>
      warningCodes(separate(inRoom([-40, 35], sources).channels, { sampleRate, ...quiet }));
    expect(warningsFor([hiss, hum])).toEqual(["gaussian-sources"]);
    expect(warningsFor([hiss, voices[0]])).toEqual([]);
  });

  test.each([8000, 44_100, 96_000])("works at %i Hz, from an AudioBuffer", (rate) => {
    const talkers = [1, 2].map((seed) => babble(5 * rate, rate, seed));
    const mixture = inRoom([-40, 35], talkers, { sampleRate: rate, rt60: 0.12 });
    const { sources, mixing } = separate({
      numberOfChannels: 2,
      sampleRate: rate,
      getChannelData: (c) => mixture.channels[c],
    });
    expect(mixing).toBe("room");
    expect(gainOf(sources, mixture)).toBeGreaterThan(10);
  });

  test("takes steady tones whose partials coincide for no room", () => {
    const tones = [
      (t) => Math.sin((2 * Math.PI * t) / 64),
      (t) => ((t * 375) / sampleRate) % 1,
    ].map((wave) => Float32Array.from({ length: 32_000 }, (_, t) => wave(t)));
    expect(
      separate(
        mix(
          [
            [1, 0.6],
            [0.5, 1],
          ],
          tones,
        ),
        { sampleRate },
      ).mixing,
    ).toBe("instantaneous");
  });

  test("takes sensor noise for no room", () => {
    const { normal } = generator(1);
    const noisy = plain.channels.map((channel) => channel.map((sample) => sample + 0.1 * normal()));
    expect(separate(noisy, { sampleRate }).mixing).toBe("instantaneous");
  });

  test.each([plain, room])(
    "gives the same at any level, and finite sound around digital silence",
    (mixture) => {
      const silenced = (signals, gain) =>
        signals.map((signal) => signal.map((sample) => gain * sample).fill(0, 30_000, 50_000));
      const [loud, faint] = [2 ** 15, 2 ** -30].map(
        (gain) => separate(silenced(mixture.channels, gain), { sampleRate }).sources,
      );
      expect(faint[0].map((sample) => sample * 2 ** 45)).toEqual(loud[0]);
      expect(
        meanGain(loud, silenced(mixture.truths, 1), silenced(mixture.channels, 1)[0]),
      ).toBeGreaterThan(8);
    },
  );

  test("takes no digital silence for a room", () => {
    const padded = plain.channels.map((channel) => channel.slice().fill(0, 0, 40_000));
    expect(separate(padded, { sampleRate }).mixing).toBe("instantaneous");
  });

  describe.each(MODES)("$mode", ({ call }) => {
    const [left] = plain.channels;
    const refuses = (channels, code, message, options = { sampleRate }) =>
      expectRejection(call(audio, "separate", channels, options), code, message);

    test("says why it needs two different channels", async () => {
      await refuses([left], "rank", /1 channel.*two different channels/);
      await refuses([left, left], "rank", /same signal.*two different channels/);
      await refuses([left, left.map((sample) => -0.5 * sample)], "rank", /same signal/);
      await refuses(
        [left, new Float32Array(LENGTH)],
        "rank",
        /Channel 1 is silent.*two different channels/,
      );
    });

    test("names other faults", async () => {
      await refuses([left, left.with(9, NaN)], "non-finite", /Sample 9 of channel 1/);
      await refuses([left, left.subarray(1)], "shape", /Channel 1 has 111999 samples/);
      await refuses(
        plain.channels.map((channel) => channel.subarray(0, 100)),
        "shape",
        /at least 4000/,
      );
      await refuses(plain.channels, "option", /sampleRate is undefined/, {});
    });
  });
});

describe("LiveSeparator", () => {
  const stream = (channels, options) => separateLive(channels, { sampleRate, ...options });
  const lastSeconds = (length) => [length - 2 * sampleRate, length - 2400];

  test("takes no stuttering start for a room", () => {
    const separator = new LiveSeparator({ sampleRate });
    const stuttering = mix(
      [
        [1, 0.6],
        [0.5, 1],
      ],
      [voices[2], voices[0]],
    ).map((channel) => {
      const start = new Float32Array(sampleRate);
      start.set(channel.subarray(20_000, 20_500), 3000);
      start.set(channel.subarray(20_000, 26_000), 8000);
      return start;
    });
    separator.process(stuttering);
    expect(separator.mixing).toBe("instantaneous");
    separator.close();
  });

  test.each([
    ["instantaneous", "instantaneous", 30],
    ["auto", "instantaneous", 30],
    ["room", "room", 15],
    ["auto", "room", 15],
  ])("as %s separates %s mixing after 5 s", (mixing, kind, least) => {
    const mixture = kind === "room" ? room : plain;
    expect(
      gainOf(stream(mixture.channels, { mixing }), mixture, ...lastSeconds(LENGTH)),
    ).toBeGreaterThan(least);
  });

  describe.each([
    ["instantaneous", plain],
    ["auto", plain],
    ["auto", room],
  ])("as %s (%#)", (mixing, mixture) => {
    const gainFor = (channels) =>
      gainOf(stream(channels, { mixing }), mixture, ...lastSeconds(LENGTH));

    test.each(MISMATCHES)("loses nothing to a microphone %s", (_, change) => {
      const least = Math.min(gainFor(mixture.channels) - 1, 50);
      expect(gainFor(altered(mixture, change))).toBeGreaterThan(least);
    });
  });

  test("separates three channels", () => {
    const mixture = instantaneous(
      [
        [1, 0.5, 0.7],
        [0.2, 1, -0.5],
        [-0.6, 0.3, 1],
      ],
      voices,
    );
    expect(
      gainOf(
        stream(mixture.channels, { mixing: "instantaneous" }),
        mixture,
        ...lastSeconds(LENGTH),
      ),
    ).toBeGreaterThan(30);
  });

  test.each([
    [
      "instantaneous",
      plain,
      instantaneous([
        [0.7, 1],
        [1, 0.2],
      ]),
      30,
    ],
    ["room", room, inRoom([-5, 70]), 5],
  ])("recovers when talkers move, in %s mixing", (mixing, before, after, least) => {
    const sources = stream(join(before.channels, after.channels), { mixing }).map((source) =>
      source.subarray(LENGTH),
    );
    expect(gainOf(sources, after, ...lastSeconds(LENGTH))).toBeGreaterThan(least);
  });

  test.each([
    ["instantaneous", plain, 0],
    ["instantaneous", plain, 3e-3],
    ["room", room, 0],
    ["room", room, 3e-3],
  ])("keeps each talker's output through a long pause, in %s mixing", (mixing, mixture, hiss) => {
    const { normal } = generator(2);
    const pause = mixture.channels.map(() =>
      Float32Array.from({ length: 15 * sampleRate }, () => hiss * normal()),
    );
    const [first] = stream(join(mixture.channels, pause, mixture.channels), {
      mixing,
      onWarning() {},
    });
    const resumed = first.subarray(LENGTH + pause[0].length);
    const talkerIn = (signal, from, to) =>
      mixture.truths.map((truth) => siSdr(signal, truth, from, to) > 3);
    expect(talkerIn(first, ...lastSeconds(LENGTH))).toContain(true);
    expect(talkerIn(resumed, 0, 2 * sampleRate)).toEqual(talkerIn(first, ...lastSeconds(LENGTH)));
  });

  test.each(["instantaneous", "room", "auto"])(
    "as %s gives the same bits for any block length, in constant memory",
    (mixing) => {
      const before = inspect().allocatedBytes;
      const separator = new LiveSeparator({ channels: 2, sampleRate, mixing });
      const opened = inspect().allocatedBytes;
      const sources = room.channels.map((channel) => channel.slice());
      const { below } = generator(3);
      for (let at = 0, size = 0; at < LENGTH; at += size, size = below(700)) {
        const block = sources.map((source) => source.subarray(at, at + size));
        separator.process(block, block);
      }
      expect(inspect().allocatedBytes).toBe(opened);
      expect(sources.map((source) => source.subarray(separator.latency))).toEqual(
        stream(room.channels, { mixing }),
      );
      separator[Symbol.dispose]();
      expect(inspect().allocatedBytes - before).toBeLessThan(1000);
      expectError(() => separator.process(sources), "not-initialized", /closed/);
    },
  );

  test.each(["instantaneous", "room"])(
    "as %s passes identical channels on, warns once, and then separates",
    (mixing) => {
      const warnings = [];
      const mixture = mixing === "room" ? room : plain;
      const sources = stream(join([pair[0], pair[0]], mixture.channels), {
        mixing,
        onWarning: (warning) => warnings.push(warning),
      });
      expect(warnings).toEqual([
        { code: "rank-deficient", message: expect.stringContaining("identical") },
      ]);
      for (const source of sources)
        la.expectClose(source.subarray(0, 100_000), pair[0].subarray(0, 100_000), 1e-4);
      expect(
        gainOf(
          sources.map((source) => source.subarray(LENGTH)),
          mixture,
          ...lastSeconds(LENGTH),
        ),
      ).toBeGreaterThan(5);
    },
  );

  test("refuses a bad block, and goes on", () => {
    const separator = new LiveSeparator({ channels: 2, sampleRate });
    expectError(
      () => separator.process([Float32Array.of(1, NaN), Float32Array.of(1, 2)]),
      "non-finite",
      /Sample 1 of channel 0/,
    );
    expectError(() => separator.process([pair[0]]), "shape", /array of 2/);
    expect(
      separator.process(plain.channels).map((source) => source.subarray(separator.latency)),
    ).toEqual(stream(plain.channels, {}));
    separator.close();
    expectError(
      () => new LiveSeparator({ channels: 1, sampleRate }),
      "rank",
      /two different channels/,
    );
  });
});
