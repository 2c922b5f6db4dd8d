#include "bindings/batches.h"
#include "bindings/sparse_rows.h"
#include "nmf/fit.h"
#include "runtime/finite.h"

namespace lf::js {

template <>
struct Choices<NmfLoss> {
  static constexpr auto kOption = "loss";
  static constexpr std::array kNames{"squared", "poisson"};
};

template <>
struct Choices<NmfStart> {
  static constexpr auto kOption = "start";
  static constexpr std::array kNames{"svd", "random"};
};

template <>
struct Shape<NmfOptions> {
  static void fields(auto& it, const auto& visit) {
    visit("nComponents", it.nComponents);
    visit("loss", it.loss);
    visit("lambda", it.lambda);
    visit("start", it.start);
    visit("initialLoadings", it.initialLoadings);
    visit("maxIterations", it.stopping.maxIterations);
    visit("tolerance", it.stopping.tolerance);
    visit("seed", it.seed);
  }
};

template <>
struct Shape<Nmf> {
  static void fields(auto& it, const auto& visit) {
    visit("loadings", it.loadings);
    visit("mean", it.mean);
    visit("loss", it.loss);
    visit("lambda", it.lambda);
  }
};

namespace {

NonnegativeTable tableIn(const Request& request) {
  const bool single = request.get<bool>("single");
  if (hasSparseRows(request)) {
    return single ? NonnegativeTable(readSparseRows<float>(request))
                  : NonnegativeTable(readSparseRows<double>(request));
  }
  return single ? NonnegativeTable(request.get<Rows<float>>("x"))
                : NonnegativeTable(request.get<Matrix>("x"));
}

val nmfFit(const Request& request) {
  return write(fitNmf(tableIn(request), request.options<NmfOptions>(), request.observer<Nmf>()));
}

enum class Wanted : std::uint8_t { kScores, kFilledRows, kObjective };

/// Codes the rows, in doubles, and gives `{ value, report }`.
val codeRows(const Request& request, Wanted wanted) {
  const auto model = request.get<Nmf>("model");
  const Blocks batches = batchesOf(request, model.loadings.rows());
  val value;
  double objective = 0;
  Index inexactRows = 0;
  const auto keep = [&](const NmfCodes& codes, const Matrix& rows, Index first) {
    objective += codes.objective;
    inexactRows += codes.inexactRows;
    if (wanted == Wanted::kObjective) return;
    if (!request.get<bool>("single")) return place(value, rows, first, batches.total);
    const Rows<float> floats = rows.cast<float>();
    requireNoOverflow(allFinite<float>(floats));
    place(value, floats, first, batches.total);
  };
  if (hasSparseRows(request)) {
    const NmfCodes codes = model.encode(readSparseRows<double>(request));
    keep(codes, codes.scores, 0);
  } else {
    forEachBatch<double>(request, batches, [&](Matrix& x, Index first) {
      const NmfCodes codes = model.encode(x);
      if (wanted == Wanted::kFilledRows) model.fillGaps(x, codes.scores);
      keep(codes, wanted == Wanted::kFilledRows ? x : codes.scores, first);
    });
  }
  if (wanted == Wanted::kObjective) {
    requireRows(static_cast<double>(batches.total), 1, "objective");
    requireNoOverflow(std::isfinite(objective));
    value = write(objective / static_cast<double>(batches.total));
  }
  Report report;
  if (inexactRows > 0) {
    report.warn("not-converged", text("The components are too nearly dependent to give ",
                                      inexactRows, " of the codes exactly. Lower nComponents."));
  }
  val result = val::object();
  writeProperty(result, "value", value);
  writeProperty(result, "report", report);
  return result;
}

val nmfTransform(const Request& request) { return codeRows(request, Wanted::kScores); }
val nmfImpute(const Request& request) { return codeRows(request, Wanted::kFilledRows); }
val nmfObjective(const Request& request) { return codeRows(request, Wanted::kObjective); }

EMSCRIPTEN_BINDINGS(nmf) {
  expose<nmfFit>("nmfFit");
  expose<nmfTransform>("nmfTransform");
  expose<nmfImpute>("nmfImpute");
  expose<nmfObjective>("nmfObjective");
}

}  // namespace
}  // namespace lf::js
