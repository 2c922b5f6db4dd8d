#include "sparse/coder.h"

#include "linalg/products.h"
#include "runtime/finite.h"
#include "sparse/orthogonal_set.h"

namespace lf {

template <class T>
auto Coder<T>::encode(const View<T>& x) const -> Result {
  const bool gaps = !allFinite<T>(x);
  Rows<T> filled;
  Rows<T> observed;
  if (gaps) {
    filled = x.array().isNaN().select(0, x);
    observed = (!x.array().isNaN()).template cast<T>();
  }
  const View<T> rows = gaps ? View<T>(filled) : x;
  const Rows<T> projections = product<T>(rows, tables_.columns);
  requireNoOverflow(allFinite<T>(projections));

  Codes<T> codes;
  codes.reserve(x.rows(), 16 * x.rows());
  GramSet<T> quick(tables_, rule_);
  std::optional<OrthogonalSet> careful;
  for (Index i = 0; i < x.rows(); ++i) {
    const bool complete = !gaps || observed.row(i).minCoeff() == 1;
    if (quick.solve(rows.row(i).data(), complete ? nullptr : observed.row(i).data(),
                    projections.row(i).data(), codes)) {
      continue;
    }
    if (!careful) {
      const auto atoms = tables_.columns.leftCols(tables_.atomCount).transpose();
      careful.emplace(atoms.template cast<double>(), rule_, kEpsilon<T>);
    }
    const OrthogonalSet::Code code = careful->solve(x.row(i).template cast<double>());
    codes.appendRow(
        std::ssize(code.atoms), [&](Index j) { return code.atoms[j]; }, code.values.data());
    codes.inexactRows += code.exact ? 0 : 1;
  }
  return {std::move(codes)};
}

void warnOfInexactCodes(Report& report, Index inexactRows) {
  if (inexactRows == 0) return;
  report.warn(
      "not-converged",
      text("The atoms are too nearly dependent to give ", inexactRows,
           " of the codes exactly, so those are the best that were found. Raise lambda, or with "
           "OMP allow fewer nonzeros."));
}

template class Coder<float>;
template class Coder<double>;

}  // namespace lf
