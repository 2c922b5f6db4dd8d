// Sound as people record it: noisy, long, with talkers who move, or with nothing to separate.
import * as audio from "linear-factors/audio";
import { describe, expect, test } from "vitest";
import * as la from "../support/algebra.js";
import { expectError, quiet, warningCodes } from "../support/calls.js";
import { readVoices, readWav, samplePath } from "../../support/files.js";
import { separateLive } from "../../support/live.js";
import { generator } from "../../support/random.js";
import { livingRoom, movingTalkers, takingTurns, withNoise } from "../../support/rooms.js";
import { meanGain, mix, scene, simulatedResponses, siSdr } from "../../support/signals.js";

const { checkSound, LiveSeparator } = audio;
const sampleRate = 16_000;
const LENGTH = 7 * sampleRate;
const voices = readVoices([samplePath("italian.wav"), samplePath("russian.wav")], LENGTH);
const ROOM = { rt60: 0.15, channels: 3 };

const separate = (channels, options) =>
  audio.separate(channels, { sampleRate, ...quiet, ...options });
const gainOf = ({ channels, truths }, options) =>
  meanGain(separate(channels, options).sources, truths, channels[0]);
const twoOf = ({ channels, ...rest }) => ({ ...rest, channels: channels.slice(0, 2) });
const room = livingRoom(voices, [-40, 30], ROOM);

