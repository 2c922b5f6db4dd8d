import { atLevel, weightedSum } from "../kit/signal.ts";
import { type Sound, toAudioBuffer } from "../kit/sound.ts";
import { bundledVoice } from "../samples/bundled-voice.ts";
import { VOICES } from "../samples/index.ts";

type Position = [x: number, y: number, z: number];

export const ROOM_RATE = 16_000;
const SPEED_OF_SOUND = 343;
const ROOM: Position = [5, 4, 2.7];
/** The share of a wave's pressure that a wall returns. */
const REFLECTION = 0.7;
const RESPONSE_SECONDS = 0.25;
const SINC_RADIUS = 8;
const MICROPHONES: Position[] = [
  [2.34, 1.7, 1.2],
  [2.46, 1.7, 1.2],
];
const TALKERS = [
  { sample: VOICES.english, position: [1.7, 2.4, 1.3] as Position },
  { sample: VOICES.russian, position: [3.05, 2.5, 1.25] as Position },
];
const LOUDSPEAKER: Position = [2.6, 1.95, 1.1];
/** The time that a computer takes to play a sound and to record one. */
const LATENCY_SECONDS = 0.12;

export const LOUDSPEAKER_DESCRIPTION =
  "A simulated room: a talker, a loudspeaker and one microphone";

export const ROOM_DESCRIPTION =
  "A simulated room: 5 × 4 m, with two talkers 1 m from microphones 12 cm apart";

/** Along one axis, each mirror image's offset from the microphone and its gain after the walls. */
function images(
  axis: number,
  talker: Position,
  microphone: Position,
): { offset: number; gain: number }[] {
  const width = ROOM[axis];
  const most = Math.ceil((RESPONSE_SECONDS * SPEED_OF_SOUND) / width);
  return Array.from({ length: 2 * most + 1 }, (_, i) => {
    const bounces = i - most;
    const inside = bounces % 2 === 0 ? talker[axis] : width - talker[axis];
    return {
      offset: bounces * width + inside - microphone[axis],
      gain: REFLECTION ** Math.abs(bounces),
    };
  });
}

/** The impulse response of a box-shaped room, by the image method (Allen and Berkley, 1979). */
function impulseResponse(talker: Position, microphone: Position): Float32Array {
  const response = new Float32Array(RESPONSE_SECONDS * ROOM_RATE);
  const [xs, ys, zs] = [0, 1, 2].map((axis) => images(axis, talker, microphone));
  for (const x of xs) {
    for (const y of ys) {
      for (const z of zs) {
        const distance = Math.hypot(x.offset, y.offset, z.offset);
        const gain = (x.gain * y.gain * z.gain) / distance;
        if (gain > 1e-5) addPulse(response, (distance / SPEED_OF_SOUND) * ROOM_RATE, gain);
      }
    }
  }
  return response;
}

/** A windowed sinc: a delay falls between samples, and its fraction tells the direction. */
function addPulse(response: Float32Array, delay: number, gain: number): void {
  const end = Math.min(response.length, delay + SINC_RADIUS);
  for (let t = Math.ceil(delay - SINC_RADIUS); t < end; t++) {
    const phase = Math.PI * (t - delay);
    const sinc = phase === 0 ? 1 : Math.sin(phase) / phase;
    response[t] += gain * sinc * Math.cos(phase / (2 * SINC_RADIUS)) ** 2;
  }
}

async function convolve(signal: Float32Array, response: Float32Array): Promise<Float32Array> {
  const context = new OfflineAudioContext(1, signal.length, ROOM_RATE);
  const toBuffer = (samples: Float32Array) =>
    toAudioBuffer({ channels: [samples], sampleRate: ROOM_RATE });
  const source = new AudioBufferSourceNode(context, { buffer: toBuffer(signal) });
  const room = new ConvolverNode(context, {
    disableNormalization: true,
    buffer: toBuffer(response),
  });
  source.connect(room).connect(context.destination);
  source.start();
  return (await context.startRendering()).getChannelData(0);
}

/** Two bundled voices as two microphones hear them, and each voice alone at the first microphone. */
export async function simulateRoom(): Promise<{ sound: Sound; truth: Float32Array[] }> {
  const heard = await Promise.all(
    TALKERS.map(async ({ sample, position }) => {
      const voice = await bundledVoice(sample, ROOM_RATE);
      return Promise.all(
        MICROPHONES.map((microphone) => convolve(voice, impulseResponse(position, microphone))),
      );
    }),
  );
  const atMicrophone = (index: number) => heard.map((talker) => talker[index]);
  const channels = MICROPHONES.map((_, index) => weightedSum(atMicrophone(index), [1, 1]));
  return { sound: { channels, sampleRate: ROOM_RATE }, truth: atMicrophone(0) };
}

/** A bundled voice and a loudspeaker, as one microphone hears them. */
export async function simulateLoudspeaker(played: Float32Array): Promise<Float32Array> {
  const [{ sample, position }] = TALKERS;
  const voice = await bundledVoice(sample, ROOM_RATE);
  const late = new Float32Array(played.length + LATENCY_SECONDS * ROOM_RATE);
  late.set(played, LATENCY_SECONDS * ROOM_RATE);
  // The talker joins in after a second and a half.
  const talk = new Float32Array(late.length);
  talk.subarray(1.5 * ROOM_RATE).set(voice.subarray(0, Math.max(0, talk.length - 1.5 * ROOM_RATE)));
  const [talker, echo] = await Promise.all([
    convolve(talk, impulseResponse(position, MICROPHONES[0])),
    convolve(late, impulseResponse(LOUDSPEAKER, MICROPHONES[0])),
  ]);
  return weightedSum([talker, atLevel(echo, 0.1)], [0.5, 1]);
}
