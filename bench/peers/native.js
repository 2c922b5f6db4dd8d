// Runs a Python or R peer in its own process, on one thread and on the same data.
import { Matrix } from "linear-factors";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { environment } from "../../scripts/lib/environments.js";
import { findProgram } from "../../scripts/lib/shell.js";

const HEADER_BYTES = 128;

function writeNpy(path, { data, rows, cols }) {
  const header = `{'descr': '<f${data.BYTES_PER_ELEMENT}', 'fortran_order': False, 'shape': (${rows}, ${cols}), }`;
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1");
  writeFileSync(
    path,
    Buffer.concat([start, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]),
  );
}

function readNpy(path) {
  const bytes = readFileSync(path);
  const [rows, cols] = /\((\d+), (\d+)\)/
    .exec(bytes.toString("latin1", 0, HEADER_BYTES))
    .slice(1)
    .map(Number);
  return new Matrix({
    data: new Float64Array(new Uint8Array(bytes.subarray(HEADER_BYTES)).buffer),
    rows,
    cols,
  });
}

function runPeer(program, script, task, inputs) {
  const folder = mkdtempSync(join(tmpdir(), "linear-factors-peer-"));
  try {
    const settings = {};
    for (const [name, value] of Object.entries(inputs)) {
      if (value.data) writeNpy(join(folder, `${name}.npy`), value);
      else settings[name] = value;
    }
    const env = {
      ...process.env,
      OMP_NUM_THREADS: "1",
      OPENBLAS_NUM_THREADS: "1",
      PYTHONDONTWRITEBYTECODE: "1",
    };
    // OpenBLAS is left to choose its fastest kernels.
    delete env.OPENBLAS_CORETYPE;
    delete env.OPENBLAS_L2_SIZE;
    const path = fileURLToPath(new URL(script, import.meta.url));
    const { status, stdout, stderr } = spawnSync(
      program,
      [path, task, folder, JSON.stringify(settings)],
      {
        env,
        encoding: "utf8",
      },
    );
    if (status !== 0) throw new Error(`The peer for ${task} failed: ${stderr}`);
    const results = readdirSync(folder).filter((name) => name.startsWith("result-"));
    const arrays = results.map((name) => [name.slice(7, -4), readNpy(join(folder, name))]);
    return { ...JSON.parse(stdout), result: Object.fromEntries(arrays) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A grey image, or its mask, in the form that a peer takes. */
export const asMatrix = ({ data, width, height }) => ({
  data: Float32Array.from(data),
  rows: height,
  cols: width,
});

const peerProgram = (name) => join(environment("peers"), "bin", name);

/** Each gives `{ ms, version, result }`. */
export const python = (task, inputs) =>
  runPeer(peerProgram("python"), "python_peers.py", task, inputs);
export const r = (task, inputs) => runPeer(peerProgram("Rscript"), "r_peers.R", task, inputs);
export const torch = (task, inputs) =>
  runPeer(join(environment("torch"), "bin", "python"), "python_peers.py", task, inputs);

/** pcaMethods is not on conda-forge, so it runs in the system's R. */
export const systemR = (task, inputs) => runPeer(findProgram("Rscript"), "r_peers.R", task, inputs);