describe("separate, in a room,", () => {
  test.each([
    [20, 11],
    [10, 5],
  ])("gains in noise %i dB down, and the sources still add up", (decibels, least) => {
    const { channels, truths } = withNoise(twoOf(room), decibels);
    const { sources, separated } = separate(channels);
    expect(separated).toBe(true);
    expect(meanGain(sources, truths, channels[0])).toBeGreaterThan(least);
    la.expectClose(mix([[1, 1]], sources)[0], channels[0], 1e-3);
  });

  test("loses nothing to digital silence, or to a microphone wired in reverse", () => {
    const { channels, truths } = withNoise(twoOf(room), 15);
    const least = gainOf({ channels, truths }) - 0.5;
    const padded = (signals) =>
      signals.map((one) => Float32Array.from({ length: 1.5 * LENGTH }, (_, t) => one[t] ?? 0));
    expect(gainOf({ channels: padded(channels), truths: padded(truths) })).toBeGreaterThan(least);
    const reversed = [channels[0], channels[1].map((sample) => -sample)];
    expect(gainOf({ channels: reversed, truths })).toBeGreaterThan(least);
    expect(separate(reversed).separated).toBe(true);
  });

  test("knows the room when talkers in turns have a microphone each, recorded and live", () => {
    const layout = { spacing: 0.6, rt60: 0.15, channels: 2, sampleRate };
    const responses = [0, layout.spacing].flatMap((along) =>
      simulatedResponses({
        ...layout,
        angles: [(Math.atan2(along, 0.1) * 180) / Math.PI],
        distance: Math.hypot(along, 0.1),
      }),
    );
    const turns = takingTurns(voices, 12, (k, second) => Math.floor(second / 1.5) % 2 === k);
    const podcast = withNoise(scene(turns, responses), 45);
    expect(gainOf(podcast)).toBeGreaterThan(15);
    const sources = separateLive(podcast.channels, { sampleRate });
    const { channels, truths } = podcast;
    expect(
      meanGain(sources, truths, channels[0], 7 * sampleRate, sources[0].length),
    ).toBeGreaterThan(10);
  });

  test("gains from a spare microphone, and takes no harm from a dead one", () => {
    const noisy = withNoise(room, 25);
    const fromTwo = gainOf(twoOf(noisy));
    expect(gainOf(noisy, { nSources: 2 })).toBeGreaterThan(fromTwo + 1);
    const dead = { ...noisy, channels: noisy.channels.with(2, new Float32Array(LENGTH)) };
    expect(gainOf(dead, { nSources: 2 })).toBeGreaterThan(fromTwo - 1);
  });

  test("gives one talker for one source", () => {
    const { sources } = separate(room.channels, { nSources: 1 });
    expect(sources).toHaveLength(1);
    expect(Math.max(...room.truths.map((truth) => siSdr(sources[0], truth)))).toBeGreaterThan(8);
  });

  test("follows talkers who move, and keeps each on one source", () => {
    const angles = [
      [-40, 30],
      [-29, 30],
      [-29, 41],
    ];
    const stretches = angles.map((pair, i) => ({ angles: pair, seconds: 6 + i / 2 }));
    const moving = withNoise(twoOf(movingTalkers(voices, stretches, ROOM)), 30);
    const alone = stretches.map((_, i) => {
      const cut = (signals) => signals.map((one) => one.subarray(...moving.bounds.slice(i, i + 2)));
      return gainOf({ channels: cut(moving.channels), truths: cut(moving.truths) });
    });
    expect(gainOf(moving)).toBeGreaterThan(la.mean(alone) - 1.5);
  });

  test("takes minutes without a seam, with progress, and leaves its input alone", () => {
    const looped = (signal) => {
      const long = new Float32Array(16 * LENGTH);
      for (let at = 0; at < long.length; at += LENGTH) long.set(signal, at);
      return long;
    };
    const [channels, truths] = [twoOf(room).channels, room.truths].map((all) => all.map(looped));
    const fractions = [];
    const { sources } = separate(channels, { onProgress: (now) => fractions.push(now.fraction) });
    const own = siSdr(sources[0], truths[0]) > 0 ? truths : truths.toReversed();
    for (let at = 0; at < channels[0].length; at += LENGTH)
      sources.forEach((one, k) => expect(siSdr(one, own[k], at, at + LENGTH)).toBeGreaterThan(12));
    expect(Math.max(...fractions.slice(1).map((now, i) => now - fractions[i]))).toBeLessThan(0.45);
    expect(fractions.at(-1)).toBeGreaterThan(0.95);
    expect(siSdr(channels[0], room.channels[0])).toBeGreaterThan(100);
  });

  test("keeps a lone talker whole, and does not call that separated", () => {
    const { channels, truths } = withNoise(twoOf(livingRoom([voices[1]], [-40], ROOM)), 40);
    const result = separate(channels);
    expect(siSdr(result.sources[0], truths[0])).toBeGreaterThan(20);
    expect([result.separated, warningCodes(result)]).toEqual([false, ["not-separated"]]);
  });

  test("keeps a lone talker who shifts on one source, and takes no noise for a second", () => {
    const stretches = [-40, -29].map((angle) => ({ angles: [angle], seconds: 7 }));
    const { channels, truths } = withNoise(twoOf(movingTalkers([voices[1]], stretches, ROOM)), 30);
    const result = separate(channels);
    expect(siSdr(result.sources[0], truths[0])).toBeGreaterThan(20);
    expect([result.separated, warningCodes(result)]).toEqual([false, ["not-separated"]]);
  });

  test.each([
    [20, false],
    [40, true],
  ])("with microphones 2 cm apart and noise %i dB down, says separated: %s", (decibels, wanted) => {
    const layout = { angles: [-10, 20], spacing: 0.02, rt60: 0.15, sampleRate };
    const { channels, truths } = withNoise(scene(voices, simulatedResponses(layout)), decibels);
    const { sources, separated } = separate(channels);
    expect(separated).toBe(wanted);
    expect(meanGain(sources, truths, channels[0]) > 3).toBe(wanted);
  });

  test.each([
    ["at once", () => true],
    ["in turns", (k, second) => Math.floor(second) % 3 === k],
  ])("warns of three talkers who speak %s, unless each has a microphone", (_, speaks) => {
    const three = takingTurns([...voices, voices[0].toReversed()], 9, speaks);
    const { channels } = withNoise(livingRoom(three, [-50, 0, 55], ROOM), 30);
    const { separated, report } = separate(channels.slice(0, 2));
    expect(separated).toBe(false);
    expect(report.warnings.at(-1).message).toMatch(/more places than there are microphones/);
    expect(separate(channels).separated).toBe(true);
  });

  test("does not count a talker twice who goes to another place and back", () => {
    const stretches = [0, 55, 0].map((angle) => ({ angles: [-50, angle], seconds: 6 }));
    const { channels } = withNoise(twoOf(movingTalkers(voices, stretches, ROOM)), 30);
    expect(separate(channels).separated).toBe(true);
  });

  test("does not count the clicks of a noise gate as a talker", () => {
    const { channels } = withNoise(twoOf(room), 30);
    const gated = channels.map((one) => one.map((sample, t) => (t % 9000 < 1500 ? 0 : sample)));
    expect(separate(gated).separated).toBe(true);
  });

  test("does not call it separated when told that there is no room", () => {
    expect(separate(twoOf(room).channels, { mixing: "instantaneous" }).separated).toBe(false);
  });
});

