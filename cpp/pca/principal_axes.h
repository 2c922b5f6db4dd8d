// The leading eigenpairs of the data's covariance, by whichever exact route suits its shape.
#pragma once

#include "linalg/decompositions.h"
#include "stats/moments.h"

namespace lf {

enum class Scaling : std::uint8_t {
  kNone,
  kSample,      ///< By the standard deviation with divisor n − 1.
  kPopulation,  ///< By the standard deviation with divisor n.
};

struct AxesRequest {
  std::optional<Index> count;  ///< As many as the rank, if not given.
  Scaling scaling = Scaling::kNone;
  bool needsRemainder = false;  ///< Whether the variance beyond those axes must be accurate too.
};

struct PrincipalAxes {
  ColumnSummary columns;
  Vector scale;      ///< What each column was divided by: 1 without scaling, or if it is constant.
  Eigenpairs pairs;  ///< Of the scaled data's covariance, with divisor n. Zero past the rank.
  Index rank = 0;    ///< The data's rank, or the count asked for if that is less.

  PrincipalAxes(ColumnSummary summary, Scaling scaling);

  /// 1 / scale, and 0 for a constant column.
  [[nodiscard]] Vector factors() const;
  [[nodiscard]] double totalVariance() const;
  [[nodiscard]] Index features() const { return scale.size(); }
  [[nodiscard]] Matrix scaled(const Matrix& covariance) const;

  /// The least share of the largest eigenvalue that products in double resolve.
  static constexpr double kDoubleRange = 1e-6;

  /// Whether the smallest eigenvalue stands clear of the rounding in the data and in the
  /// arithmetic. Then it is accurate, and the rank reaches at least that far.
  [[nodiscard]] bool resolves(const Eigenpairs& found, double range = kDoubleRange) const;

  [[nodiscard]] PrincipalAxes with(Eigenpairs found, Index dataRank) &&;
};

PrincipalAxes principalAxes(const Moments& moments, const AxesRequest& request);

template <class T>
PrincipalAxes principalAxes(const View<T>& x, const AxesRequest& request);

}  // namespace lf
