#include "nmf/start.h"

#include "linalg/subspace.h"
#include "linalg/transpose.h"

namespace lf {
namespace {

Index componentCount(const NonnegativeTable& table, const NmfOptions& options) {
  const Index rows = table.count(Side::kRows);
  const Index cols = table.count(Side::kColumns);
  requireFeatures(options.initialLoadings, cols);
  const Index k =
      options.initialLoadings
          ? options.initialLoadings->cols()
          : options.nComponents.value_or(std::clamp<Index>(std::min(rows, cols) / 2, 1, 10));
  if (k > 1024 || static_cast<double>(k) * (static_cast<double>(rows) + cols) > 5e7) {
    refuse("too-large", k,
           " components are past the limit of 1024, or of 50 million "
           "entries in W and the codes. Lower nComponents.");
  }
  return k;
}

/// The length of the positive part of sign · v.
double positiveLength(const Matrix& vectors, Index c, double sign) {
  double squares = 0;
  for (Index j = 0; j < vectors.cols(); ++j) squares += square(std::max(sign * vectors(c, j), 0.0));
  return std::sqrt(squares);
}

/// Row c of `factor` becomes that part times `gain`, on a low floor.
void takePositivePart(Matrix& factor, const Matrix& vectors, Index c, double gain) {
  constexpr double kFloor = 0.01;
  double sum = 0;
  for (Index j = 0; j < factor.cols(); ++j)
    sum += factor(c, j) = std::max(gain * vectors(c, j), 0.0);
  for (Index j = 0; j < factor.cols(); ++j)
    factor(c, j) += kFloor * sum / static_cast<double>(factor.cols());
}

/// Each pair of singular vectors gives its larger nonnegative part (Boutsidis and Gallopoulos
/// 2008). Components past the table's rank stay as they are.
void takeFromSingularVectors(Factors& factors, const NonnegativeTable& table) {
  const bool isWide = table.count(Side::kRows) < table.count(Side::kColumns);
  const Side shorter = isWide ? Side::kRows : Side::kColumns;
  const auto times = [&](Side side, const Matrix& vectors) -> Matrix {
    return table.times<float>(side, vectors.cast<float>()).cast<double>();
  };
  const Index size = table.count(shorter);
  const auto [squares, near] = roughEigenpairs(
      [&](const Matrix& vectors) { return times(shorter, times(opposite(shorter), vectors)); },
      size, std::min(factors.parts.rows(), size), 5);
  const Matrix far = times(opposite(shorter), near);
  for (Index c = 0; c < near.rows() && squares[c] > 1e-10 * squares[0]; ++c) {
    const auto weight = [&](double sign) {
      return positiveLength(near, c, sign) * positiveLength(far, c, sign);
    };
    const double sign = weight(1) >= weight(-1) ? 1 : -1;
    if (weight(sign) == 0) continue;
    const double balance = std::sqrt(std::sqrt(squares[c]));
    takePositivePart(isWide ? factors.codes : factors.parts, near, c, sign * balance);
    takePositivePart(isWide ? factors.parts : factors.codes, far, c, sign / balance);
  }
}

}  // namespace

Factors startingFactors(const NonnegativeTable& table, const NmfOptions& options) {
  const Index k = componentCount(table, options);
  Factors factors{Matrix(k, table.count(Side::kRows)), Matrix(k, table.count(Side::kColumns))};
  // Their product has the table's mean.
  const double size = std::sqrt(table.sum / static_cast<double>(factors.codes.size()) /
                                static_cast<double>(factors.parts.cols()));
  const bool usesSvd = options.start == NmfStart::kSvd && !options.initialLoadings;
  Random random(options.seed);
  for (Matrix* factor : {&factors.codes, &factors.parts}) {
    for (Index at = 0; at < factor->size(); ++at) factor->data()[at] = 2 * size * random.uniform();
  }
  if (usesSvd) takeFromSingularVectors(factors, table);
  if (!options.initialLoadings) return factors;
  const Matrix given = transposed<double>(*options.initialLoadings);
  for (Index c = 0; c < k; ++c) {
    const double sum = given.row(c).sum();
    if (sum > 0)
      factors.parts.row(c) = size * static_cast<double>(given.cols()) / sum * given.row(c);
  }
  return factors;
}

}  // namespace lf
