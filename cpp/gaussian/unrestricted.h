// The mean and covariance of rows with gaps, under no model but the Gaussian.
#pragma once

#include "gaussian/observations.h"

namespace lf {

/// The maximum-likelihood estimate, by EM; `count` leaves out empty rows. Gives nothing when there
/// is none: when the covariance is singular, as it must be with no more rows than columns.
template <class T>
std::optional<Moments> unrestrictedMoments(const View<T>& x, const ColumnSummary& observed);

}  // namespace lf
