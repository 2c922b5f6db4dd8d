// The JavaScript peers. Each gives `{ ms, version, result }`, for whichever library is fastest.
import { Matrix } from "linear-factors";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cache } from "../../scripts/lib/environments.js";
import { run, toStandardError } from "../../scripts/lib/shell.js";
import { time } from "../timing.js";

const dependencies = { "@saehrimnir/druidjs": "0.9.0", deepbox: "1.0.0", "ml-pca": "4.1.1" };

function libraries() {
  const folder = join(cache, `javascript-peers-${Object.values(dependencies).join("-")}`);
  const entry = join(folder, "index.js");
  if (!existsSync(entry)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", dependencies }));
    run("npm", ["install", "--ignore-scripts", "--prefix", folder], {
      cwd: folder,
      ...toStandardError,
    });
    const names = {
      mlPca: "ml-pca",
      druid: "@saehrimnir/druidjs",
      ml: "deepbox/ml",
      ndarray: "deepbox/ndarray",
    };
    const lines = Object.entries(names).map(
      ([name, from]) => `export * as ${name} from "${from}";`,
    );
    writeFileSync(entry, lines.join("\n"));
  }
  return import(pathToFileURL(entry));
}

async function fastest(candidates) {
  const runs = [];
  for (const [name, action] of Object.entries(candidates)) {
    runs.push({ ...(await time(action)), version: `${name} ${dependencies[name]}` });
  }
  return runs.reduce((a, b) => (b.ms < a.ms ? b : a));
}

/** The result is the variance along each axis that the library found. */
export async function pca(x, count) {
  const { mlPca, druid, ml, ndarray } = await libraries();
  const rows = x.toArray();
  const [tensor, druidMatrix] = [
    ndarray.tensor(rows, { dtype: "float64" }),
    druid.Matrix.from(rows),
  ];
  const best = await fastest({
    // With many columns, all of ml-pca's exact methods take minutes.
    ...(x.cols < 200 && {
      "ml-pca": () => new mlPca.PCA(rows, { method: "covarianceMatrix" }).getLoadings().to2DArray(),
    }),
    "@saehrimnir/druidjs": () =>
      new druid.PCA(druidMatrix, { d: count }).principal_components().transpose().to2dArray(),
    deepbox: () =>
      new ml.PCA({ nComponents: count, svdSolver: "randomized", randomState: 0 })
        .fit(tensor)
        .components.toArray(),
  });
  const variances = best.result.slice(0, count).map((axis) => {
    const scores = rows.map((row) => row.reduce((sum, value, j) => sum + value * axis[j], 0));
    const mean = scores.reduce((a, b) => a + b) / x.rows;
    return scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / (x.rows - 1);
  });
  return { ...best, result: { variances: Matrix.from(variances) } };
}

export async function fastIca(x) {
  const { ml, ndarray } = await libraries();
  const tensor = ndarray.tensor(x.toArray());
  const best = await fastest({
    deepbox: () => new ml.FastICA({ nComponents: x.cols, randomState: 0 }).fit(tensor),
  });
  // Its transform is affine, so the images of zero and of the unit vectors give the unmixing matrix.
  const probes = Array.from({ length: x.cols + 1 }, (_, i) =>
    Array.from({ length: x.cols }, (_, j) => Number(i === j + 1)),
  );
  const [origin, ...images] = best.result.transform(ndarray.tensor(probes)).toArray();
  const unmixing = Matrix.fromColumns(
    images.map((image) => image.map((value, k) => value - origin[k])),
  );
  return { ...best, result: { unmixing } };
}
