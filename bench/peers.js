// Each job beside its peer, at equal quality.
import { echoJobs } from "./jobs/echo.js";
import { gaussianJavascriptJobs, gaussianJobs } from "./jobs/gaussian.js";
import { imageJobs } from "./jobs/images.js";
import { questionnaireJobs } from "./jobs/questionnaires.js";
import { signalJobs } from "./jobs/signals.js";
import { nmfJobs } from "./jobs/nmf.js";
import { autoencoderJobs } from "./jobs/autoencoders.js";
import { pcaJobs } from "./jobs/pca.js";
import { sourceJavascriptJobs, sourceJobs } from "./jobs/sources.js";
import { sparseJobs } from "./jobs/sparse.js";
import { formatMs, markdownTable, time } from "./timing.js";

const JOBS = [
  ...sourceJobs,
  ...echoJobs,
  ...signalJobs,
  ...sparseJobs,
  ...nmfJobs,
  ...autoencoderJobs,
  ...imageJobs,
  ...gaussianJobs,
  ...pcaJobs,
  ...questionnaireJobs,
  ...gaussianJavascriptJobs,
  ...sourceJavascriptJobs,
];

const formatQuality = (value) =>
  Math.abs(value) < 1e-3 ? value.toExponential(1) : value.toPrecision(6);

function verdict({ target, ratio, isEqual }) {
  if (!isEqual) return "**quality short**";
  if (target === undefined) return "no target";
  return ratio >= target ? `met (${target}×)` : `**missed** (${target}×)`;
}

const cellsOf = (row) => [
  row.title,
  formatMs(row.ms),
  formatMs(row.coldMs),
  row.peer,
  formatMs(row.peerMs),
  `${row.ratio.toPrecision(3)}×`,
  verdict(row),
  `${row.measure}: ${row.qualities.map(formatQuality).join(" / ")}`,
];

export async function compareWithPeers(filter) {
  const rows = [];
  for (const { title, target, measure, lacks, prepare } of JOBS.filter((job) =>
    filter.test(job.title),
  )) {
    const missing = lacks?.();
    if (missing) {
      console.error(`Skipped "${title}": it needs ${missing}.`);
      continue;
    }
    const job = await prepare();
    const ours = await time(job.ours);
    const peer = await job.peer();
    const qualities = [ours, peer].map(({ result }) => job.quality(result));
    const { ms, coldMs } = ours;
    const isEqual = job.suffices(...qualities);
    rows.push({
      title,
      target,
      measure,
      ms,
      coldMs,
      peer: peer.version,
      peerMs: peer.ms,
      ratio: peer.ms / ms,
      qualities,
      isEqual,
    });
    console.error(cellsOf(rows.at(-1)).join(" | "));
  }
  const header = [
    "Job",
    "Ours",
    "First call",
    "Peer",
    "Peer's time",
    "Ratio",
    "Target",
    "Quality, ours / peer's",
  ];
  return { rows, markdown: markdownTable(header, rows.map(cellsOf)) };
}
