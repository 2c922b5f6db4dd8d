// The correlation matrix that factor analysis and its diagnostics start from.
#pragma once

#include "gaussian/unrestricted.h"

namespace lf {

/// Refuses a symmetric matrix given as rows: it is surely a table of correlations.
template <class T>
void requireSampleRows(const View<T>& x);

/// Refuses constant columns by name.
void requireVaryingColumns(const ColumnSummary& columns);

/// Refuses, by name, columns that are constant or that follow exactly from others.
void requireIndependentColumns(const Moments& moments);

/// The same for rows with gaps, in whose complete rows it shows if there are plenty.
template <class T>
void requireIndependentInCompleteRows(const View<T>& x);

/// The moments of complete rows, or the EM estimate for rows with gaps. Gives nothing where too
/// few rows or entries leave the covariance singular.
template <class T>
std::optional<EstimatedMoments> regularMoments(const View<T>& x, const Headway& headway);

/// The same, or an error that says what `purpose` lacks.
template <class T>
EstimatedMoments requireRegularMoments(const View<T>& x, const char* purpose,
                                       const Headway& headway = {});

}  // namespace lf
