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
using Span = Eigen::Ref<Rows<T>>;

/// Whether each row of an expression lies in memory, in one piece.
template <class Expression>
concept StoredByRows =
    (Expression::Flags & Eigen::DirectAccessBit) != 0 &&
    (Expression::ColsAtCompileTime == 1 ||
     (bool{Expression::IsRowMajor} && Expression::InnerStrideAtCompileTime == 1));

/// Rows to read, as Eigen::Ref<const Rows<T>> is. It owns nothing, so no call needs code to copy or
/// free it. Any other expression is evaluated, and lasts as long as the call that it is passed to.
template <class T>
struct View : Eigen::Map<const Rows<T>, 0, Eigen::OuterStride<>> {
  template <StoredByRows Stored>
  View(const Eigen::DenseBase<Stored>& rows)
      : View::Map(rows.derived().data(), rows.rows(), rows.cols(), rows.derived().rowStride()) {}

  template <class Expression>
    requires(!StoredByRows<Expression>)
  View(const Eigen::DenseBase<Expression>& expression,
       [[clang::lifetimebound]] Rows<T>&& values = {})
      : View(values = expression.derived()) {}
};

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
