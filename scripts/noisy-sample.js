// Writes the site's sample of camera noise, which is simulated on a clean CC0 photograph.
import { writeFileSync } from "node:fs";
import sharp from "sharp";
import { throughCamera } from "../support/camera.js";
import { samplePath } from "../support/files.js";

// Enlarged, since a camera's lens is softer than this photograph is at its own size.
const scene = sharp(samplePath("chelsea.png")).resize(676);
const { data, info } = await scene.raw().toBuffer({ resolveWithObject: true });
const { jpeg } = await throughCamera({ ...info, data }, { noise: 2.5, quality: 92 });
writeFileSync(samplePath("noisy-cat.jpg"), jpeg);
