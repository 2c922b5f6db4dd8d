// The leading eigenpairs of the data's covariance, by whichever exact route suits its shape.
#pragma once

#include <array>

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
  bool needsPowers = false;     ///< Whether to fill in `powersBeyond`, where the route can.
  bool centred = true;          ///< Otherwise, the axes are those of the rows' products about zero.
};

struct PrincipalAxes {
  ColumnSummary columns;  ///< If not centred, with means of 0, and mean squares as the variances.
  Vector scale;      ///< What each column was divided by: 1 without scaling, or if it is constant.
  Eigenpairs pairs;  ///< Of the scaled data's covariance, with divisor n. Zero past the rank.
  Index rank = 0;    ///< The data's rank, or the count asked for if that is less.
  bool centred;
  bool converged = true;

  /// Σ λ, Σ λ² and Σ λ³ of the eigenvalues past `rank`, as shares of the total variance.
  std::optional<std::array<double, 3>> powersBeyond;

  PrincipalAxes(ColumnSummary summary, Scaling scaling, bool centred = true);

  /// 1 / scale, and 0 for a constant column.
  [[nodiscard]] Vector factors() const;
  /// The same, but to a total variance of 1.
  [[nodiscard]] Vector unitFactors() const;
  [[nodiscard]] double totalVariance() const;
  /// The part of the total that rounding alone may give.
  [[nodiscard]] double roundingVariance() const;
  [[nodiscard]] Index features() const { return scale.size(); }
  [[nodiscard]] Matrix scaled(const Matrix& covariance) const;

  /// The least share of the largest eigenvalue that products in double resolve.
  static constexpr double kDoubleRange = 1e-6;

  /// Whether the smallest eigenvalue stands clear of the rounding in the data and in the
  /// arithmetic. Then it is accurate, and the rank reaches at least that far.
  [[nodiscard]] bool resolves(const Eigenpairs& found, double range = kDoubleRange) const;

  /// Sets `powersBeyond` from the covariance or the Gram matrix, and its `leading` eigenpairs.
  void measureBeyond(Matrix symmetric, const Eigenpairs& leading);

  [[nodiscard]] PrincipalAxes with(Eigenpairs found, Index dataRank) &&;
};

/// With a mean of 0, and Σ x xᵀ / n as the covariance.
Moments aboutZero(Moments moments);

PrincipalAxes principalAxes(const Moments& moments, const AxesRequest& request);

/// By the route that routes.cpp chooses.
template <class T>
PrincipalAxes principalAxes(const View<T>& x, const AxesRequest& request);

}  // namespace lf
