// A tune for the loudspeaker, made by oscillators.

const BEAT_SECONDS = 0.22;
/** Semitones above middle C: C, G, A minor, F, C, F, G and C. */
const CHORDS = [
  [0, 4, 7],
  [-1, 2, 7],
  [-3, 0, 4],
  [-3, 0, 5],
  [0, 4, 7],
  [0, 5, 9],
  [2, 7, 11],
  [4, 7, 12],
];
const ROOTS = [-12, -17, -15, -19, -12, -19, -17, -12];
/** Which note of the chord each beat plucks, counting on into the next octave. */
const PATTERN = [0, 2, 3, 1, 4, 2, 5, 3];

export async function synthesizeMusic(sampleRate: number): Promise<Float32Array> {
  const seconds = CHORDS.length * PATTERN.length * BEAT_SECONDS + 0.5;
  const context = new OfflineAudioContext(1, Math.round(seconds * sampleRate), sampleRate);

  function pluck(semitones: number, beat: number, beats: number): void {
    const [start, length] = [beat * BEAT_SECONDS, beats * BEAT_SECONDS];
    const frequency = 261.63 * 2 ** (semitones / 12);
    const string = new OscillatorNode(context, { type: "sawtooth", frequency });
    const tone = new BiquadFilterNode(context, { frequency: Math.min(3500, 7 * frequency) });
    const level = new GainNode(context, { gain: 0 });
    level.gain.setTargetAtTime(0.2, start, 0.002).setTargetAtTime(0, start + 0.01, length / 6);
    string.connect(tone).connect(level).connect(context.destination);
    string.start(start);
    string.stop(start + length);
  }

  CHORDS.forEach((chord, bar) => {
    const first = bar * PATTERN.length;
    for (const beat of [0, 4]) pluck(ROOTS[bar], first + beat, 6);
    PATTERN.forEach((step, beat) => pluck(chord[step % 3] + (step < 3 ? 0 : 12), first + beat, 4));
  });
  return (await context.startRendering()).getChannelData(0);
}
