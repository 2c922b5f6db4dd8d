// Random numbers that are the same under every standard library.
#pragma once

#include <cmath>

#include "runtime/types.h"

namespace lf {

class Random {
 public:
  explicit Random(Seed seed) : state_(seed) {}

  /// In (0, 1).
  double uniform() {
    return (static_cast<double>(static_cast<std::int64_t>(next() >> 12U)) + 0.5) * 0x1p-52;
  }

  /// In [0, bound).
  Index below(Index bound) { return static_cast<Index>(uniform() * static_cast<double>(bound)); }

  double exponential() { return -std::log(uniform()); }
  double normal();
  double chiSquare(double dof);
  Matrix normals(Index rows, Index cols);

  /// 0 … count − 1 in random order.
  Indices permutation(Index count);

 private:
  void fillWithNormals(double* values, Index count);

  /// SplitMix64 (Steele, Lea and Flood 2014).
  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15ULL;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebULL;
    return z ^ (z >> 31U);
  }

  std::uint64_t state_;
  std::optional<double> spareNormal_;
};

}  // namespace lf
