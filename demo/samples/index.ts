/** The bundled samples. CREDITS.md gives their sources and licences. */
export interface Sample {
  name: string;
  url: string;
}

const sample = (name: string, url: URL): Sample => ({ name, url: url.href });

/** 16 kHz mono WAV, 8 s each. */
export const VOICES = {
  english: sample("English reader", new URL("./english.wav", import.meta.url)),
  russian: sample("Russian announcer", new URL("./russian.wav", import.meta.url)),
  italian: sample("Italian announcer", new URL("./italian.wav", import.meta.url)),
};

/** PNG. The camera and the grass are grey, 512 × 512; the cat is in colour, 451 × 300. */
export const PHOTOGRAPHS = {
  camera: sample("Camera", new URL("./camera.png", import.meta.url)),
  cat: sample("Cat", new URL("./chelsea.png", import.meta.url)),
  grass: sample("Grass", new URL("./grass.png", import.meta.url)),
};

/** JPEG: the cat, with the simulated noise of a camera in poor light. */
export const NOISY_PHOTOGRAPH = sample("Noisy cat", new URL("./noisy-cat.jpg", import.meta.url));

/** CSV with a header row. The last column is the class. */
export const TABLES = {
  iris: sample("Iris", new URL("./iris.csv", import.meta.url)),
  wine: sample("Wine", new URL("./wine.csv", import.meta.url)),
  digits: sample("Digits", new URL("./digits.csv", import.meta.url)),
};
