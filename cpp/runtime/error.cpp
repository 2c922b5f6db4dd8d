#include "runtime/error.h"

#include <array>
#include <cstdio>

namespace lf {

std::string wordsFor(double value) {
  std::array<char, 32> digits{};
  const int length = std::snprintf(digits.data(), digits.size(), "%.4g", value);
  return {digits.data(), static_cast<std::size_t>(length)};
}

std::string nameColumn(Index column) { return nameColumns({column}); }

std::string nameColumns(const Indices& columns) {
  constexpr Index kMostNamed = 12;
  const Index count = std::ssize(columns);
  std::string names = count == 1 ? "column " : "columns ";
  for (Index i = 0; i < std::min(count, kMostNamed); ++i) {
    if (i > 0) names += i + 1 == count ? " and " : ", ";
    names += text("{", columns[i], "}");
  }
  return count > kMostNamed ? text(names, " and ", count - kMostNamed, " more") : names;
}

void requireRows(double rows, Index needed, const char* purpose) {
  if (rows >= static_cast<double>(needed)) return;
  throw Error("shape", text(purpose, " needs at least ", needed, " rows, and got ", rows, "."));
}

void requireRank(Index wanted, Index rank) {
  if (rank == 0) throw Error("rank", "The data has rank 0: every column is constant.");
  if (wanted <= rank) return;
  throw Error("rank", text("nComponents is ", wanted, ", but the data has rank ", rank,
                           ". Ask for at most ", rank, ", or leave nComponents out."));
}

void requireFeatures(const std::optional<Matrix>& initialLoadings, Index features) {
  if (!initialLoadings || initialLoadings->rows() == features) return;
  throw Error("shape", text("initialLoadings has ", initialLoadings->rows(),
                            " rows, and needs one for each of the ", features, " features."));
}

void requireDecomposable(Index side, const char* what) {
  constexpr Index kLargestSide = 5000;
  if (side <= kLargestSide) return;
  throw Error("too-large", text(what, " needs a ", side, " × ", side, " matrix, and the limit is ",
                                kLargestSide, " × ", kLargestSide,
                                ". PCA with a small nComponents can reduce the data first."));
}

}  // namespace lf
