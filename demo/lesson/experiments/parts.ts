import { type Matrix, NMF, PCA } from "linear-factors";
import { peak } from "../../kit/numbers.ts";
import { list, squaredDistance } from "../parts/numbers.ts";
import { EXPECT_WARNINGS } from "../parts/simulate.ts";

export interface Decomposition {
  columns: ArrayLike<number>[];
  codes: Matrix;
  rebuilt: Matrix;
  /** The root mean square, per pixel. */
  error: number;
  /** How many pixels of a column, on average, reach a tenth of its strongest. */
  extent: number;
}

function measure(model: PCA | NMF, codes: Matrix, images: Matrix): Decomposition {
  const columns = list(model.nComponents, (j) => model.loadings.column(j));
  const rebuilt = model.inverseTransform(codes);
  const used = columns.flatMap((column) =>
    Array.from(column).filter((w) => Math.abs(w) > peak(column) / 10),
  );
  return {
    columns,
    codes,
    rebuilt,
    error: Math.sqrt(squaredDistance(rebuilt.data, images.data) / images.data.length),
    extent: used.length / columns.length,
  };
}

export async function decompose(
  images: Matrix,
  nComponents: number,
  signal?: AbortSignal,
): Promise<Record<"pca" | "nmf", Decomposition>> {
  const options = { nComponents, signal, ...EXPECT_WARNINGS };
  const [pca, nmf] = [await PCA.fitAsync(images, options), await NMF.fitAsync(images, options)];
  return {
    pca: measure(pca, pca.transform(images), images),
    nmf: measure(nmf, await nmf.transformAsync(images), images),
  };
}
