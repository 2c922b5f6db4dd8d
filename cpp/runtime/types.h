// The matrix types. All are row-major, as in JavaScript: a row is a sample.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace lf {

using Index = Eigen::Index;
using Seed = std::uint32_t;

template <class T>
using Rows = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
template <class T>
using Row = Eigen::Matrix<T, 1, Eigen::Dynamic>;
template <class T>
using View = Eigen::Ref<const Rows<T>>;
template <class T>
using Span = Eigen::Ref<Rows<T>>;

using Matrix = Rows<double>;
using Vector = Eigen::VectorXd;
using Indices = std::vector<Index>;

template <class T>
inline constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr Seed kDefaultSeed = 0;

constexpr Index divideRoundingUp(Index a, Index b) { return (a + b - 1) / b; }
constexpr Index roundUp(Index a, Index multiple) {
  return divideRoundingUp(a, multiple) * multiple;
}

template <class T>
constexpr T square(T value) {
  return value * value;
}

}  // namespace lf
