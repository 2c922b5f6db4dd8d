// How well photographs are denoised, over many cases.
import { denoise } from "linear-factors/image";
import { basename } from "node:path";
import { mean } from "../support/algebra.js";
import { throughCamera } from "../support/camera.js";
import { readPng, samplePath } from "../support/files.js";
import { psnr, withNoise } from "../support/images.js";
import { cameraCrops, photographPaths } from "./inputs.js";
import { markdownTable } from "./timing.js";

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
