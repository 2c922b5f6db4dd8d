// Telling sound rows from wild ones, of which there may be a quarter.
#pragma once

#include "pca/principal_axes.h"
#include "runtime/report.h"

namespace lf {

/// Moves the sound rows to the top of x, and gives their number.
template <class T>
Index gatherSoundRows(Rows<T>& x, const AxesRequest& request, Seed seed,
                      const Observer<PrincipalAxes>& observer);

}  // namespace lf
