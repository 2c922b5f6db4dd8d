import { select, setOptions } from "../kit/controls.ts";
import { requestMicrophone } from "../kit/microphone.ts";
import { setAudioSession } from "../kit/sound.ts";
import { forVisitors } from "../kit/wording.ts";

const WITHOUT_MICROPHONE = "The bundled voices and your own files work without one.";

export interface OpenOptions {
  /** Asks for two channels. */
  stereo: boolean;
  /** Releases the microphone. */
  signal: AbortSignal;
  /** Called if the device goes away while it is open, or another that is chosen will not open. */
  onLost: (message: string) => void;
}

/** An audio context that lasts until `signal` aborts. Call it from a click. */
export function startContext(signal: AbortSignal): AudioContext {
  setAudioSession("playback");
  const context = new AudioContext();
  signal.addEventListener("abort", () => void context.close());
  return context;
}

/** The visitor's choice of input device, and the way to open it. */
export class Microphone {
  private readonly devices = select<string>({ label: "Microphone", options: { "": "Default" } });
  readonly picker = this.devices.element;

  constructor() {
    if (!isSecureContext) return;
    navigator.mediaDevices.addEventListener("devicechange", () => void this.listDevices());
    void this.listDevices();
  }

  /** The node follows the visitor's choice, for as long as it is open. */
  async open(context: AudioContext, options: OpenOptions): Promise<AudioNode> {
    const { signal, onLost } = options;
    const node = new GainNode(context);
    let device = new AbortController();
    const connect = () => this.connect(context, node, { ...options, signal: device.signal });
    const change = () => {
      device.abort();
      const own = (device = new AbortController());
      connect().catch((error) => own.signal.aborted || onLost(forVisitors(error)));
    };
    signal.addEventListener("abort", () => device.abort());
    await connect();
    this.devices.input.addEventListener("change", change, { signal });
    return node;
  }

  private async connect(context: AudioContext, to: AudioNode, options: OpenOptions): Promise<void> {
    const { stereo, signal, onLost } = options;
    const stream = await this.request(stereo);
    const [track] = stream.getAudioTracks();
    // The visitor may have stopped while the browser was asking for permission.
    if (signal.aborted) track.stop();
    signal.throwIfAborted();
    signal.addEventListener("abort", () => track.stop());
    track.addEventListener("ended", () => onLost("The microphone was disconnected."));
    void this.listDevices(); // their names are secret until permission is given
    const source = context.createMediaStreamSource(stream);
    source.connect(to);
    signal.addEventListener("abort", () => source.disconnect());
  }

  private request(stereo: boolean): Promise<MediaStream> {
    // Each of the browser's three kinds of processing turns stereo into mono, and hides an echo's path.
    const audio: MediaTrackConstraints = {
      deviceId: this.devices.value ? { exact: this.devices.value } : undefined,
      channelCount: stereo ? 2 : 1,
      echoCancellation: false,
      noiseSuppression: false,
      autoGainControl: false,
    };
    return requestMicrophone(audio, WITHOUT_MICROPHONE);
  }

  private async listDevices(): Promise<void> {
    const inputs = (await navigator.mediaDevices.enumerateDevices()).filter(
      ({ kind, label, deviceId }) => kind === "audioinput" && label && deviceId !== "default",
    );
    const options = inputs.map(({ deviceId, label }): [string, string] => [deviceId, label]);
    setOptions(this.devices, [["", "Default"], ...options], this.devices.value);
  }
}