describe("separate, with instantaneous mixing,", () => {
  const GAINS = [
    [1, 0.6],
    [0.5, 1],
    [-0.3, 0.8],
  ];
  const noises = (law) =>
    [1, 2].map((s) => Float32Array.from({ length: 40_000 }, generator(s)[law]));

  test("finds two sources in three channels, and refuses to find more", () => {
    const channels = mix(GAINS, voices);
    expect(gainOf({ channels, truths: voices }, { nSources: 2 })).toBeGreaterThan(50);
    expectError(() => separate(channels), "rank", /only 2 different/);
    expectError(() => separate(channels, { nSources: 4 }), "option", /nSources is 4/);
  });

  test.each(["laplace", "flat"])("separates white noises that are %s", (law) => {
    const truths = noises(law);
    expect(gainOf({ channels: mix(GAINS.slice(0, 2), truths), truths })).toBeGreaterThan(25);
  });

  test("warns of Gaussian ones", () => {
    const result = separate(mix(GAINS.slice(0, 2), noises("normal")));
    expect([result.separated, warningCodes(result)]).toEqual([false, ["gaussian-sources"]]);
  });
});

describe("sound with nothing to separate", () => {
  const { normal, flat } = generator(1);
  const voice = voices[0].map((sample) => sample / 20);
  const stereo = (change) => [1, 0.6].map((gain) => voice.map((sample) => change(sample, gain)));
  /** As a codec leaves it: noise that follows the sound, and is each channel's own. */
  const rounded = (sample) =>
    Math.sign(sample) * (Math.round(60 * Math.abs(sample) ** 0.75) / 60) ** (4 / 3);
  const CASES = [
    [
      "panned, with each channel's own hiss",
      "mono",
      stereo((x, gain) => gain * x + normal() / 500),
    ],
    ["with 1% of noise", "mono", stereo((x) => x * (1 + flat() / 100))],
    ["panned and coarsely coded", "mono", stereo((x, gain) => rounded(gain * x))],
    ["faint hiss", "faint", stereo(() => normal() / 1000)],
  ];

  test.each(CASES)("is known alike by every call: %s", (_, code, channels) => {
    expect(checkSound(channels, { sampleRate })[code]).toBe(true);
    const result = separate(channels);
    expect([result.separated, warningCodes(result)]).toEqual([false, [code]]);
    la.expectClose(result.sources[0], channels[0], 1e-2);

    const codes = [];
    const onWarning = (warning) => codes.push(warning.code);
    const live = separateLive(channels, { sampleRate, mixing: "instantaneous", onWarning });
    expect(codes).toEqual([code]);
    la.expectClose(live[1].subarray(-30_000), channels[1].subarray(-30_000), 1e-6);
  });

  // The Russian sample with gains of 1 and 0.5, through ffmpeg's libopus at 64 kb/s.
  test("is known after Opus has turned its bands", () => {
    const channels = readWav("wasm-tests/fixtures/russian-panned-opus.wav");
    expect(checkSound(channels, { sampleRate })).toEqual({ faint: false, mono: true });
  });

  test("is not a quiet voice, close channels, a weak second talker or a noisy room", async () => {
    const faintVoice = voice.map((sample) => sample / 50 + normal() / 5000);
    expect(await audio.checkSoundAsync([faintVoice], { sampleRate })).toEqual({
      faint: false,
      mono: true,
    });
    const mixed = (...gains) => mix([gains.slice(0, 2), gains.slice(2)], voices);
    const noisy = withNoise(twoOf(room), 10).channels;
    for (const channels of [mixed(1, 0.97, 0.97, 1), mixed(1, 0.03, 0.6, -0.03), noisy])
      expect(checkSound(channels, { sampleRate })).toEqual({ faint: false, mono: false });
  });
});

