// The principal axes of data with fewer rows than columns, from the n × n Gram matrix.
#pragma once

#include "pca/principal_axes.h"

namespace lf {

template <class T>
PrincipalAxes axesOfWide(const View<T>& x, const AxesRequest& request);

}  // namespace lf
