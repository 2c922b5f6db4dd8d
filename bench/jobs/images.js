// Denoising and inpainting. gaussian.js describes the form of a job.
import { denoise, inpaint } from "linear-factors/image";
import { erased, psnr, randomMask, withNoise } from "../../support/images.js";
import { cameraPhotograph, testImage } from "../inputs.js";
import { asMatrix, python } from "../peers/native.js";

const judgedBy = (clean) => ({
  quality: ({ image }) => psnr(image, clean),
  suffices: (ours, theirs) => ours >= theirs,
});

/** OpenCV estimates no noise, so it gets the best of three strengths. */
function openCv(noisy, clean) {
  const image = asMatrix({ ...noisy, width: 3 * noisy.width });
  return [3, 5, 8]
    .map((strength) => python("opencv_nl_means", { image, strength }))
    .reduce((a, b) => (psnr(b.result.image, clean) > psnr(a.result.image, clean) ? b : a));
}

const cameraJob = (quality, target) => ({
  title: `Denoising a camera's megapixel, "${quality}"`,
  target,
  measure: "PSNR, dB",
  async prepare() {
    const { noisy, clean } = await cameraPhotograph();
    return {
      ours: () => denoise(noisy, { quality }),
      peer: () => openCv(noisy, clean),
      ...judgedBy(clean),
    };
  },
});

const greyJob = (title, damage) => ({
  title,
  measure: "PSNR, dB",
  prepare() {
    const clean = testImage();
    return { ...damage(clean), ...judgedBy(clean) };
  },
});

export const imageJobs = [
  cameraJob("fast", 2),
  cameraJob("best", 0.3),
  greyJob("Denoising, 512 × 512, σ = 25 (against non-local means)", (clean) => {
    const noisy = withNoise(clean, 25);
    return {
      ours: () => denoise(noisy),
      peer: () => python("nl_means", { image: asMatrix(noisy), sigma: 25 }),
    };
  }),
  greyJob("Inpainting, 512 × 512, half missing (against biharmonic)", (clean) => {
    const mask = randomMask(clean, 0.5);
    const damaged = erased(clean, mask, 0);
    return {
      ours: () => inpaint(damaged, mask),
      peer: () =>
        python("biharmonic", {
          image: asMatrix(damaged),
          mask: asMatrix({ ...clean, data: mask }),
        }),
    };
  }),
];
