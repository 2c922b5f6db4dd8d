#include "runtime/error.h"

#include <cmath>

namespace lf {

Error::Error(const char* code, const std::string& message)
    : std::runtime_error(message), code(code) {}

RowError::RowError(const char* code, Index row, const std::string& rest)
    : Error(code, text("Row ", row, rest)), row(row), rest(rest) {}

// As printf's "%.4g", which would add 4 KB to every download.
std::string wordsFor(double value) {
  if (std::isnan(value)) return "nan";
  if (value < 0) return "-" + wordsFor(-value);
  if (value == 0 || std::isinf(value)) return value == 0 ? "0" : "inf";
  constexpr int kDigits = 4;
  auto exponent = static_cast<int>(std::floor(std::log10(value)));
  // In two steps, since 10^exponent itself may be past the range of a double.
  const int half = exponent / 2;
  const double leading = value / std::pow(10, half) / std::pow(10, exponent - half);
  std::string digits = std::to_string(static_cast<int>(std::rint(1000 * leading)));
  exponent += static_cast<int>(digits.size()) - kDigits;
  const bool isPlain = exponent >= -kDigits && exponent < kDigits;
  if (isPlain && exponent < 0) digits.insert(0, -exponent, '0');
  digits.insert(isPlain ? std::max(exponent, 0) + 1 : 1, ".");
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  if (isPlain) return digits;
  return text(digits, exponent < 0 ? "e-" : "e+", std::abs(exponent) < 10 ? "0" : "",
              std::abs(exponent));
}

std::string join(std::initializer_list<Phrase> parts) {
  std::string joined;
  for (const Phrase& part : parts) {
    switch (part.kind) {
      case Phrase::Kind::kLiteral:
        joined += part.literal;
        break;
      case Phrase::Kind::kString:
        joined += *part.string;
        break;
      case Phrase::Kind::kInteger:
        joined += std::to_string(static_cast<std::int64_t>(part.number));
        break;
      case Phrase::Kind::kReal:
        joined += wordsFor(part.number);
        break;
    }
  }
  return joined;
}

void refuseWith(const char* code, std::initializer_list<Phrase> parts) {
  throw Error(code, join(parts));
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
  refuse("shape", purpose, " needs at least ", needed, " rows, and got ", rows, ".");
}

void requireRank(Index wanted, Index rank) {
  if (rank == 0) refuse("rank", "The data has rank 0: every column is constant.");
  if (wanted <= rank) return;
  refuse("rank", "nComponents is ", wanted, ", but the data has rank ", rank, ". Ask for at most ",
         rank, ", or leave nComponents out.");
}

void requireFeatures(const std::optional<Matrix>& initialLoadings, Index features) {
  if (!initialLoadings || initialLoadings->rows() == features) return;
  refuse("shape", "initialLoadings has ", initialLoadings->rows(),
         " rows, and needs one for each of the ", features, " features.");
}

void requireDecomposable(Index side, const char* what) {
  constexpr Index kLargestSide = 5000;
  if (side <= kLargestSide) return;
  refuse("too-large", what, " needs a ", side, " × ", side, " matrix, and the limit is ",
         kLargestSide, " × ", kLargestSide,
         ". PCA with a small nComponents can reduce the data first.");
}

}  // namespace lf
