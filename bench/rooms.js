// How well rooms are separated, recorded and live, over many scenes.
import { separate } from "linear-factors/audio";
import { mean } from "../support/algebra.js";
import { dataPath, filesIn, readVoices } from "../support/files.js";
import { liveGain } from "../support/live.js";
import { degreesFor, livingRoom, movingTalkers, takingTurns, withNoise } from "../support/rooms.js";
import { meanGain } from "../support/signals.js";
import { hasRealData, roomScenes, simulatedScenes, voices } from "./inputs.js";
import { gainIn, roomPeer } from "./jobs/sources.js";
import { markdownTable } from "./timing.js";

const sampleRate = 16_000;
const summary = (gains) =>
  `${mean(gains).toFixed(1)} (worst ${Math.min(...gains).toFixed(1)}; ${gains.filter((gain) => gain < 6).length} under 6)`;

export function roomQuality() {
  const manySettings = ["ilrma", "auxiva"].flatMap((method) =>
    [2048, 4096, 8192].map((frame) => ({ method, frame })),
  );
  const sets = [
    ["Office, 60 scenes", roomScenes(60), [{ method: "ilrma", frame: 4096 }]],
    [
      "Simulated, 5 cm apart, RT60 0.3 s, 6 scenes",
      simulatedScenes(6, { spacing: 0.05, rt60: 0.3 }),
      manySettings,
    ],
    [
      "Simulated, 5 cm apart, RT60 0.12 s, 6 scenes",
      simulatedScenes(6, { spacing: 0.05, rt60: 0.12 }),
      manySettings,
    ],
  ];
  const rows = sets.map(([title, scenes, settings]) => {
    const peers = settings.map((setting) => ({
      setting,
      gains: scenes.map((scene) =>
        gainIn(scene, roomPeer(scene, { ...setting, once: true }).result.sources),
      ),
    }));
    const { setting, gains } = peers.reduce((a, b) => (mean(b.gains) > mean(a.gains) ? b : a));
    const ours = scenes.map((scene) =>
      gainIn(scene, separate(scene.channels, { sampleRate }).sources),
    );
    return [
      title,
      summary(ours),
      summary(gains),
      `${setting.method}, ${setting.frame}`,
      mean(scenes.map(liveGain)).toFixed(1),
    ];
  });
  return {
    markdown: markdownTable(
      ["Scenes", "`separate`", "pyroomacoustics", "Its method and frame", "Live, after 5 s"],
      rows,
    ),
  };
}

const LENGTH = 13 * sampleRate;
const ANGLES = [
  [-40, 30],
  [-15, 55],
  [-60, 5],
  [-40, 55],
];

function recordedGain({ channels, truths }) {
  const { sources } = separate(channels, { sampleRate, nSources: 2, onWarning() {} });
  return meanGain(sources, truths, channels[0]);
}

/** The gain if the moves were known, and each still stretch were separated alone. */
function gainByStretches({ channels, truths, bounds }) {
  const joined = truths.map((truth) => new Float32Array(truth.length));
  bounds.slice(1).forEach((end, i) => {
    const cut = (signal) => signal.subarray(bounds[i], end);
    const { sources } = separate(channels.map(cut), { sampleRate, onWarning() {} });
    const [first, second] = sources.map((one) =>
      meanGain([one], [cut(truths[0])], cut(channels[0])),
    );
    if (second > first) sources.reverse();
    sources.forEach((source, k) => joined[k].set(source, bounds[i]));
  });
  return meanGain(joined, truths, channels[0]);
}

/** A living room with microphones 7 cm apart, and noise 30 dB down unless stated. */
export function hardRoomQuality() {
  const talkers = voices(10, LENGTH);
  const pairs = [0, 1, 7, 9].map((first, i) => [talkers[first], talkers[[5, 2, 8, 3][i]]]);
  const inRoom = (sources, options) => sources.map((two, i) => livingRoom(two, ANGLES[i], options));
  const noisy = (scenes, decibels = 30) => scenes.map((one, i) => withNoise(one, decibels, i + 1));
  const withFour = inRoom(pairs, { channels: 4 });
  const first = (count) =>
    withFour.map((scene) => ({ ...scene, channels: scene.channels.slice(0, count) }));
  const step = degreesFor(0.2);
  const moving = noisy(
    ANGLES.map(([a, b], i) =>
      movingTalkers(pairs[i], [
        { seconds: 10, angles: [a, b] },
        { seconds: 8, angles: [a + step, b] },
        { seconds: 11, angles: [a + step, b - step] },
      ]),
    ),
  );
  const inTurns = (seconds, turns) => {
    const speaks = (k, second) => Math.floor(second / seconds) % 2 === k;
    return noisy(inRoom(pairs.map((two) => takingTurns(two, turns * seconds, speaks))));
  };
  const sets = [
    ["Two voices", noisy(first(2)), true],
    ["RT60 0.5 s", noisy(inRoom(pairs, { rt60: 0.5 })), true],
    ["Noise 20 dB down", noisy(first(2), 20), true],
    ["Noise 10 dB down", noisy(first(2), 10), true],
    ["Three microphones", noisy(first(3))],
    ["Four microphones", noisy(first(4))],
    ["Talkers who shift 20 cm", moving, true],
    ["Eight turns of 3 s", inTurns(3, 8), true],
    ["Four turns of 20 s", inTurns(20, 4), true],
    ["One turn of 6 s each", inTurns(6, 2), true],
  ];
  if (hasRealData) {
    const music = readVoices(filesIn(dataPath("speech"), /^music/), LENGTH);
    const withMusic = ANGLES.map((_, i) => [talkers[2 * i + 1], music[i % 2]]);
    sets.push(["A voice and music", noisy(inRoom(withMusic)), true]);
  }
  const cell = (gains) => `${mean(gains).toFixed(1)} (worst ${Math.min(...gains).toFixed(1)})`;
  const rows = sets.map(([title, scenes, isLive]) => [
    title,
    cell(scenes.map(recordedGain)),
    isLive ? cell(scenes.map(liveGain)) : "",
    scenes === moving ? cell(scenes.map(gainByStretches)) : "",
  ]);
  const heads = ["Scenes, 4 of each", "`separate`", "Live, after 5 s", "Each still stretch alone"];
  return { markdown: markdownTable(heads, rows) };
}
