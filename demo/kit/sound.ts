export interface Sound {
  channels: Float32Array[];
  sampleRate: number;
}

/** Decodes any format that the browser can play, resampled to `sampleRate`. */
export async function decodeSound(file: Blob, sampleRate: number): Promise<Sound> {
  const buffer = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(
    await file.arrayBuffer(),
  );
  return { channels: channelsOf(buffer), sampleRate };
}

export function channelsOf(buffer: AudioBuffer): Float32Array[] {
  return Array.from({ length: buffer.numberOfChannels }, (_, i) => buffer.getChannelData(i));
}

export function toAudioBuffer({ channels, sampleRate }: Sound): AudioBuffer {
  const buffer = new AudioBuffer({
    numberOfChannels: channels.length,
    length: channels[0].length,
    sampleRate,
  });
  channels.forEach((samples, i) => buffer.getChannelData(i).set(samples));
  return buffer;
}

export function duration({ channels, sampleRate }: Sound): number {
  return channels[0].length / sampleRate;
}

/** Tells Safari what the page is about to do. Otherwise an iPhone in silent mode mutes Web Audio. */
export function setAudioSession(type: "auto" | "playback" | "play-and-record"): void {
  const { audioSession } = navigator as { audioSession?: { type: string } };
  if (audioSession) audioSession.type = type;
}
