import { setAudioSession } from "./sound.ts";

const ADVICE: Record<string, string | undefined> = {
  NotAllowedError:
    "The microphone was refused. Allow it for this site, with the icon beside the address, and try again.",
  NotFoundError: "No microphone was found. Plug one in and try again.",
  OverconstrainedError: "The chosen microphone is no longer connected. Choose another.",
  NotReadableError: "The microphone could not be started. Another program may be using it.",
};

/** Asks for the microphone. If that fails, the error says why, and then what works `instead`. */
export async function requestMicrophone(
  audio: MediaTrackConstraints | true,
  instead: string,
): Promise<MediaStream> {
  if (!isSecureContext) {
    throw new Error(`Browsers offer the microphone only over HTTPS or on localhost. ${instead}`);
  }
  setAudioSession("play-and-record");
  return navigator.mediaDevices.getUserMedia({ audio }).catch((cause: Error) => {
    const advice = ADVICE[cause.name] ?? `The microphone could not be opened (${cause.message}).`;
    throw new Error(`${advice} ${instead}`, { cause });
  });
}