describe("LiveSeparator, in a room,", () => {
  test("never does much harm, gains after 5 s, and its outputs add up", () => {
    const { channels, truths } = withNoise(twoOf(room), 30);
    const sources = separateLive(channels, { sampleRate, mixing: "room" });
    const gainFrom = (from, to) =>
      meanGain(sources, truths, channels[0], from * sampleRate, to * sampleRate);
    expect(gainFrom(0, 3)).toBeGreaterThan(-0.5);
    expect(gainFrom(5, 6.9)).toBeGreaterThan(12);
    const [from, to] = [sampleRate, sources[0].length];
    expect(siSdr(mix([[1, 1]], sources)[0], channels[0], from, to)).toBeGreaterThan(35);
  });

  test("keeps each talker on one output when one of them moves", () => {
    const stretches = [30, 41].map((angle) => ({ angles: [-40, angle], seconds: 7 }));
    const { channels, truths } = withNoise(twoOf(movingTalkers(voices, stretches, ROOM)), 30);
    const [first] = separateLive(channels, { sampleRate, mixing: "room" });
    const talkersUntil = (end) =>
      truths.map((truth) => siSdr(first, truth, end - 2 * sampleRate, end) > 3);
    expect(talkersUntil(LENGTH)).toContain(true);
    expect(talkersUntil(first.length)).toEqual(talkersUntil(LENGTH));
  });

  test("finds the room in loud noise, and does no harm there", () => {
    const { channels, truths } = withNoise(twoOf(room), 10);
    const sources = separateLive(channels, { sampleRate });
    expect(
      meanGain(sources, truths, channels[0], 4 * sampleRate, 6.9 * sampleRate),
    ).toBeGreaterThan(1);
  });

  describe("with talkers who take turns,", () => {
    /** The share of the power that is on the first output, over those seconds. */
    const shareOfFirst = (sources, from, to) => {
      const [first, second] = sources.map((source) => {
        const part = source.subarray(from * sampleRate, to * sampleRate);
        return la.dot(part, part);
      });
      return first / (first + second);
    };
    const live = (heard) => separateLive(withNoise(twoOf(heard), 30).channels, { sampleRate });

    test("gives a newcomer the free output, and remembers one who is long silent", () => {
      const speaks = (k, second) => k === (second > 6 && second < 25 ? 1 : 0);
      const sources = live(livingRoom(takingTurns(voices, 27, speaks), [-40, 30], ROOM));
      if (shareOfFirst(sources, 4, 6) < 0.5) sources.reverse();
      expect(shareOfFirst(sources, 4, 6)).toBeGreaterThan(0.95);
      expect(shareOfFirst(sources, 7, 9)).toBeLessThan(0.55);
      expect(shareOfFirst(sources, 10, 25)).toBeLessThan(0.05);
      expect(shareOfFirst(sources, 25.3, 26.9)).toBeGreaterThan(0.9);
    });

    test("does not take a lone talker who shifts for a newcomer", () => {
      const stretches = [-40, -29].map((angle) => ({ angles: [angle], seconds: 7 }));
      const sources = live(movingTalkers([voices[1]], stretches, ROOM));
      expect(shareOfFirst(sources, 12, 13.9)).toBeCloseTo(shareOfFirst(sources, 5, 7), 1);
      expect(Math.abs(shareOfFirst(sources, 5, 7) - 0.5)).toBeGreaterThan(0.45);
    });
  });

  test("stays in the room by itself, once it has heard delays", () => {
    const separator = new LiveSeparator({ sampleRate });
    const opening = (signals) => signals.map((signal) => signal.subarray(0, 3 * sampleRate));
    expect(separator.mixing).toBe("instantaneous");
    separator.process(opening(twoOf(room).channels));
    expect(separator.mixing).toBe("room");
    separator.process(
      mix(
        [
          [1, 0.6],
          [0.5, 1],
        ],
        voices,
      ),
    );
    expect(separator.mixing).toBe("room");
    separator.close();
  });

  test.each([4000, 22_050, 44_100, 48_000, 192_000])("lags by 50 ms or less at %i Hz", (rate) => {
    const separator = new LiveSeparator({ sampleRate: rate, mixing: "room" });
    expect(separator.latency / rate).toBeLessThanOrEqual(0.05);
    separator.close();
  });
});
