// How well rooms are separated and photographs denoised, over many cases.
import { separate } from "linear-factors/audio";
import { denoise } from "linear-factors/image";
import { basename } from "node:path";
import { mean } from "../support/algebra.js";
import { throughCamera } from "../support/camera.js";
import { readPng, samplePath } from "../support/files.js";
import { psnr, withNoise } from "../support/images.js";
import { liveGain } from "../support/live.js";
import { cameraCrops, photographPaths, roomScenes, simulatedScenes } from "./inputs.js";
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

export async function cameraQuality() {
  const photograph = readPng(samplePath("chelsea.png"));
  const simulated = async (noise, quality) => [
    `Simulated, noise ${noise}, ${quality ? `JPEG ${quality}` : "no JPEG"}`,
    [await throughCamera(photograph, { noise, quality })],
  ];
  const crops = await cameraCrops();
  const sets = [
    [`${crops.length} crops`, crops],
    await simulated(1, 90),
    await simulated(3, 90),
    await simulated(3),
  ];
  const rows = sets.map(([title, pairs]) => {
    const meanPsnr = (restore) =>
      mean(pairs.map(({ noisy, clean }) => psnr(restore(noisy), clean))).toFixed(2);
    const by = (quality) => meanPsnr((noisy) => denoise(noisy, { quality }).image);
    return [title, meanPsnr((noisy) => noisy), by("fast"), by("best")];
  });
  return { markdown: markdownTable(["Photographs", "Noisy", '"fast"', '"best"'], rows) };
}

export function denoisingQuality() {
  const sigmas = [10, 25, 50];
  const rows = photographPaths().map((path) => {
    const clean = readPng(path);
    const cells = sigmas.map((sigma) => {
      const result = denoise(withNoise(clean, sigma));
      return `${psnr(result.image, clean).toFixed(2)} (${result.sigma.toFixed(1)})`;
    });
    const fast = psnr(denoise(withNoise(clean, 25), { quality: "fast" }).image, clean).toFixed(2);
    return [
      `${basename(path, ".png")}, ${clean.channels === 1 ? "grey" : "colour"}`,
      ...cells,
      fast,
    ];
  });
  return {
    markdown: markdownTable(
      ["Image", ...sigmas.map((sigma) => `σ = ${sigma}`), 'σ = 25, "fast"'],
      rows,
    ),
  };
}
