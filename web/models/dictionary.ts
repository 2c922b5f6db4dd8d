// What the models with sparse codes share.
import { isObject, isSingle, requireRoom } from "../data/arrays.js";
import type { Matrix } from "../data/matrix.js";
import { requireCompressedRows, type CompressedRows } from "../data/sparse-matrix.js";
import { requireColumns, type RowsLike } from "../data/table.js";
import { run } from "../engine/job.js";
import { LINEAR_DECODER } from "./kind.js";
import { LinearModel } from "./model.js";

/** @internal */
export const DICTIONARY_DECODERS = {
  inverseTransform: LINEAR_DECODER,
  inverseTransformSparse: { binding: "sparseDecode" },
};

/** A model whose `transform` gives a `SparseMatrix`. */
export abstract class DictionaryModel extends LinearModel {
  /** W h + b for each code h, sparse or dense. */
  override inverseTransform(codes: CompressedRows | RowsLike): Matrix {
    if (!isObject(codes) || !("rowOffsets" in codes))
      return super.inverseTransform(codes as RowsLike);
    const sparse = codes as unknown as CompressedRows;
    requireCompressedRows(sparse);
    requireColumns(
      { cols: sparse.cols, featureNames: undefined },
      this.nComponents,
      undefined,
      "h in this model",
    );
    const single = isSingle(sparse.values);
    requireRoom(sparse.rows, this.mean.length, single, "A result");
    return run(this.inFeatures(this.methodJob("inverseTransformSparse", {}, { codes, single })));
  }
}
