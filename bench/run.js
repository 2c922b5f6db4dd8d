// The benchmark: `npm run bench -- [section…] [--only=pattern] [--write]`. With no section it runs
// "peers"; "all" runs each. --write puts the tables that docs/performance.md has a place for into it.
import { init } from "linear-factors";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { fail, root, runTool } from "../scripts/lib/shell.js";
import { budgets } from "./budgets.js";
import { ratioChart } from "./chart.js";
import { hasRealData } from "./inputs.js";
import { peakMemory } from "./memory.js";
import { compareWithPeers } from "./peers.js";
import { cameraQuality, denoisingQuality } from "./quality.js";
import { hardRoomQuality, roomQuality } from "./rooms.js";
import { surveyEverywhere } from "./survey.js";
import { threadSpeedups } from "./threads.js";

const { values: flags, positionals } = parseArgs({
  options: { only: { type: "string" }, write: { type: "boolean" } },
  allowPositionals: true,
});

const SECTIONS = {
  peers: () => compareWithPeers(new RegExp(flags.only ?? "", "i")),
  budgets,
  threads: threadSpeedups,
  memory: peakMemory,
  rooms: roomQuality,
  "hard-rooms": hardRoomQuality,
  cameras: cameraQuality,
  denoising: denoisingQuality,
  calls: () => surveyEverywhere(flags.only ?? ""),
};

/** The manual gives the figures. How they stand to our own targets is for the console. */
function withoutTargets(markdown) {
  let kept;
  const lines = markdown.split("\n").map((line) => {
    if (!line.startsWith("|")) {
      kept = undefined;
      return line;
    }
    const cells = line.split("|").slice(1, -1);
    kept ??= cells.map((title, i) => i === 0 || !/^(Target|First call|$)/.test(title.trim()));
    return `|${cells.filter((_, i) => kept[i]).join("|")}|`;
  });
  return lines.join("\n");
}

function writeSection(name, { markdown, rows }) {
  const page = join(root, "docs", "performance.md");
  const place = new RegExp(`(?<=<!-- ${name} -->)[^]*?(?=<!-- end -->)`);
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(place, () => `\n\n${withoutTargets(markdown)}\n\n`),
  );
  runTool("prettier", ["--write", "--log-level", "warn", page]);
  if (rows) writeFileSync(join(root, "docs", "images", "speed.svg"), ratioChart(rows));
}

const names = positionals.includes("all")
  ? Object.keys(SECTIONS)
  : positionals.length > 0
    ? positionals
    : ["peers"];
const unknown = names.find((name) => !(name in SECTIONS));
if (unknown)
  fail(
    `there is no section "${unknown}". Choose from ${Object.keys(SECTIONS).join(", ")} and all.`,
  );
if (flags.write && (flags.only || !hasRealData)) fail("--write needs the real data and every job.");

const { build } = await init({ threads: 1 });
console.log(`${cpus()[0].model}, Node ${process.version}, the ${build} build.`);
if (!hasRealData)
  console.log(
    "LINEAR_FACTORS_DATA is not set, so this runs on the site's samples and on generated data.",
  );
for (const name of names) {
  const section = await SECTIONS[name]();
  console.log(`\n## ${name}\n\n${section.markdown}`);
  if (flags.write) writeSection(name, section);
}
