// A loudspeaker's echo, 6 dB above a talker who never stops. gaussian.js describes the form of a job.
import { removeEcho } from "linear-factors/audio";
import { hasSpeex } from "../../scripts/lib/system-packages.js";
import * as echo from "../../support/echo.js";
import { babble } from "../../support/signals.js";
import { hasRealData } from "../inputs.js";
import { python } from "../peers/native.js";

const RATE = 16_000;
const SECONDS = 13;

function sceneOf(kind, options) {
  if (hasRealData) return echo.officeEchoScenes(kind, 1, options)[0];
  const [talker, played] = [1, 2].map((seed) => babble(SECONDS * RATE, RATE, seed));
  const responses = [1, 2].map((seed) => echo.sparseResponse(RATE, seed));
  return echo.echoScene(talker, played, responses, options);
}

const atRate = (samples, sampleRate) =>
  echo.resampled(samples, SECONDS * sampleRate, (i) => (i * RATE) / sampleRate);
const asRow = (data) => ({ data, rows: 1, cols: data.length });

const echoJob = (kind, least, { sampleRate = RATE, clipping } = {}) => ({
  title: `Echo of ${kind}${clipping ? ", clipped" : ""}, ${SECONDS} s at ${sampleRate / 1000} kHz`,
  measure: "SI-SDR gain, dB",
  lacks: () => (hasSpeex() ? undefined : "SpeexDSP (in Debian, libspeexdsp1)"),
  prepare() {
    const sounds = Object.entries(sceneOf(kind, { clipping }));
    const scene = Object.fromEntries(sounds.map(([name, one]) => [name, atRate(one, sampleRate)]));
    const { recording, played } = scene;
    const inputs = { recording: asRow(recording), played: asRow(played), rate: sampleRate };
    return {
      ours: () => removeEcho(recording, played, { sampleRate }),
      peer: () => ({ ...python("speex", inputs), version: "SpeexDSP, two passes" }),
      quality: ({ sound }) => echo.echoGain(scene, sound.data ?? sound),
      suffices: (ours, theirs) => ours >= Math.max(theirs, hasRealData ? least : 0),
    };
  },
});

export const echoJobs = [
  echoJob("voice", 32),
  echoJob("music", 34),
  echoJob("voice", 26, { clipping: 6.7 }),
  echoJob("music", 30, { clipping: 6.7 }),
  // 50 times real time is 260 ms.
  echoJob("voice", 32, { sampleRate: 48_000 }),
];
